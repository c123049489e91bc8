"""Writes numbers, dates and lists as a person would write them."""

import math
from collections.abc import Iterable
from datetime import date, datetime, timedelta

YEAR_IS_UNCLEAR_AFTER = timedelta(days=180)
"""The age from which a date is written with its year."""
_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def count(number: int, noun: str, plural: str = "") -> str:
    """Returns "1 day" or "1,200 days". `plural` is for a noun that does not just take an s."""
    if number == 1:
        return f"{number:,} {noun}"
    return f"{number:,} {plural or noun + 's'}"


def count_in_words(number: int, noun: str, plural: str = "") -> str:
    """Returns "one day" or "three days". From ten on it uses digits, as `count` does."""
    digits, _, counted = count(number, noun, plural).partition(" ")
    return f"{_SMALL_NUMBERS[number] if number < len(_SMALL_NUMBERS) else digits} {counted}"


def day(moment: date, *, with_year: bool = False) -> str:
    """Returns a date such as "3 March" or "3 March 2025"."""
    return f"{moment.day} {moment:%B %Y}" if with_year else f"{moment.day} {moment:%B}"


def day_and_time(moment: datetime, now: datetime) -> str:
    """Returns a time such as "Friday 6 March at 14:00" in the zone of `now`, with the year if it is another.

    The start of a day is only that day.
    """
    moment = moment.astimezone(now.tzinfo)
    year = f" {moment.year}" if moment.year != now.year else ""
    clock = f" at {moment:%H:%M}" if moment.hour or moment.minute else ""
    return f"{moment:%A} {day(moment)}{year}{clock}"


def span(length: timedelta) -> str:
    """Returns a length of time in whole days or hours. Between one day and two, it counts hours."""
    if length >= timedelta(days=2) or length == timedelta(days=1):
        return count(length.days, "day")
    if length >= timedelta(hours=1):
        return count(length // timedelta(hours=1), "hour")
    return "under an hour"


def span_rounded_up(length: timedelta) -> str:
    """Returns a length in the fewest minutes, hours or days that hold it, so that "within" that time is true."""
    minutes = max(1, math.ceil(length / timedelta(minutes=1)))
    hours = math.ceil(length / timedelta(hours=1))
    if length < timedelta(hours=1):
        return count(minutes, "minute")
    if length < timedelta(days=2):
        return count(hours, "hour")
    return count(math.ceil(length / timedelta(days=1)), "day")


def listing(items: Iterable[str], joiner: str = "and") -> str:
    """Returns a list such as "a, b and c"."""
    parts = list(items)
    if len(parts) < 2:
        return "".join(parts)
    return f"{', '.join(parts[:-1])} {joiner} {parts[-1]}"


def sentence(text: str) -> str:
    """Adds a full stop, unless the text already ends as a sentence does."""
    if text.rstrip('"').endswith((".", "?", "!", "…")):
        return text
    return text + "."
