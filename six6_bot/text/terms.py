"""Splits text into the terms that search and similarity compare."""

import atexit
import re
import sqlite3
import threading
import unicodedata
from functools import cache

from six6_bot.text import lazy_re

# The scripts that are cut into pairs of characters: Kana, Han and Hangul, then Thai, Lao, Myanmar and Khmer.
_UNSPACED = "\u3040-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3"
# The vowel signs of Indic scripts are marks, which `\w` leaves out.
_TOKEN = lazy_re.compile(rf"[{_UNSPACED}]+|(?:[^\W{_UNSPACED}]+|[\u0900-\u0963\u0966-\u0dff])+")
_UNSPACED_CHARACTER = lazy_re.compile(f"[{_UNSPACED}]")
_HAN_CHARACTER = lazy_re.compile("[\u3400-\u4dbf\u4e00-\u9fff]")
_SPACE_FOR_ASCII_SIGNS = re.sub(r"\W", " ", bytes(range(128)).decode())
_URL = re.compile(r"https?://\S+")
STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being but by can could did do does
    doesn don for from get got had has have he her here him his how i if in into is isn it its just like me my no not
    of on one only or other our out over s same see seem seems she should so some such t than that the their them
    then there these they this those to too try up us use used using very was we were what when where which while who
    why will with would you your""".split()  # noqa: SIM905 (a list literal would take a hundred lines)
)
_NAME_FROM_CODE = lazy_re.compile(r"""(?x) \b(?=\w)(?: [A-Za-z_]\w{0,40}+(?:(?:\.|::)[A-Za-z_]\w{1,40}){1,6}
      | (?:[a-z]{2,30}+|[A-Z][a-z]{1,30}+[A-Z][a-z]{1,30}+)(?:[A-Z][a-z]{1,30}){1,8} )""")
_JOINT_IN_NAME = lazy_re.compile(r"\.|::|(?<=[a-z])(?=[A-Z])")
_LONGEST_HAN_WORD = 4
_STEMMER_LOCK = threading.Lock()
_stems: dict[str, str] = {}
"""The stem of every word seen so far."""


def words(text: str, *, parts: bool = True) -> list[str]:
    """Returns the words of a text in lower case, without addresses and stop words.

    An identifier such as `buf_count` counts whole and, with `parts`, in its parts too. Scripts that have no spaces are
    cut into overlapping pairs of characters.
    """
    text = unicodedata.normalize("NFKC", _URL.sub(" ", text)).casefold()
    tokens = text.translate(_SPACE_FOR_ASCII_SIGNS).split() if text.isascii() else _TOKEN.findall(text)
    if "_" in text or not text.isascii():
        tokens = _split_further(tokens, parts=parts)
    return [word for word in tokens if word and word not in STOP_WORDS]


def _split_further(tokens: list[str], *, parts: bool) -> list[str]:
    all_words: list[str] = []
    for token in tokens:
        if token.isascii() and "_" not in token:  # By far the commonest case, so it is tested first.
            all_words.append(token)
        elif not token.isascii() and _UNSPACED_CHARACTER.match(token):
            all_words += [token[start : start + 2] for start in range(max(1, len(token) - 1))]
        else:
            name = token.strip("_")
            all_words.append(name)
            if parts and "_" in name:
                all_words += name.split("_")
    return all_words


def terms(text: str, *, parts: bool = True) -> list[str]:
    """Returns the stems of a text's `words`, so that "crashes" and "crashed" are one term."""
    return terms_of_each([text], parts=parts)[0]


def terms_of_each(texts: list[str], *, parts: bool = True) -> list[list[str]]:
    """Returns the `terms` of each text. It is quicker than a call for each, since all new words are stemmed at once."""
    word_lists = [words(text, parts=parts) for text in texts]
    new_words = set().union(*word_lists).difference(_stems)
    if new_words:
        _learn_stems(list(new_words))
    return [list(map(_stems.__getitem__, word_list)) for word_list in word_lists]


def names_in(text: str) -> list[str]:
    """Returns the names from code in one style, so that `steepTimer`, `steep.timer` and `steep_timer` are the same."""
    # A plain word in lower case holds no name, and leaving those out spares the pattern most of the text.
    unusual = " ".join([word for word in text.split() if not (word.isalpha() and word.islower())])
    return [_JOINT_IN_NAME.sub("_", name).lower() for name in _NAME_FROM_CODE.findall(unusual)]


def search_terms(text: str) -> list[str]:
    """Returns the terms under which search indexes a text.

    The words of an address count too, and so does each Han character, since one can be a whole word.
    """
    return terms(text.replace("://", " ")) + _HAN_CHARACTER.findall(text)


def query_terms(text: str) -> list[str]:
    """Returns the terms that search looks up for a query.

    A few Han characters are one word, and each alone would find other words. More are a question, which is cut up.
    """
    characters = _HAN_CHARACTER.findall(text)
    return terms(text.replace("://", " ")) + (characters if len(characters) > _LONGEST_HAN_WORD else [])


def _learn_stems(new_words: list[str]) -> None:
    """Adds words to `_stems`. It borrows SQLite's Porter stemmer, which spares a dependency."""
    stems = {word: word for word in new_words}
    alphabetic = [word for word in new_words if word.isalpha()]
    database = _stemmer()
    with _STEMMER_LOCK:
        database.executemany("INSERT INTO words(rowid, word) VALUES (?, ?)", enumerate(alphabetic))
        for index, stem, token_count in database.execute("SELECT doc, term, count(*) FROM stems GROUP BY doc"):
            # A word that SQLite splits in several stays as it is.
            if token_count == 1:
                stems[alphabetic[index]] = stem
        database.rollback()
    _stems.update(stems)


@cache
def _stemmer() -> sqlite3.Connection:
    """Returns an empty table that stems what is put into it. Making one takes longer than a few words do."""
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.execute("CREATE VIRTUAL TABLE words USING fts5(word, tokenize='porter', content='', columnsize=0)")
    database.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
    atexit.register(database.close)
    return database
