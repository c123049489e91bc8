"""Finds the words of removed texts in what the bot has written, and erases them.

It compares words alone, so a quotation is found however it was cut, escaped or punctuated. Words that still have a
source are left: another post or a writer may have said the same, or they may be the bot's own.
"""

import calendar
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import resources
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote_plus

from six6_bot.text import lazy_re

ERASED = "(removed)"

_WITHOUT_SPACES = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
"""Scripts in which each character has to count as a word."""
_WORD = rf"[{_WITHOUT_SPACES}]|[^\W_{_WITHOUT_SPACES}]+"
_PIECE = lazy_re.compile(
    rf"""(?P<structure> \n | <!--[^>]{{0,80}}-->
           | \]\([^()\s]{{0,200}}/(?:issues|pull|discussions)/\d[^()\s]{{0,80}}\) )
      | &(?:amp|lt|gt);
      | (?:\\?\[)? (?P<word>{_WORD}) (?:\\?\](?!\())?""",
    re.VERBOSE,
)
"""A word, an escape between words, or what is never erased: a line break, a marker or a link to a thread."""
ID = re.compile(r"\b([a-z]{1,20}-[0-9a-f]{8})\b")
_FILLED_IN_FORM = re.compile(r"(?<=/issues/new)\?[^\s)]+")
"""The part of a link that fills in a new issue. Its words are escaped beyond what a comparison of words can find."""
_FEWEST_WORDS_IN_A_PHRASE = 3
_FEWEST_WORDS_OF_A_CUT_TITLE = 6
_LONGEST_COMMON_NUMBER = 4

Words = tuple[str, ...]


def words_of(text: str) -> Words:
    return _words_in(_PIECE.finditer(text))


def _words_in(pieces: Iterable[re.Match[str]]) -> Words:
    return tuple(piece["word"].lower() for piece in pieces if piece["word"])


class Eraser:
    """Erases the `removed` texts, apart from what one of the `standing` texts says too.

    `new_titles` gives the present title for each old one, so that a thread which was only renamed keeps a name.
    `own_ids` are never erased, though a password that only looks like one is.
    """

    def __init__(self, removed: list[str], new_titles: dict[str, str], standing: list[str], own_ids: set[str]) -> None:
        self._own_ids = own_ids
        self._whole_texts = set(map(words_of, removed))
        self._words = {word for text in self._whole_texts for word in text}
        self._pairs = {pair for text in self._whole_texts for pair in pairwise(text)}
        # Bare words are harmless in any file or post.
        self._new_titles = {words_of(old): " ".join(re.findall(r"[^\W_]+", new)) for old, new in new_titles.items()}
        self._standing = [*_own_wording(), *map(str.lower, standing)]
        self._spaced = cache(lambda text: f" {' '.join(words_of(text))} ")
        self._has_other_source = cache(self._find_in_standing)

    def erase_from(self, text: str, *, is_a_title: bool = False) -> str:
        """Returns the text with `ERASED` in the place of each quotation."""
        text = _FILLED_IN_FORM.sub(lambda form: "" if self._quotes(unquote_plus(form[0])) else form[0], text)
        for run in reversed(list(self._runs_in(text))):
            words = _words_in(run)
            if self._is_removed(words):
                before = text[: run[0].start()]
                replacement = self._replacement_for(words, names_thread=is_a_title or before.endswith('"'))
                text = before + replacement + text[run[-1].end() :]
        return text

    def _quotes(self, text: str) -> bool:
        return any(self._is_removed(_words_in(run)) for run in self._runs_in(text))

    def _runs_in(self, text: str) -> Iterator[list[re.Match[str]]]:
        """Yields each stretch of words that follow each other as they did in a removed text. It may be one word."""
        run: list[re.Match[str]] = []
        # Line breaks end a run, and as many of them as the id has letters keep every position as it is.
        without_ids = ID.sub(lambda each: "\n" * len(each[0]) if each[0] in self._own_ids else each[0], text)
        for piece in _PIECE.finditer(without_ids):
            if not piece["word"] and not piece["structure"]:
                continue
            word = (piece["word"] or "").lower()
            if run and (run[-1]["word"].lower(), word) not in self._pairs:
                yield run
                run = []
            if word in self._words:
                run.append(piece)
        if run:
            yield run

    def _is_removed(self, words: Words) -> bool:
        """Says whether the words quote a removed text. Of only one or two, one must occur nowhere else."""
        telling = [word for word in words if not word.isdecimal() or len(word) > _LONGEST_COMMON_NUMBER]
        if len(telling) >= _FEWEST_WORDS_IN_A_PHRASE or (telling and words in self._whole_texts):
            return not self._has_other_source(words)
        return not all(self._has_other_source((word,)) for word in telling)

    def _find_in_standing(self, words: Words) -> bool:
        longest = max(words, key=len)
        phrase = f" {' '.join(words)} "
        return any(phrase in self._spaced(text) for text in self._standing if longest in text)

    def _replacement_for(self, words: Words, *, names_thread: bool) -> str:
        """A title is anybody's to choose, so a new one is marked as such wherever it could pass for the bot's words."""
        for old, new in self._new_titles.items():
            if words == old or (words == old[: len(words)] and len(words) >= _FEWEST_WORDS_OF_A_CUT_TITLE):
                return new if names_thread else f"(now titled: {new})"
        return ERASED


@cache
def _own_wording() -> list[str]:
    """Returns what the bot may have written by itself: its code, its templates, and the names of days and months."""
    package = Path(str(resources.files("six6_bot")))
    files = [*package.rglob("*.jinja"), *package.rglob("*.py")]
    texts = [*calendar.day_name, *calendar.month_name, *(file.read_text(encoding="utf-8") for file in files)]
    return [line for text in texts for line in text.lower().splitlines()]
