"""Search over all that the bot has stored. The index is derived: it follows the files, and is rebuilt when missing."""

import hashlib
import sqlite3
from collections.abc import Collection
from dataclasses import astuple, replace
from datetime import datetime, tzinfo
from typing import NamedTuple, Self

from six6_bot import __version__
from six6_bot.recall.meaning import Meaning, Vector
from six6_bot.recall.passages import Passage, PassageKind, searchable_files
from six6_bot.recall.query import SearchQuery
from six6_bot.recall.ranking import Candidate, TermMatch, rank
from six6_bot.store.disk import CACHE, Store
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.terms import search_terms

_MOST_VECTORS = 3000
"""On Actions the cache starts empty, and this many take about 20 seconds. Older notes are found by their words."""
_PASSAGES_TO_EMBED = f"""SELECT passages.text, vector, passages.rowid, file, id, kind, date, speaker, thread
    FROM passages LEFT JOIN vectors ON vectors.text = passages.text AND model = ?
    WHERE kind IN ('fact', 'outdated', 'note', 'decision', 'seed')
    ORDER BY kind = 'note', date DESC LIMIT {_MOST_VECTORS}"""
_INDEX_FILE = f"{CACHE}/recall-3.sqlite"
"""The number rises with each change to `_SCHEMA`, since tables that exist are not altered."""
_SCHEMA = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, digest TEXT);
    CREATE TABLE IF NOT EXISTS passages (file, id, kind, text, source, date, speaker, context, thread, thread_note);
    CREATE INDEX IF NOT EXISTS by_file ON passages (file);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(terms, tokenize="ascii tokenchars '_'");
    CREATE TABLE IF NOT EXISTS vectors (model, text, vector, PRIMARY KEY (model, text));
"""
_CANDIDATE_COLUMNS = "passages.rowid, file, id, kind, date, speaker, thread"
_MOST_MATCHES_PER_TERM = 2000


class Vectors(NamedTuple):
    """The vectors of the facts, notes, decisions and seeds, by which a search finds them in other words.

    They are a cache in the index, so they are never committed, and go with it when a fact is forgotten.
    """

    meaning: Meaning
    by_passage: dict[Candidate, Vector]

    @classmethod
    def of_passages(cls, database: sqlite3.Connection, meaning: Meaning) -> Self | None:
        """Embeds the passages that the cache lacks. Returns None if there is no passage, or no model."""
        rows = database.execute(_PASSAGES_TO_EMBED, (meaning.name,)).fetchall()
        if not rows or not meaning.is_available:
            return None
        import numpy as np

        database.execute("DELETE FROM vectors WHERE text NOT IN (SELECT text FROM passages)")
        by_passage = {}
        for text, cached, *columns in rows:
            vector = np.frombuffer(cached, np.float32) if cached else meaning.vector(text)
            by_passage[Candidate(*columns)] = vector
            if not cached:
                database.execute("REPLACE INTO vectors VALUES (?, ?, ?)", (meaning.name, text, vector.tobytes()))
        return cls(meaning, by_passage)

    def closeness(self, query: str, kinds: Collection[PassageKind]) -> dict[Candidate, float]:
        """Returns how close the query is to each passage of these kinds, or with no `kinds` to all."""
        wanted = self.meaning.vector(query)
        return {
            each: float(vector @ wanted) for each, vector in self.by_passage.items() if not kinds or each.kind in kinds
        }


class SearchIndex:
    """A full-text index of the state's passages, in SQLite."""

    def __init__(self, database: sqlite3.Connection, forgotten_ids: set[str], vectors: Vectors | None) -> None:
        self._database = database
        self._vectors = vectors
        self._forgotten_ids = forgotten_ids

    @classmethod
    def open(cls, store: Store, zone: tzinfo, now: datetime, meaning: Meaning | None = None) -> Self:
        """Returns the index, brought up to date, and rebuilt if it was damaged. The caller holds the state's lock."""
        forgotten_ids = MemoryFile(store, zone, now).forgotten_evidence()
        try:
            database, vectors = _open_database(store, zone, meaning)
        except sqlite3.DatabaseError:
            discard_index(store)
            database, vectors = _open_database(store, zone, meaning)
        return cls(database, forgotten_ids, vectors)

    def close(self) -> None:
        self._database.close()

    def search(self, text: str, limit: int, kinds: Collection[PassageKind] = ()) -> list[Passage]:
        """Returns the passages that best match the text. With no `kinds`, it searches all of them."""
        query = SearchQuery.parse(text)
        matches_by_term = {term: self._matches(term, kinds) for term in query.terms}
        matched = [match.candidate for matches in matches_by_term.values() for match in matches]
        others = []
        for file in {candidate.file for candidate in matched if candidate.kind == "note"}:
            others += self._candidates_where("file = ? AND kind = 'note'", file)
        for date in query.dates:
            others += self._candidates_where(f"date LIKE ? {_kind_filter(kinds)}", date.month_pattern)
        closeness = self._vectors.closeness(text, kinds) if self._vectors else {}
        passages: list[Passage] = []
        for candidate in rank(query, matches_by_term, others, closeness):
            if len(passages) >= limit:
                break
            if not self._is_forgotten(candidate):
                passages.append(self._passage_at(candidate.row))
        return passages

    def _matches(self, term: str, kinds: Collection[PassageKind]) -> list[TermMatch]:
        # FTS5's `rank` is the BM25 score, negated.
        statement = f"""SELECT {_CANDIDATE_COLUMNS}, -rank FROM words JOIN passages ON passages.rowid = words.rowid
            WHERE words MATCH ? {_kind_filter(kinds)} ORDER BY rank LIMIT {_MOST_MATCHES_PER_TERM}"""
        rows = self._database.execute(statement, (f'"{term}"',))
        return [TermMatch(Candidate(*columns), score) for *columns, score in rows]

    def _candidates_where(self, condition: str, value: str) -> list[Candidate]:
        rows = self._database.execute(f"SELECT {_CANDIDATE_COLUMNS} FROM passages WHERE {condition}", (value,))
        return [Candidate(*columns) for columns in rows]

    def _passage_at(self, row: int) -> Passage:
        statement = "SELECT id, kind, text, source, date, speaker, thread_note FROM passages WHERE rowid = ?"
        *columns, thread_note = self._database.execute(statement, (row,)).fetchone()
        passage = Passage(*columns)
        return replace(passage, text=f"{passage.text} {thread_note}") if thread_note else passage

    def _is_forgotten(self, candidate: Candidate) -> bool:
        """Returns whether this is a note or comment behind a forgotten fact. An issue or a release stays findable."""
        return candidate.id in self._forgotten_ids and candidate.kind in ("note", "signal")


