"""Withholds the text in which GitHub's push protection has found a secret.

GitHub names a line and never the secret, and one line can hold a whole thread. So a line first loses the text with
the longest new word, and twice as many texts each time that it is named again. A text goes whole, since taking out a
word can hide a secret from GitHub and still leave most of it. A record keeps its id and its times.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from six6_bot.store.disk import write_atomically
from six6_bot.store.files import THREADS_FOLDER
from six6_bot.text import lazy_re
from six6_bot.text.redact import MASK, register_secret

WITHHELD_BODY = f"{MASK} This text was withheld, because GitHub's push protection found a secret in it."
MOST_REFUSALS = 20
"""After this many refusals of one push, the run gives up."""
_REFUSALS_BEFORE_WHOLE_FILES = 8
"""GitHub names five secrets at a time. After this many refusals, a flood is withheld by the file."""
_KEY_LENGTH = 16
"""A new word of this length may be a key, and any text that holds as much of it is taken for a copy."""
_STRANGERS_FOLDERS = (THREADS_FOLDER, "data/signals/")

_REFUSAL = lazy_re.compile(r"(?i)cannot contain secrets|GH009")
_PLACE = lazy_re.compile(r"(?m)\bpath: *+(?P<path>.{0,300}?)(?::(?P<line>\d{1,9}))?[ \t\r]{0,100}+$")
_WORD = lazy_re.compile(r"[\w+=-]+", re.ASCII)
_TIME = lazy_re.compile(r"\d{4}-\d\d-\d\d[\dT:.+Z -]*")
_JSON_STRING = lazy_re.compile(r'"(?P<text>(?:[^"\\]|\\.)*+)"(?P<colon>\s*:)?')
_PROSE_KEYS = {"title", "excerpt", "fatal", "trace", "summary", "body", "text", "note", "msg", "topic", "description"}
"""These hold prose even if it is one word. Under any other key, prose is told by its spaces."""
# The time and the job in a daily log mark a line as the bot's own, and the id at its end marks a fact.
_MARKDOWN_LINE = lazy_re.compile(
    r"(?:- \*\*\[[\d:]+\]\*\* (?:[a-z-]+: )?|\s*(?:[-*#]+ )?)(?P<text>.*?)(?: `fact-[0-9a-f]{8}`)?\r?"
)


class Place(NamedTuple):
    """Where GitHub saw a secret. `line` counts from 1, and is 0 if none was given."""

    path: str
    line: int


def is_about_secrets(output: str) -> bool:
    """Says whether a push was refused for a secret. Branch rules use the code GH013 too."""
    return bool(_REFUSAL.search(output))


def named_places(output: str) -> set[Place]:
    """Returns the places that a refusal lists."""
    return {Place(match["path"], int(match["line"] or 0)) for match in _PLACE.finditer(output)}


class _Text(NamedTuple):
    """A string of a JSON line, or what a line of Markdown says. `start` and `end` are its offsets in that line."""

    place: Place
    start: int
    end: int
    written: str
    key: str = ""
    is_prose: bool = True

    @property
    def unescaped(self) -> str:
        """The text without the escapes of JSON and Markdown, so that a word is the same in each copy."""
        return re.sub(r"\\[nrt]", " ", self.written).replace("\\", "")

    @property
    def words(self) -> list[str]:
        return _WORD.findall(self.unescaped)


class Withholder:
    """Edits the files of one commit in the folder, after each refusal of that commit."""

    def __init__(self, folder: Path, changed_files: Iterable[str], published: Callable[[str], str]) -> None:
        """`published` returns the text that a file has on the server."""
        self._folder = folder
        self._names = list(changed_files)
        self._published_lines = {line for name in self._names for line in published(name).split("\n")}
        self._published_words = set(_WORD.findall("\n".join(self._published_lines)))
        self._times_named = Counter[Place]()
        self._refusals = 0

    def withhold(self, places: set[Place]) -> set[str]:
        """Takes out the texts that most likely hold the secrets at these places. Returns the files that it changed."""
        self._refusals += 1
        files = {name: self._read(name) for name in self._names}
        lines = {Place(name, number): line for name in files for number, line in enumerate(files[name], 1)}
        new_lines = {place: line for place, line in lines.items() if line not in self._published_lines}
        new_prose = [text for place, line in new_lines.items() for text in _texts(place, line) if text.is_prose]

        suspects = {text for place in places & lines.keys() for text in self._likeliest(place, lines[place])}
        chosen = suspects | self._copies(suspects, among=new_prose)
        if not suspects or self._refusals > _REFUSALS_BEFORE_WHOLE_FILES:
            paths = tuple(place.path for place in places) or _STRANGERS_FOLDERS
            chosen |= {
                text
                for text in new_prose
                if text.place.path.startswith(paths) and self._new_word(text) and not _is_command(lines[text.place])
            }

        for text in sorted(chosen, reverse=True):  # From each line's end, so that the other offsets hold.
            path, number = text.place
            line = files[path][number - 1]
            stand_in = WITHHELD_BODY if text.key == "body" else MASK  # A post must say why it is empty.
            files[path][number - 1] = line[: text.start] + stand_in + line[text.end :]
        changed = {text.place.path for text in chosen}
        for name in changed:
            write_atomically(self._folder / name, "\n".join(files[name]).encode(errors="surrogateescape"))
        return changed

    def _read(self, name: str) -> list[str]:
        return (self._folder / name).read_bytes().decode(errors="surrogateescape").split("\n")

    def _likeliest(self, place: Place, line: str) -> list[_Text]:
        """Returns the texts that a named line loses now. An address or an id goes only when no prose is left."""
        texts = _texts(place, line)
        texts.sort(key=lambda text: (len(self._new_word(text)), max(map(len, text.words))), reverse=True)
        count = 2 ** self._times_named[place]
        self._times_named[place] += 1
        return [text for text in texts if text.is_prose][:count] or texts[:1]

    def _copies(self, suspects: set[_Text], among: list[_Text]) -> set[_Text]:
        """Returns the texts that quote a suspect's key, perhaps escaped or cut short, so that GitHub would miss it.

        The suspects are also masked in whatever this process prints or posts from now on.
        """
        prose = [text for text in suspects if text.is_prose]
        keys = {word for word in map(self._new_word, prose) if len(word) >= _KEY_LENGTH}
        for secret in [*keys, *(text.unescaped for text in prose)]:
            register_secret(secret)
        return {text for text in among if any(key[:_KEY_LENGTH] in text.unescaped for key in keys)}

    def _new_word(self, text: _Text) -> str:
        """Returns the longest word of a text that the server has not taken before, or ""."""
        return max((word for word in text.words if word not in self._published_words), key=len, default="")


def _texts(place: Place, line: str) -> list[_Text]:
    """Returns what a line could still lose. A line of JSON need not be a whole value, since a document has many."""
    texts = []
    if place.path.endswith((".json", ".jsonl")):
        key = ""
        for match in _JSON_STRING.finditer(line):
            key = match["text"] if match["colon"] else key
            is_prose = not match["colon"] and key not in ("id", "subject") and (key in _PROSE_KEYS or " " in match[1])
            texts.append(_Text(place, *match.span("text"), match["text"], key, is_prose))
    elif whole_line := _MARKDOWN_LINE.fullmatch(line):
        texts.append(_Text(place, *whole_line.span("text"), whole_line["text"]))
    return [text for text in texts if text.words and not _must_stay(text.written)]


def _must_stay(text: str) -> bool:
    return text in (MASK, WITHHELD_BODY) or bool(_TIME.fullmatch(text))


def _is_command(line: str) -> bool:
    """Says whether a line of the journal is a command, which may be an answer that still waits its turn."""
    return '"kind": "command"' in line or '"kind": "talk"' in line
