"""Forgives the harmless slips in an iCalendar file, and says in plain words what is wrong with the rest.

The libraries' own errors speak of Python's objects, and blame UNTIL for any fault in a repeat rule.
"""

import re
from datetime import datetime
from typing import Any

from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import outside_line

_FOLD = re.compile(r"\n[ \t]")
_RULES = ("RRULE", "EXRULE")
_SINGLE_TIMES = ("DTSTART", "DTEND", "DUE", "DURATION", "RECURRENCE-ID")
_TIME_PROPERTIES = (*_RULES, *_SINGLE_TIMES, "EXDATE", "RDATE")
_TIME_LINE = re.compile(
    rf'(?im)^(?P<head>(?:{"|".join(_TIME_PROPERTIES)})(?:;(?:"[^"\n]*"|[^":\n])*+)?:)(?P<value>.*)$'
)
_PROPERTY_LINE = re.compile(r"[\w-]+(?:;.*)?:")
_LONGEST_QUOTE = 60


def tidy(text: str) -> str:
    """Returns the file with no spaces at the ends of lines, and no spaces or stray commas in times and repeat rules."""
    lines = [line.rstrip() for line in _FOLD.sub("", text).split("\n")]
    return _TIME_LINE.sub(_tidy_line, "\n".join(lines))


def _tidy_line(match: re.Match[str]) -> str:
    parts = "".join(match["value"].split()).split(";")
    # A part that starts with X- is some program's own, and means nothing to others.
    kept = [part.strip(",") for part in parts if part and not part.upper().startswith("X-")]
    return match["head"] + ";".join(kept)


def file_fault(text: str) -> str:
    """Returns what is wrong with the structure of a file that the library refused."""
    open_blocks = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line[0] in " \t":
            continue
        name, _, value = line.strip().upper().partition(":")
        if name == "BEGIN":
            open_blocks.append(value)
        elif not open_blocks:
            return f"line {number} is outside BEGIN:VCALENDAR and END:VCALENDAR"
        elif name == "END":
            block = open_blocks.pop()
            if block != value:
                return f"line {number} ends {_quoted(value)} while {_quoted(block)} is still open"
        elif "VEVENT" not in open_blocks and not _PROPERTY_LINE.match(line):
            return f"line {number} is not of the form NAME:value"
    return "a time zone or another part of it is not valid iCalendar"


def series_fault(events: list[Any]) -> str:
    """Returns what is wrong with an event, or one of its exceptions, whose dates could not be worked out."""
    for event in events:
        if fault := _rule_fault(event) or _property_fault(event):
            return fault
    return "its dates cannot be worked out"


def unknown_zone(events: list[Any]) -> str:
    """Returns the name of a zone that neither the file defines nor the library knows, and so has left out."""
    for value in [value for event in events for name in ("DTSTART", "DUE") for value in _values(event, name)]:
        if "TZID" in value.params and isinstance(value.dt, datetime) and value.dt.tzinfo is None:
            return _quoted(value.params["TZID"])
    return ""


def never_advances(event: Any) -> bool:
    """Says whether an event repeats at an interval below 1, which the library would follow without end."""
    return any(_is_standstill(part) for parts in _rule_parts(event) for part in parts)


def _is_standstill(part: str) -> bool:
    return bool(re.fullmatch(r"INTERVAL=(?:0+|-\d+)", part))


def _rule_parts(event: Any) -> list[list[str]]:
    """Returns the parts of each of an event's repeat rules, such as "FREQ=WEEKLY" and "BYDAY=MO"."""
    rules = [rule for name in _RULES for rule in _values(event, name)]
    texts = [rule.to_ical().decode(errors="replace").replace("\\", "") for rule in rules]
    return [text.upper().split(";") for text in texts if text]


def _rule_fault(event: Any) -> str:
    """Names the first part of a repeat rule that is not valid by itself."""
    from dateutil.rrule import rrulestr

    for parts in _rule_parts(event):
        for part in parts:
            try:
                rrulestr(f"FREQ=DAILY;{part}", ignoretz=True)
                is_valid = not _is_standstill(part)
            except (ValueError, OverflowError):
                is_valid = False
            if not is_valid:
                return f"{_quoted(part)} in its repeat rule is not valid"
        if not any(part.startswith("FREQ=") for part in parts):
            return "its repeat rule has no FREQ"
    return ""


def _property_fault(event: Any) -> str:
    for name in _SINGLE_TIMES:
        if len(_values(event, name)) > 1:
            return f"it has more than one {name}"
    broken_names = [name for name, _ in event.errors if name]
    if broken_names:
        return f"its {_quoted(broken_names[0])} is not valid"
    if event.name == "VEVENT" and "DTSTART" not in event:
        return "it has no DTSTART"
    return ""


def _values(event: Any, name: str) -> list[Any]:
    """Returns the values of a property, which the library gives as a list only if there are several."""
    value = event.get(name, [])
    return value if isinstance(value, list) else [value]


def _quoted(text: str) -> str:
    return shorten(outside_line(text), _LONGEST_QUOTE)
