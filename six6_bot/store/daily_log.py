"""Reads and writes `memory/YYYY-MM-DD.md`: the day's events and thoughts, and whatever people write there."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from functools import lru_cache
from itertools import pairwise

from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.jobs import JOBS
from six6_bot.store.disk import Store
from six6_bot.store.files import RECENT_LOGS
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import in_file, one_line
from six6_bot.text.markdown import lines_after_opening_fences
from six6_bot.text.redact import mask_secrets

WRITERS = tuple(job.name for job in JOBS if job.writes_log)
"""The bot's own lines start with one of these, which is how they are kept from becoming evidence."""

_TIMED_BULLET = re.compile(r"[-*] +\*\*\[?(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?\]?\*\* ?")
_BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)]) +")
_HEADING_OR_RULE = re.compile(r"#{1,6} |(?:-{3,}|\*{3,})\s*$")
_MARKED_NOTE = re.compile(
    r"(?is)(?:\[?\d\d?:\d\d\]?[ :-]+)?\**(?:remember|note|decided|decision"
    r"|记住|决定|备忘|メモ|決定)\**\s?[:\uff1a]\**\s*(\S.*)"
)
_BOT_PREFIXES = tuple(f"{job}: " for job in WRITERS)
_BOT_LINE_OR_TITLE = re.compile(rf"(?m)^(?:- \*\*\[[\d:]+\]\*\* (?:{'|'.join(WRITERS)}): .*|# [\d-]+\r?$)\n*")
_LONG_ENTRY = 2000
"""Once a timed entry has this many characters, a blank line ends it."""
_LONGEST_EVIDENCE_NOTE = 100
_UNKNOWN_DAY = date(1970, 1, 1)
_NOON = time(12)


@dataclass
class LogEntry:
    """One bullet or paragraph of a Markdown file. `clock` is the time that its bullet gives, if any."""

    file: str
    line: int
    text: str
    heading: str = ""
    clock: time | None = None

    @property
    def by_bot(self) -> bool:
        """Whether the bot wrote it."""
        return self.clock is not None and self.text.startswith(_BOT_PREFIXES)

    @property
    def words(self) -> str:
        """The text as it was typed, without the escapes that keep HTML and images out of the file."""
        return self.text.replace("&lt;", "<").replace("!\\[", "![")

    @property
    def marked_note(self) -> str:
        """The text that follows a leading word such as "Note:", which asks for it to be kept. Empty without one."""
        match = _MARKED_NOTE.match(self.words)
        return one_line(match[1]) if match else ""

    @property
    def id(self) -> str:
        """An id made from the first line, so it stays the same when other lines change or the entry grows."""
        first_line = self.text.splitlines()[0]
        return f"{self.file}:{digest(first_line, length=8)}"

    def as_evidence(self, zone: tzinfo) -> Evidence:
        """Returns the entry as evidence, dated by its file's name and its time."""
        day = day_of(self.file) or _UNKNOWN_DAY
        return Evidence(
            id=self.id,
            subject=self.id,
            label=f"log of {day}",
            url=self.file,
            at=datetime.combine(day, self.clock or _NOON, zone),
            note=shorten(one_line(self.words), _LONGEST_EVIDENCE_NOTE),
            by="the daily log",
        )


def append_to_log(store: Store, local_now: datetime, lines: list[str]) -> None:
    """Appends each line to the day's log as a timed bullet. If that log cannot be read, a second one is begun."""
    if not lines:
        return
    name = f"memory/{local_now:%Y-%m-%d}.md"
    if store.read_or_skip(name) is None:
        name = f"memory/{local_now:%Y-%m-%d}-continued.md"  # No editor could mend a file in two encodings.
    if not store.exists(name):
        store.write(name, f"# {local_now:%Y-%m-%d}\n\n")
    store.append(name, [f"- **[{local_now:%H:%M:%S}]** {line}" for line in lines])


def append_note(store: Store, local_now: datetime, text: str) -> None:
    """Appends a person's words to the day's log. Words that begin as the bot's lines do are put in quotes."""
    line = in_file(text, links=True)
    append_to_log(store, local_now, [f'"{line}"' if line.startswith(_BOT_PREFIXES) else line])


def log_names(store: Store) -> list[str]:
    """Returns the logs' file names, oldest first. Other programs put a topic after the date, and those count too."""
    return [name for name in store.names("memory/[0-9]*.[mM][dD]") if day_of(name)]


