"""The entries of an iCalendar file that are near. One that comes near, changes or is called off is a signal."""

import warnings
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Notice, Six6Error, needs_extra
from six6_bot.protocol.ports import run_with_timeout
from six6_bot.protocol.settings import Source
from six6_bot.protocol.signals import Signal
from six6_bot.senses.kind import SignalKind
from six6_bot.senses.reading import Reading
from six6_bot.senses.sources import Sources
from six6_bot.store.disk import decode, encode
from six6_bot.text.excerpt import excerpt, shorten
from six6_bot.text.inert import link_target, one_line

EVENT = SignalKind(name="event", noun="calendar change", seen_by=("oracle",), due_has_time=True)
KINDS = (EVENT,)

_MOST_ENTRIES = 50
_SECONDS = 20
_KINDS = ["VEVENT", "VTODO"]
_OFF = ("CANCELLED", "COMPLETED")


@dataclass(frozen=True)
class Entry:
    uid: str
    title: str
    start: datetime
    end: datetime
    all_day: bool
    details: str
    url: str


@dataclass(frozen=True)
class CalendarSense:
    sources: Sources
    source: Source

    def read(self, reading: Reading) -> None:
        name = f"calendar {self.source.title}"
        with reading.source(name, self.source.key):
            reading.spend()
            data = self.sources.fetch(self.source, reading.deadline.left).body
            near = reading.now, reading.now + reading.settings.rules.calendar_notice
            try:
                entries, faults = run_with_timeout(
                    min(_SECONDS, reading.deadline.left), lambda: between(data, *near, reading.settings.zone)
                )
            except TimeoutError:
                raise Six6Error("Its repeating entries take too long to work out", "Export a shorter span.") from None
            reading.notices += [Notice(name, "warn", f"{name}: {fault}") for fault in faults[:3]]
            cursor = reading.cursor(name, self.source.key)
            # An entry that is over has not changed, so it leaves without a signal.
            cursor.seen = {
                key: seen for key, seen in cursor.seen.items() if int(key.split()[0]) > reading.now.timestamp()
            }
            coming = [entry for entry in entries if entry.end > reading.now][:_MOST_ENTRIES]
            reading.compare(cursor, {_key(entry): self._signal(name, entry, reading.now) for entry in coming})
            reading.cursors.holds_private = True

    def _signal(self, name: str, entry: Entry, now: datetime) -> Signal:
        return Signal(
            id="",
            kind="event",
            at=now,
            repo=name,
            subject=f"{name}:{_key(entry).split()[1]}",
            trust="member",
            url=entry.url,
            title=entry.title,
            excerpt=entry.details,
            state="open",
            due=entry.start,
            facts={"ends": entry.end.isoformat(), "all_day": entry.all_day, "source": self.source.key},
        )


def _key(entry: Entry) -> str:
    return f"{entry.end.timestamp():.0f} {digest(entry.uid or entry.title, entry.start, entry.end, length=12)}"


def between(data: bytes, start: datetime, end: datetime, zone: tzinfo) -> tuple[list[Entry], list[str]]:
    """The entries that overlap the span, soonest first, and why any could not be read.

    A to-do is an entry at its due date. A time with no zone, and a whole day, are taken in `zone`.
    """
    try:
        import icalendar
        import recurring_ical_events
    except ImportError:
        raise needs_extra("A calendar") from None
    text = decode(data)
    if "BEGIN:VCALENDAR" not in text[:2000].upper():
        raise Six6Error("It is not an iCalendar file", "Use the calendar's .ics export or address.")
    entries, faults = [], []
    with warnings.catch_warnings(action="ignore"):
        try:
            calendars = icalendar.Calendar.from_ical(encode(text), multiple=True)
        except Exception as error:
            raise Six6Error(f"It cannot be read: {_cause(error)}") from None
        if not calendars:
            raise Six6Error("It is cut off before its END:VCALENDAR")
        for series in (series for calendar in calendars for series in _series(calendar)):
            try:
                query = recurring_ical_events.of(series, components=_KINDS)
                found = query.between(start.astimezone(zone), end.astimezone(zone))
                entries += [_entry(event, zone) for event in found if str(event.get("STATUS")).upper() not in _OFF]
            except Exception as error:
                faults.append(f'"{_title(series.subcomponents[0])}" was left out: {_cause(error)}')
    # A to-do is found from its start on, and only its due date is near or not.
    return sorted(
        {entry for entry in entries if entry.start < end}, key=lambda entry: (entry.start, entry.title, entry.uid)
    ), faults


def _series(calendar: Any) -> list[Any]:
    """A calendar for each event and its exceptions, so that one that is broken takes no other with it."""
    by_uid: dict[str, Any] = {}
    for place, event in enumerate(part for part in calendar.walk() if part.name in _KINDS):
        if event.name == "VTODO" and "DUE" not in event:
            continue
        series = by_uid.setdefault(str(event.get("UID") or place), type(calendar)(calendar))
        series.add_component(event)
    return list(by_uid.values())


def _entry(event: Any, zone: tzinfo) -> Entry:
    def moment(value: date) -> datetime:
        at = value if isinstance(value, datetime) else datetime.combine(value, time())
        return (at if at.tzinfo else at.replace(tzinfo=zone)).astimezone(UTC)

    if event.name == "VTODO":
        start = event["DUE"].dt
        end = start if isinstance(start, datetime) else start + timedelta(days=1)
    else:
        start, end = event["DTSTART"].dt, event["DTEND"].dt
    details = excerpt(" ".join(str(event.get(field) or "") for field in ("LOCATION", "DESCRIPTION")), 300)
    url, all_day = link_target(str(event.get("URL") or "")), not isinstance(start, datetime)
    return Entry(str(event.get("UID") or ""), _title(event), moment(start), moment(end), all_day, details, url)


def _title(event: Any) -> str:
    return shorten(one_line(str(event.get("SUMMARY") or "An entry with no title")), 150)


def _cause(error: Exception) -> str:
    return f"it has no {error.args[0]}" if isinstance(error, KeyError) else shorten(one_line(str(error)), 200)
