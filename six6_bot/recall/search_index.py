"""Search over all that the mind holds. The index is derived: it follows the files, and is rebuilt when missing."""

import hashlib
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple
from datetime import datetime, tzinfo
from typing import Self

from six6_bot import __version__
from six6_bot.recall.passages import Kind, Passage, sources
from six6_bot.recall.ranking import Place, Query, rank
from six6_bot.store.disk import CACHE, Store
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.terms import search_terms
from six6_bot.text.wording import key_terms

_FILE = f"{CACHE}/recall-1.sqlite"
_SCHEMA = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, digest TEXT);
    CREATE TABLE IF NOT EXISTS passages (file, id, kind, text, source, date, speaker, context);
    CREATE INDEX IF NOT EXISTS by_file ON passages (file);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(terms, tokenize="ascii tokenchars '_'");
"""
_PLACE = "passages.rowid, file, id, kind, date, speaker"
_WHOLE = "id, kind, text, source, date, speaker"
_MOST_PER_TERM = 2000
_CONTEXT_LINE = 200


class SearchIndex:
    def __init__(self, database: sqlite3.Connection, forgotten: set[str]) -> None:
        self._database, self._forgotten = database, forgotten

    @classmethod
    def open(cls, store: Store, zone: tzinfo, now: datetime, *, whole: bool = True) -> Self:
        """The caller holds the lock. Without `whole` it is quick to build, as a run in a new clone needs."""
        forgotten = MemoryFile(store, zone, now).forgotten_evidence()
        try:
            return cls(_synced(store, zone, whole), forgotten)
        except sqlite3.DatabaseError:
            discard_index(store)
            return cls(_synced(store, zone, whole), forgotten)

    def close(self) -> None:
        self._database.close()

    def search(self, text: str, limit: int, kinds: Collection[Kind] = ()) -> list[Passage]:
        query = Query.of(text)
        only = f"AND kind IN ({', '.join(map(repr, kinds))})" if kinds else ""
        matching = f"""SELECT {_PLACE}, -rank FROM words JOIN passages ON passages.rowid = words.rowid
            WHERE words MATCH ? {only} ORDER BY rank LIMIT {_MOST_PER_TERM}"""
        hits = [
            [(Place(*row[:-1]), row[-1]) for row in self._database.execute(matching, (f'"{term}"',))]
            for term in query.terms
        ]
        files = {place.file for found in hits for place, _ in found if place.kind == "note"}
        others = [row for file in files for row in self._rows("file = ? AND kind = 'note'", file)]
        others += [row for month in query.months for row in self._rows(f"date LIKE ? {only}", month)]
        # A thread that comes back after years is read again, and then stands in two shards.
        distinct = {
            place.id if place.kind in ("report", "signal") else place: place for place in rank(query, hits, others)
        }
        shown = (place for place in distinct.values() if not self._is_forgotten(place))
        whole = f"SELECT {_WHOLE} FROM passages WHERE rowid = ?"
        return [
            Passage(*self._database.execute(whole, (place.row,)).fetchone())
            for place, _ in zip(shown, range(limit), strict=False)
        ]

    def _rows(self, condition: str, value: str) -> list[Place]:
        return [
            Place(*row) for row in self._database.execute(f"SELECT {_PLACE} FROM passages WHERE {condition}", (value,))
        ]

    def _is_forgotten(self, place: Place) -> bool:
        """An issue or a release stays findable, whatever was made of it."""
        return place.id in self._forgotten and place.kind in ("note", "signal")

    def _best(self, text: str, limit: int, kinds: str) -> list[Passage]:
        """By BM25 alone, which is quick enough to do for every line of a prompt."""
        query = " OR ".join(f'"{term}"' for term in Query.of(text).terms)
        best = f"""SELECT {_WHOLE} FROM words JOIN passages ON passages.rowid = words.rowid
            WHERE words MATCH ? AND kind IN ({kinds}) ORDER BY rank LIMIT {limit}"""
        return [Passage(*row) for row in self._database.execute(best, (query,))] if query else []

    def context(self, texts: list[str], limit: int, without: Collection[str] = ()) -> list[str]:
        """What bears on these texts, as lines for a prompt. Their number is fixed, whatever the mind's age."""
        shared: dict[Passage, float] = {}
        for text in texts:
            for passage in self._best(text, limit, "'fact', 'decision'") + self._best(text, limit, "'note'"):
                overlap = len(key_terms(text) & key_terms(passage.text[:_CONTEXT_LINE])) * (
                    1.5 if passage.kind == "fact" else 1
                )
                if overlap and passage.id not in without and passage.id not in self._forgotten:
                    shared[passage] = max(overlap, shared.get(passage, 0))
        found = sorted(shared, key=lambda passage: -shared[passage])
        return [
            f"Already known, and not evidence: {f'{passage.id}: ' * passage.id.startswith('fact-')}"
            f"{shorten(one_line(passage.text), _CONTEXT_LINE)} ({passage.date or 'undated'})"
            for passage in found[:limit]
        ]


@contextmanager
def for_prompts(store: Store, zone: tzinfo, now: datetime) -> Iterator[SearchIndex]:
    with closing(SearchIndex.open(store, zone, now, whole=False)) as search_index:
        yield search_index


def discard_index(store: Store) -> None:
    for name in store.names(f"{_FILE}*"):
        (store.root / name).unlink()


def _synced(store: Store, zone: tzinfo, whole: bool) -> sqlite3.Connection:
    database = sqlite3.connect(store.root / _FILE if (store.root / CACHE).is_dir() else ":memory:")
    try:
        database.executescript(_SCHEMA)
        with database:
            _follow_files(database, store, zone, whole)
    except sqlite3.DatabaseError:
        database.close()
        raise
    return database


def _follow_files(database: sqlite3.Connection, store: Store, zone: tzinfo, whole: bool) -> None:
    indexed = dict(database.execute("SELECT name, digest FROM files"))
    readers = sources(store, whole=whole)
    for name in indexed.keys() - readers.keys():
        if not (store.root / name).exists():
            _drop(database, name)
    for name, read in readers.items():
        digest = hashlib.sha256(f"{__version__} {zone} ".encode() + (store.read_bytes(name) or b"")).hexdigest()
        if indexed.get(name) == digest:
            continue
        _drop(database, name)
        database.execute("INSERT INTO files VALUES (?, ?)", (name, digest))
        passages = list(read(store, name, zone))
        texts = [f"{passage.text} {passage.context}" for passage in passages]
        search_terms(" ".join(texts))  # Stems all the new words in one go.
        for passage, text in zip(passages, texts, strict=True):
            row = database.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (name, *astuple(passage)))
            found = " ".join(search_terms(text))
            database.execute("INSERT INTO words (rowid, terms) VALUES (?, ?)", (row.lastrowid, found))


def _drop(database: sqlite3.Connection, name: str) -> None:
    database.execute("DELETE FROM words WHERE rowid IN (SELECT rowid FROM passages WHERE file = ?)", (name,))
    database.execute("DELETE FROM passages WHERE file = ?", (name,))
    database.execute("DELETE FROM files WHERE name = ?", (name,))
