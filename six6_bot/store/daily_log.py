"""`memory/YYYY-MM-DD.md`: the day's events and thoughts, and whatever people write there."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo

from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Evidence
from six6_bot.store.disk import Store, encode
from six6_bot.store.files import RECENT_LOGS
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.redact import redact

WRITERS = ("recovery", "outbox", "tick", "autoloop", "memory", "meditation", "daydream", "topic-lab", "monitor")
"""The bot's own lines start with one of these, which is how they are kept from becoming evidence."""

_STAMPED = re.compile(r"[-*] +\*\*\[?(\d\d?):(\d\d)(?::\d\d)?\]?\*\* ?")
_BULLET = re.compile(r"(?:[-*+]|\d{1,3}[.)]) +")
_BREAK = re.compile(r"#{1,6} |(?:-{3,}|\*{3,})\s*$")
_MARKED = re.compile(
    r"(?is)(?:\[?\d\d?:\d\d\]?[ :-]+)?\**(?:remember|note|decided|decision"
    r"|记住|决定|备忘|メモ|決定)\**\s?[:\uff1a]\**\s*(\S.*)"
)
_OWN = tuple(f"{writer}: " for writer in WRITERS)
_LONG_ENTRY = 2000


@dataclass
class Entry:
    file: str
    line: int
    text: str
    heading: str = ""
    clock: time | None = None

    @property
    def own(self) -> bool:
        return self.clock is not None and self.text.startswith(_OWN)

    @property
    def marked(self) -> str:
        """What it says is to be kept, if it starts with a word such as "Note:"."""
        found = _MARKED.match(self.text)
        return one_line(found[1]) if found else ""

    @property
    def id(self) -> str:
        """Stays the same when the lines around it change, or are added to it."""
        return f"{self.file}:{digest(self.text.splitlines()[0], length=8)}"

    def as_evidence(self, zone: tzinfo) -> Evidence:
        day = day_of(self.file) or date(1970, 1, 1)
        return Evidence(
            id=self.id,
            subject=self.id,
            label=f"log of {day}",
            url=self.file,
            at=datetime.combine(day, self.clock or time(12), zone),
            note=shorten(one_line(self.text), 100),
            by="the daily log",
        )


def write_down(store: Store, local_now: datetime, lines: list[str]) -> None:
    name = f"memory/{local_now:%Y-%m-%d}.md"
    if lines and not store.exists(name):
        store.write(name, f"# {local_now:%Y-%m-%d}\n\n")
    store.append(name, [f"- **[{local_now:%H:%M:%S}]** {line}" for line in lines])


def days(store: Store) -> list[str]:
    """The logs' file names, oldest first. Other programs put a topic after the date."""
    return [name for name in store.names("memory/[0-9]*.[mM][dD]") if day_of(name)]


def recent_or_noted(store: Store, taken: dict[str, str]) -> list[str]:
    """The logs that may hold people's notes. `taken` has the stamps of those that meditation has read."""
    logs = days(store)
    recent, without_notes = set(logs[-RECENT_LOGS:]), f" {digest_of([])}"
    store.prefetch(
        found := [name for name in logs if name in recent or not taken.get(name, "").endswith(without_notes)]
    )
    return found


def digest_of(notes: list[Entry]) -> str:
    return digest(*(note.text for note in notes), length=6)


def day_of(name: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(name.rpartition("/")[2][:10])
    return None


def notes(store: Store, name: str) -> list[Entry]:
    """What people and other programs wrote."""
    return [entry for entry in entries(name, store.read(name)) if not entry.own]


def entries(name: str, text: str) -> list[Entry]:
    """Any Markdown as entries. A timed entry runs on over blank lines, as a pasted transcript does."""
    found: list[Entry] = []
    heading, gap, current, fenced = "", "", None, False
    for number, line in enumerate(encode(text).decode(errors="replace").split("\n"), 1):
        line = line.replace("\xa0", " ")
        # A fence that was never closed ends at the next timed entry.
        in_code = fenced and not _STAMPED.match(line)
        fenced = in_code ^ line.lstrip().startswith(("```", "~~~"))
        if not line.strip():
            gap = "\n"
        elif _BREAK.match(line) and not in_code:
            heading, current = line.strip("#*- "), None
        elif current and (in_code or _continues(current, line, after_gap=bool(gap))):
            current.text, gap = f"{current.text}\n{gap}{line}", ""
        else:
            stamp = _STAMPED.match(line)
            lead = stamp or _BULLET.match(line.lstrip())
            clock = time(min(int(stamp[1]), 23), min(int(stamp[2]), 59)) if stamp else None
            current, gap = Entry(name, number, line.lstrip()[lead.end() if lead else 0 :], heading, clock), ""
            found.append(current)
    for entry in found:
        entry.text = redact(entry.text.strip())
    return [entry for entry in found if entry.text]


def _continues(entry: Entry, line: str, *, after_gap: bool) -> bool:
    if entry.own or _BULLET.match(line) or _MARKED.match(line.lstrip(" \t-*+")):
        return False
    if entry.marked:
        return not after_gap and (line[0].isspace() or line[0].islower())
    return not after_gap or (entry.clock is not None and len(entry.text) < _LONG_ENTRY)