def logs_with_notes(store: Store, taken: dict[str, str]) -> list[str]:
    """Fetches and names the logs that may hold people's notes: all but the old ones in which meditation found none.

    `taken` is meditation's record of each log that it has read, which ends in the `digest_of` its notes.
    """
    logs = log_names(store)
    recent = set(logs[-RECENT_LOGS:])
    no_notes = f" {digest_of([])}"
    wanted = [name for name in logs if name in recent or not taken.get(name, "").endswith(no_notes)]
    store.prefetch(wanted)
    return wanted


def without_bot_lines(text: str) -> str:
    """Returns what is left of a log without its title and the bot's lines. It is quick, and parses nothing."""
    return _BOT_LINE_OR_TITLE.sub("", text).strip()


def digest_of(notes: list[LogEntry]) -> str:
    """Returns a short digest that changes when a note is added, edited or removed."""
    return digest(*(note.text for note in notes), length=6)


def day_of(name: str) -> date | None:
    """Returns the date with which a file's name starts, if it does."""
    file_name = name.rpartition("/")[2]
    with suppress(ValueError):
        return date.fromisoformat(file_name[: len("YYYY-MM-DD")])
    return None


def notes(store: Store, name: str) -> list[LogEntry]:
    """Returns the entries of a log that people and other programs wrote."""
    return list(_notes_in(name, store.read_or_skip(name) or ""))


@lru_cache(maxsize=64)
def _notes_in(name: str, text: str) -> tuple[LogEntry, ...]:
    """A replay asks for the same few logs in every run."""
    return tuple(entry for entry in entries(name, text) if not entry.by_bot)


def entries(name: str, text: str) -> list[LogEntry]:
    """Splits any Markdown into redacted entries. A timed entry runs on over blank lines, as a transcript does."""
    lines = text.replace("\xa0", " ").split("\n")
    all_entries: list[LogEntry] = []
    current: LogEntry | None = None
    heading = ""
    after_blank = False
    code_lines = _code_lines(lines)
    for index, line in enumerate(lines):
        if not line.strip():
            after_blank = True
            continue
        in_code = index in code_lines
        if _HEADING_OR_RULE.match(line) and not in_code:
            heading = line.strip("#*- ")
            current = None
        elif current and (in_code or _continues(current, line, after_blank=after_blank)):
            separator = "\n\n" if after_blank else "\n"
            current.text += separator + line
        else:
            current = _start_entry(name, index + 1, line, heading)
            all_entries.append(current)
        after_blank = False
    for entry in all_entries:
        entry.text = mask_secrets(entry.text.strip())
    return [entry for entry in all_entries if entry.text]


def _code_lines(lines: list[str]) -> set[int]:
    """Returns the indexes of the lines that continue a code block.

    Each timed entry is parsed alone, so that a fence that was never closed ends at the next one.
    """
    timed = [index for index, line in enumerate(lines) if _TIMED_BULLET.match(line)]
    indexes: set[int] = set()
    for start, end in pairwise([0, *timed, len(lines)]):
        indexes.update(start + index for index in lines_after_opening_fences(lines[start:end]))
    return indexes


def _start_entry(name: str, line_number: int, line: str, heading: str) -> LogEntry:
    """Returns the entry that starts on this line, without its bullet and its time."""
    text = line.lstrip()
    clock = None
    if timed := _TIMED_BULLET.match(line):
        clock = time(min(int(timed["hour"]), 23), min(int(timed["minute"]), 59))
        text = text[timed.end() :]
    elif bullet := _BULLET.match(text):
        text = text[bullet.end() :]
    return LogEntry(file=name, line=line_number, text=text, heading=heading, clock=clock)


def _continues(entry: LogEntry, line: str, *, after_blank: bool) -> bool:
    """Returns whether a line belongs to the entry above it."""
    if entry.by_bot or _BULLET.match(line) or _MARKED_NOTE.match(line.lstrip(" \t-*+")):
        return False
    if entry.marked_note:
        # A marked note becomes a fact, so it takes in only the rest of its own sentence.
        is_wrapped = line[0].isspace() or line[0].islower()
        return is_wrapped and not after_blank
    if not after_blank:
        return True
    return entry.clock is not None and len(entry.text) < _LONG_ENTRY
