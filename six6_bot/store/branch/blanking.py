"""Takes a secret out of one line of a state file, without knowing which part of the line it is.

Push protection names a line and never the secret. So a line loses as little as may be enough, and loses more each
time that it is named again. Ids, times and the shape of the JSON stay to the last.
"""

import json
import re
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import partial

from six6_bot.text.redact import MASK

WITHHELD_BODY = f"{MASK} This text was withheld, because GitHub's push protection found a secret in it."

_TEXT_KEYS = {"title", "excerpt", "summary", "body", "text", "note", "msg", "question", "topic", "description", "quote"}
"""These hold prose even if it is one word. Under any other key, prose is told by its spaces."""
_IDENTITY_KEYS = {"id", "subject", "repo", "anchors", "topics", "heard", "after", "decision", "seed", "finding"}
_CLOSED_LIST_KEYS = {
    "kind", "type", "status", "verb", "effect", "rule", "thread", "origin", "trust", "attention", "shelf", "fate",
    "reason",
}  # fmt: skip
_JSON_STRING = re.compile(r'(?P<string>"(?:[^"\\]|\\.)*+")(?P<colon>\s*:)?')
_DATE = re.compile(r"\d{4}-\d\d-\d\d[\dT:.+Z -]*")
# The time and the job in a daily log, which mark a line as the bot's own, or else a bullet or a heading's mark.
_LINE_START = re.compile(r"- \*\*\[[\d:]+\]\*\* (?:[a-z-]+: )?|\s*(?:[-*#]+ )?")
_LINE_END = re.compile(r"(?: `fact-[0-9a-f]{8}`)?\r?\Z")
_WORD = re.compile(r"\w(?:[\w+/=.~-]*\w)?")
_LINK_TARGET = re.compile(r"\]\([^\s()]*+\)")
_SHORTEST_WORD = 5
_LONG_RUN = re.compile(r"[A-Za-z0-9]{12,}")
_HEX = re.compile(r"[0-9a-f]+")

Change = Callable[[str], str]


@dataclass(frozen=True)
class Blanked:
    """What is left of a line, and the texts that it lost. A record that had to go altogether leaves ""."""

    line: str
    removed: list[str]


@dataclass(frozen=True)
class StateLine:
    """One line of a file of the state."""

    file: str
    content: str

    @property
    def _is_json(self) -> bool:
        return self.file.endswith((".json", ".jsonl"))

    def texts(self) -> list[str]:
        """Returns the prose in the line."""
        texts = []

        def collect(text: str) -> str:
            texts.append(text)
            return text

        self.with_texts(collect)
        return texts

    def words(self) -> set[str]:
        """Returns the words of its prose that are long enough to be a secret, apart from its links' targets."""
        return {word for text in self.texts() for word in words_in(_LINK_TARGET.sub(" ", text))}

    def with_texts(self, change: Change) -> str:
        """Returns the line with `change` applied to each piece of prose in it."""
        if self._is_json:
            return _change_json_strings(self.content, _is_prose, change)
        start = _LINE_START.match(self.content)
        prefix = start[0] if start else ""
        rest = self.content.removeprefix(prefix)
        text = _LINE_END.sub("", rest)
        return prefix + change(text) + rest.removeprefix(text)

    def without_words(self, words: Container[str]) -> Blanked:
        """Masks these words in its prose."""
        removed = [word for word in sorted(self.words()) if word in words]
        return Blanked(self.with_texts(partial(mask_words, words=set(removed))), removed)

    def without_longest_text(self) -> Blanked:
        """Masks the longest piece of prose, which spares the title of a report whose body has the secret."""
        texts = [text for text in self.texts() if not _is_blank(text)]
        return self._without_texts(sorted(texts, key=len)[-1:])

    def without_prose(self) -> Blanked:
        """Masks all of its prose."""
        return self._without_texts([text for text in self.texts() if not _is_blank(text)])

    def _without_texts(self, texts: list[str]) -> Blanked:
        line = self.with_texts(lambda text: MASK if text in texts else text)
        if texts and self._is_json:
            # A post must say why it is empty.
            line = line.replace(f'"body": "{MASK}"', f'"body": "{WITHHELD_BODY}"')
        return Blanked(line, texts)

    def without_values(self) -> Blanked:
        """Masks every string that the record can do without, such as an address or a label."""
        if not self._is_json:
            return Blanked(self.content, [])
        return Blanked(_change_json_strings(self.content, _is_dispensable, lambda _: MASK), [])

    def without_anything(self) -> Blanked:
        """Empties the line. In a JSON document it masks every string instead, so that the brackets still match."""
        if self.file.endswith(".json"):
            return Blanked(_JSON_STRING.sub(rf'"{MASK}"\g<colon>', self.content), [])
        return Blanked("", [])


def words_in(text: str) -> set[str]:
    """Returns the words that are long enough to be a secret. A word includes the punctuation that keys have."""
    return {word for word in _WORD.findall(text.replace(MASK, " ")) if len(word) >= _SHORTEST_WORD}


def mask_words(text: str, words: Container[str]) -> str:
    """Returns the text with a mask for each of these words."""
    return _WORD.sub(lambda match: MASK if match[0] in words else match[0], text)


def looks_like_key(word: str) -> bool:
    """Says whether a word has a long run that mixes letters and digits, and is not a hash."""
    return any(not run.isalpha() and not _HEX.fullmatch(run) for run in _LONG_RUN.findall(word))


def _is_blank(text: str) -> bool:
    return text.strip() in ("", MASK, WITHHELD_BODY)


def _is_prose(key: str, value: str) -> bool:
    if key in _IDENTITY_KEYS or _DATE.fullmatch(value):
        return False
    return key in _TEXT_KEYS or " " in value


def _is_dispensable(key: str, value: str) -> bool:
    is_needed = key in _IDENTITY_KEYS or key in _CLOSED_LIST_KEYS or bool(_DATE.fullmatch(value))
    return not is_needed and not _is_blank(value)


def _change_json_strings(line: str, is_wanted: Callable[[str, str], bool], change: Change) -> str:
    """Changes the string values on a line of JSON that `is_wanted` picks by key and value. All else stays as it is.

    The line need not be a whole JSON value, since a document has one member on each line.
    """
    key = ""

    def replace(match: re.Match[str]) -> str:
        nonlocal key
        value = _string_value(match["string"])
        if match["colon"]:
            key = value
            return match[0]
        changed = change(value) if is_wanted(key, value) else value
        return match[0] if changed == value else json.dumps(changed, ensure_ascii=False)

    return _JSON_STRING.sub(replace, line)


def _string_value(literal: str) -> str:
    """Returns what a JSON string says. One with a broken escape, from a hand edit, is taken as it is written."""
    try:
        return str(json.loads(literal, strict=False))
    except ValueError:
        return literal[1:-1]
