"""Reads a calendar. An entry that comes near, changes or is called off is a signal."""

from dataclasses import dataclass
from datetime import datetime

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Notice, Six6Error
from six6_bot.protocol.ports import run_with_timeout
from six6_bot.protocol.settings import Source
from six6_bot.protocol.signals import Cursor, Signal, SignalKind
from six6_bot.reading import Reading
from six6_bot.sources.configured import SourceFetcher
from six6_bot.sources.ics import CalendarEntry, between

EVENT = SignalKind(name="event", noun="calendar change", seen_by=("oracle",), due_has_time=True)
KINDS = (EVENT,)

_MOST_ENTRIES = 50
_MOST_WARNINGS = 3
_MOST_PARSING_SECONDS = 20


@dataclass(frozen=True)
class CalendarSense:
    """Reads the coming entries of one iCalendar file. The cursor's keys are "<end time> <entry id>"."""

    sources: SourceFetcher
    source: Source

    @property
    def _name(self) -> str:
        return f"calendar {self.source.title}"

    def read(self, reading: Reading) -> None:
        """Adds a signal for each coming entry that differs from what the last run saw."""
        with reading.source(self._name, self.source.key):
            entries = self._coming_entries(reading)
            cursor = reading.cursor(self._name, self.source.key)
            _forget_ended(cursor, reading.now)
            present = {_cursor_key(entry): self._signal(entry, reading.now) for entry in entries}
            reading.add_changes(cursor, present)
            reading.cursors.holds_private = True

    def _coming_entries(self, reading: Reading) -> list[CalendarEntry]:
        """Fetches the calendar and returns the entries that are near, with a warning for any that is broken."""
        reading.count_request()
        data = self.sources.fetch(self.source, reading.deadline.left).body
        until = reading.now + reading.settings.rules.calendar_notice
        seconds = min(_MOST_PARSING_SECONDS, reading.deadline.left)
        try:
            entries, faults = run_with_timeout(
                seconds, lambda: between(data, reading.now, until, reading.settings.zone)
            )
        except TimeoutError:
            raise Six6Error("Its repeating entries take too long to work out", "Export a shorter span.") from None
        for fault in faults[:_MOST_WARNINGS]:
            reading.notices.append(Notice(self._name, "warn", f"{self._name}: {fault}"))
        coming = [entry for entry in entries if entry.end > reading.now]
        return coming[:_MOST_ENTRIES]

    def _signal(self, entry: CalendarEntry, now: datetime) -> Signal:
        return Signal(
            id="",  # `add_changes` gives it one.
            kind=EVENT.name,
            at=now,
            repo=self._name,
            subject=f"{self._name}:{_entry_id(entry)}",
            trust="member",
            url=entry.url,
            title=entry.title,
            excerpt=entry.details,
            state="open",
            due=entry.start,
            facts={"ends": entry.end.isoformat(), "all_day": entry.all_day, "source": self.source.key},
        )


def _entry_id(entry: CalendarEntry) -> str:
    return digest(entry.uid or entry.title, entry.start, entry.end, length=12)


def _cursor_key(entry: CalendarEntry) -> str:
    return f"{entry.end.timestamp():.0f} {_entry_id(entry)}"


def _forget_ended(cursor: Cursor, now: datetime) -> None:
    """Drops the entries that are over from the cursor. They were not called off, so they leave without a signal."""
    for key in list(cursor.seen):
        end_time, _, _ = key.partition(" ")
        if int(end_time) <= now.timestamp():
            del cursor.seen[key]
