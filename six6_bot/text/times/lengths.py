"""Reads lengths of time, such as "1 day 3 hours", and moves a moment by them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from six6_bot.text.times import AmbiguousTime, UnclearTime
from six6_bot.text.times.grammar import LENGTH, NUMBERS, WEEKDAYS

_UNITS = {
    # How a unit's name begins, and its size in one of the fields of a `Length`.
    ("wo", "b"): ("working_days", 1),
    ("y",): ("months", 12),
    ("mo",): ("months", 1),
    ("f",): ("days", 14),
    ("w",): ("days", 7),
    ("d",): ("days", 1),
    ("h",): ("seconds", 3600),
    ("m",): ("seconds", 60),
    ("s",): ("seconds", 1),
}
_MOST_MONTHS = 24
"""Up to this number, a bare `m` may as well mean months as minutes."""
_SATURDAY = WEEKDAYS.index("sat")


@dataclass(frozen=True)
class Length:
    """Months and days go by the calendar, and seconds by a stopwatch. The two differ when the clocks change."""

    months: float = 0
    days: float = 0
    working_days: float = 0
    seconds: float = 0

    def added_to(self, moment: datetime, sign: int = 1) -> datetime:
        """Returns the moment that is this much later or, with a sign of -1, earlier."""
        from dateutil.relativedelta import relativedelta

        moved = moment + sign * relativedelta(months=int(self.months)) + sign * timedelta(days=self.days)
        for _ in range(int(self.working_days)):
            moved += timedelta(days=sign)
            while moved.weekday() >= _SATURDAY:
                moved += timedelta(days=sign)
        return (moved.astimezone(UTC) + sign * timedelta(seconds=self.seconds)).astimezone(moment.tzinfo)


def length_of(words: str) -> Length:
    """Adds up the lengths in words that the grammar has found."""
    totals: dict[str, float] = defaultdict(float)
    for match in re.finditer(LENGTH, words.lower(), re.VERBOSE):
        count = _number(match["count"])
        if match["half_before"] or match["half_after"]:
            count += 0.5
        if match["unit"] == "m" and count <= _MOST_MONTHS and not totals["seconds"]:
            raise AmbiguousTime(match[0], f"{match['count']} minutes", f"{match['count']} months")
        field, size = next(unit for starts, unit in _UNITS.items() if match["unit"].startswith(starts))
        totals[field] += count * size
    if totals["months"] % 1 or totals["working_days"] % 1:
        raise UnclearTime(f'"{words}" is no exact length: give it in days')
    return Length(**totals)


def _number(words: str) -> float:
    if words[0].isdecimal():
        return float(words)
    if words.startswith("half"):
        return 0.5
    return 2 if "couple" in words else NUMBERS.get(words, 1)
