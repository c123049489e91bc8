"""Splits text into the terms that search and similarity compare."""

import re
import sqlite3
from contextlib import closing

_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"[{_CJK}]+|[^\W{_CJK}]+")
_URL = re.compile(r"https?://\S+")
_STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being but by can could did do does
    doesn don for from get got had has have he her here him his how i if in into is isn it its just like me my no not
    of on one only or other our out over s same see seem seems she should so some such t than that the their them
    then there these they this those to too try up us use used using very was we were what when where which while who
    why will with would you your""".split()  # noqa: SIM905 (a list literal would take a hundred lines)
)
_stems: dict[str, str] = {}


def words(text: str, *, parts: bool = True) -> list[str]:
    """An identifier counts whole and in its parts. Scripts that have no spaces are cut into overlapping pairs."""
    found: list[str] = []
    for token in _TOKEN.findall(_URL.sub(" ", text).casefold()):
        if not token.isascii() and re.match(f"[{_CJK}]", token):
            found += [token[start : start + 2] for start in range(max(1, len(token) - 1))]
        elif "_" in (name := token.strip("_")):
            found += [name, *name.split("_")] if parts else [name]
        else:
            found.append(name)
    return [word for word in found if word and word not in _STOP_WORDS]


def terms(text: str, *, parts: bool = True) -> list[str]:
    found = words(text, parts=parts)
    if unknown := [word for word in set(found) if word not in _stems]:
        _learn_stems(unknown)
    return [_stems[word] for word in found]


def _learn_stems(unknown: list[str]) -> None:
    """Borrows SQLite's Porter stemmer, which spares a dependency."""
    _stems.update({word: word for word in unknown})
    plain = [word for word in unknown if word.isalpha()]
    if not plain:
        return
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE words USING fts5(word, tokenize='porter unicode61')")
        database.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
        database.executemany("INSERT INTO words(rowid, word) VALUES (?, ?)", enumerate(plain))
        for row, stem, parts in database.execute("SELECT doc, term, count(*) FROM stems GROUP BY doc"):
            if parts == 1:
                _stems[plain[row]] = stem
