"""Parses an iCalendar file into the entries that fall in a span of time.

Whole days and times with no zone are taken in the configured zone. Cancelled entries, journals and to-dos with no due
date are left out. A broken entry is named with its cause while the rest are read.
"""

import re
import warnings
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any, NamedTuple

from six6_bot.protocol.errors import Six6Error, needs_extra
from six6_bot.sources.ics_faults import file_fault, never_advances, series_fault, tidy, unknown_zone
from six6_bot.store.encoding import decode, encode
from six6_bot.text.excerpt import excerpt, shorten
from six6_bot.text.inert import link_target, outside_line

_COMPONENTS = ["VEVENT", "VTODO"]
_FINISHED = ("CANCELLED", "COMPLETED")
_FOLD_IN_A_CHARACTER = re.compile(rb"(?<=[\x80-\xff])\r?\n[ \t](?=[\x80-\xbf])")
"""iCalendar folds its lines by bytes, so a fold can part those of one character."""
_HEADER_CHARACTERS = 2000
_LONGEST_TITLE = 150
_LONGEST_DETAILS = 300


class CalendarEntry(NamedTuple):
    """One occurrence of an event or a to-do, with its times in UTC."""

    uid: str
    title: str
    start: datetime
    end: datetime
    all_day: bool
    details: str
    url: str


def between(data: bytes, start: datetime, end: datetime, zone: tzinfo) -> tuple[list[CalendarEntry], list[str]]:
    """Returns the entries that overlap the span, soonest first, and a message for each that could not be read.

    A to-do is an entry at its due date. A time with no zone, and a whole day, are taken in `zone`.
    """
    try:
        import icalendar
        import recurring_ical_events
    except ImportError:
        raise needs_extra("A calendar") from None
    entries: list[CalendarEntry] = []
    faults = []
    with warnings.catch_warnings(action="ignore"):
        for calendar in _parse(icalendar.Calendar, data):
            for series in _split_into_series(calendar):
                try:
                    if any(map(never_advances, series.subcomponents)):
                        raise ValueError
                    occurrences = recurring_ical_events.of(series, components=_COMPONENTS)
                    events = occurrences.between(start.astimezone(zone), end.astimezone(zone))
                    entries += [_entry(each, zone) for each in events if _text(each, "STATUS").upper() not in _FINISHED]
                    if events and (name := unknown_zone(series.subcomponents)):
                        faults.append(f'"{_title(events[0])}" is read in your time zone, since {name} is unknown')
                except Exception:
                    cause = series_fault(series.subcomponents)
                    faults.append(f'"{_title(series.subcomponents[0])}" was left out: {cause}')
    # The library finds a to-do from its start on, but only its due date decides whether it is near.
    near = {entry for entry in entries if entry.start < end}
    return sorted(near, key=lambda entry: (entry.start, entry.title, entry.uid)), faults


def _parse(calendar_class: Any, data: bytes) -> list[Any]:
    """Returns the calendars in a file, or raises an error that says what is wrong with it."""
    text = decode(_FOLD_IN_A_CHARACTER.sub(b"", data), "the calendar")
    if "BEGIN:VCALENDAR" not in text[:_HEADER_CHARACTERS].upper():
        raise Six6Error("It is not an iCalendar file", "Use the calendar's .ics export or address.")
    try:
        calendars: list[Any] = calendar_class.from_ical(encode(tidy(text)), multiple=True)
    except Exception:
        raise _unreadable(text) from None
    if not calendars and "END:VCALENDAR" in text.upper():
        raise _unreadable(text)
    if not calendars:
        raise Six6Error("It is cut off before its END:VCALENDAR")
    return calendars


def _unreadable(text: str) -> Six6Error:
    return Six6Error(f"It cannot be read: {file_fault(text)}", "Mend it, or export it again.")


def _split_into_series(calendar: Any) -> list[Any]:
    """Returns a calendar for each event and its exceptions, so that a broken one takes no other with it."""
    calendar_class = type(calendar)
    events = [component for component in calendar.walk() if component.name in _COMPONENTS]
    series_by_uid: dict[str, Any] = {}
    versions = set()
    for index, event in enumerate(events):
        if event.name == "VTODO" and "DUE" not in event:
            continue
        uid = str(event.get("UID") or index)
        if "RECURRENCE-ID" not in event:
            version = (uid, _text(event, "SEQUENCE"))
            if version in versions:
                uid = str(index)  # It was copied with its id, and the library would keep only one of the two.
            versions.add(version)
        if uid not in series_by_uid:
            series_by_uid[uid] = calendar_class(calendar)  # Copies its properties, and none of its events.
        series_by_uid[uid].add_component(event)
    return list(series_by_uid.values())


def _entry(event: Any, zone: tzinfo) -> CalendarEntry:
    if event.name == "VTODO":
        start = event["DUE"].dt
        end = start if isinstance(start, datetime) else start + timedelta(days=1)
    else:
        start = event["DTSTART"].dt
        end = event["DTEND"].dt
    details = f"{_text(event, 'LOCATION')} {_text(event, 'DESCRIPTION')}"
    return CalendarEntry(
        uid=_text(event, "UID"),
        title=_title(event),
        start=_in_utc(start, zone),
        end=_in_utc(end, zone),
        all_day=not isinstance(start, datetime),
        details=excerpt(details, _LONGEST_DETAILS),
        url=link_target(_text(event, "URL")),
    )


def _in_utc(value: date, zone: tzinfo) -> datetime:
    """Converts a time to UTC. A date stands for its midnight, and a time with no zone is in `zone`."""
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=zone)
    return moment.astimezone(UTC)


def _text(event: Any, name: str) -> str:
    return str(event.get(name) or "")


def _title(event: Any) -> str:
    summary = _text(event, "SUMMARY") or "An entry with no title"
    return shorten(outside_line(summary), _LONGEST_TITLE)