def _kind_filter(kinds: Collection[PassageKind]) -> str:
    """Returns the SQL that narrows a WHERE clause to these kinds, or "" for no kinds."""
    if not kinds:
        return ""
    quoted = ", ".join(f"'{kind}'" for kind in kinds)
    return f"AND kind IN ({quoted})"


def discard_index(store: Store) -> None:
    """Deletes the index's files. The next search builds them again."""
    for name in store.names(f"{_INDEX_FILE}*"):
        (store.root / name).unlink()


def _open_database(store: Store, zone: tzinfo, meaning: Meaning | None) -> tuple[sqlite3.Connection, Vectors | None]:
    """Returns the up-to-date database and its vectors. It is in memory if the state has no cache folder."""
    has_cache_folder = (store.root / CACHE).is_dir()
    database = sqlite3.connect(store.root / _INDEX_FILE if has_cache_folder else ":memory:")
    try:
        database.executescript(_SCHEMA)
        with database:
            _update(database, store, zone)
            vectors = Vectors.of_passages(database, meaning) if meaning else None
    except sqlite3.DatabaseError:
        database.close()
        raise
    return database, vectors


def _update(database: sqlite3.Connection, store: Store, zone: tzinfo) -> None:
    """Removes the files that are gone, and indexes those that are new or have changed."""
    indexed_digests = dict(database.execute("SELECT name, digest FROM files"))
    readers = searchable_files(store)
    for name in indexed_digests.keys() - readers.keys():
        _remove_file(database, name)
    for name, read in readers.items():
        # Another version of the bot, or another time zone, can make other passages of the same bytes.
        content = store.read_bytes(name) or b""
        digest = hashlib.sha256(f"{__version__} {zone} ".encode() + content).hexdigest()
        if indexed_digests.get(name) != digest:
            _remove_file(database, name)
            found = list(read(store, name, zone))
            if name not in store.skipped:  # It is tried again, so that every search names it.
                _add_file(database, name, digest, found)


def _add_file(database: sqlite3.Connection, name: str, digest: str, passages: list[Passage]) -> None:
    database.execute("INSERT INTO files VALUES (?, ?)", (name, digest))
    texts = [f"{passage.text} {passage.context}" for passage in passages]
    search_terms(" ".join(texts))  # For speed: stems all the new words in one go, and caches them.
    for passage, text in zip(passages, texts, strict=True):
        row = (name, *astuple(passage))
        cursor = database.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        terms = " ".join(search_terms(text))
        database.execute("INSERT INTO words (rowid, terms) VALUES (?, ?)", (cursor.lastrowid, terms))


def _remove_file(database: sqlite3.Connection, name: str) -> None:
    database.execute("DELETE FROM words WHERE rowid IN (SELECT rowid FROM passages WHERE file = ?)", (name,))
    database.execute("DELETE FROM passages WHERE file = ?", (name,))
    database.execute("DELETE FROM files WHERE name = ?", (name,))
