"""Splits text into the terms that search and similarity compare."""

import re
import sqlite3
import unicodedata
from contextlib import closing

# Kana, Han and Hangul, then Thai, Lao, Myanmar and Khmer.
_UNSPACED = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3"
# These are compiled on first use, since their wide ranges are slow to compile and an idle run needs none.
# The vowel signs of Indic scripts are marks, which `\w` leaves out.
_TOKEN = rf"[{_UNSPACED}]+|(?:[^\W{_UNSPACED}]+|[\u0900-\u0963\u0966-\u0dff])+"
_ASCII_TOKEN = r"(?a)\w+"
_SINGLE = f"[{_UNSPACED}]"
_HAN = "[\u3400-\u4dbf\u4e00-\u9fff]"
_URL = re.compile(r"https?://\S+")
_STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being but by can could did do does
    doesn don for from get got had has have he her here him his how i if in into is isn it its just like me my no not
    of on one only or other our out over s same see seem seems she should so some such t than that the their them
    then there these they this those to too try up us use used using very was we were what when where which while who
    why will with would you your""".split()  # noqa: SIM905 (a list literal would take a hundred lines)
)
_LONGEST_HAN_WORD = 4
_stems: dict[str, str] = {}


def words(text: str, *, parts: bool = True) -> list[str]:
    """An identifier counts whole and in its parts. Scripts that have no spaces are cut into overlapping pairs."""
    found: list[str] = []
    text = unicodedata.normalize("NFKC", _URL.sub(" ", text)).casefold()
    for token in re.findall(_ASCII_TOKEN if text.isascii() else _TOKEN, text):
        if token.isascii() and "_" not in token:
            found.append(token)
        elif not token.isascii() and re.match(_SINGLE, token):
            found += [token[start : start + 2] for start in range(max(1, len(token) - 1))]
        elif "_" in (name := token.strip("_")):
            found += [name, *name.split("_")] if parts else [name]
        else:
            found.append(name)
    return [word for word in found if word and word not in _STOP_WORDS]


def terms(text: str, *, parts: bool = True) -> list[str]:
    return terms_of_each([text], parts=parts)[0]


def terms_of_each(texts: list[str], *, parts: bool = True) -> list[list[str]]:
    """Stems all the new words in one go."""
    found = [words(text, parts=parts) for text in texts]
    if unknown := set().union(*found).difference(_stems):
        _learn_stems(list(unknown))
    return [[_stems[word] for word in each] for each in found]


def search_terms(text: str) -> list[str]:
    """For search, an address counts too, and so does one Han character, which can be a whole word."""
    return terms(text.replace("://", " ")) + re.findall(_HAN, text)


def query_terms(text: str) -> list[str]:
    """A short run of Han is one word, and its characters alone would find others. A question has to be cut up."""
    characters = re.findall(_HAN, text)
    return terms(text.replace("://", " ")) + (characters if len(characters) > _LONGEST_HAN_WORD else [])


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
