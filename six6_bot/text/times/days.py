"""Finds the days that fit all that a phrase says about the day."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice

from six6_bot.text import phrases
from six6_bot.text.times import AmbiguousTime, UnclearTime
from six6_bot.text.times.grammar import MONTHS, WEEKDAYS, Phrase

_WEEK = timedelta(days=7)
_SEARCHED = timedelta(days=8 * 366)
"""Long enough to hold a 29 February."""
_FRIDAY = WEEKDAYS.index("fri")


def possible_days(phrase: Phrase, today: date) -> list[date]:
    """Returns the day that the phrase names. If that is today and may come again, as a weekday does, adds the next."""
    parts = phrase.parts
    weekday = parts.get("weekday")
    stretches = list(_stretches(phrase, today))
    first = max((start for start, _ in stretches), default=today)
    last = min((end for _, end in stretches), default=today + _SEARCHED)
    year, month, day = _calendar_date(phrase)
    if year:
        first, last = max(first if stretches else date.min, date(year, 1, 1)), date(year, 12, 31)
        last = min([last, *(end for _, end in stretches)])
    days: Iterator[date] = (first + timedelta(days=count) for count in range((last - first).days + 1))
    if day is not None:
        days = (each for each in days if each.day == day and month in (None, each.month))
    elif weekday:
        days = (each for each in days if each.weekday() == weekday_of(weekday))
    elif "edge" in parts and parts["edge"]["end"]:
        return [first + timedelta(days=_FRIDAY) if last - first < _WEEK else last]
    elif stretches:
        days = islice(days, 1)
    found = list(islice(days, 2))
    if not found:
        raise UnclearTime(f'There is no such time as "{phrase.words}"')
    if (stretches and len(found) > 1) or ("edge" in parts and (weekday or day)):
        raise UnclearTime(f'"{phrase.words}" can be more than one day: give the date')
    if weekday and day is None and not stretches:
        return _days_for_weekday(weekday, found, today)
    return found if found[0] == today else found[:1]


def weekday_of(part: re.Match[str]) -> int:
    """Returns the weekday's number, from 0 for Monday. A weekend begins on Saturday."""
    name = part["name"].lower()
    return WEEKDAYS.index("sat" if name == "weekend" else name[:3])


def _days_for_weekday(part: re.Match[str], coming: list[date], today: date) -> list[date]:
    if part["next"]:
        day = next(each for each in coming if each > today)
        if day < _monday_of(today) + _WEEK:
            raise AmbiguousTime(part["body"], phrases.day(day), phrases.day(day + _WEEK))
        return [day]
    if part["this"] and part["name"].lower() == "weekend" and today.weekday() > _FRIDAY:
        return [today]
    return coming[:1] if part["this"] else coming


def _stretches(phrase: Phrase, today: date) -> Iterator[tuple[date, date]]:
    """Yields the first and last day of each stretch in which the day must lie, such as next week or March."""
    parts = phrase.parts
    if "near" in parts:
        day = today if parts["near"]["body"].lower() == "today" else today + timedelta(days=1)
        yield day, day
    if "daypart" in parts and parts["daypart"]["today"]:
        yield today, today
    year = int(parts["year"]["body"]) if "year" in parts else None
    if period := parts.get("period"):
        ahead = 1 if period["next"] else 0
        unit = period["unit"].lower()
        if unit == "week":
            monday = _monday_of(today) + ahead * _WEEK
            yield monday, monday + timedelta(days=6)
        elif unit == "month":
            years, month_index = divmod(today.month - 1 + ahead, len(MONTHS))
            yield _whole_month(today.year + years, month_index + 1)
        else:
            year = today.year + ahead
    if year:
        yield date(year, 1, 1), date(year, 12, 31)
    if named := parts.get("month"):
        month = _month_number(named["month"])
        coming_year = today.year if month >= today.month else today.year + 1
        yield _whole_month(int(named["year"] or year or coming_year), month)


def _calendar_date(phrase: Phrase) -> tuple[int | None, int | None, int | None]:
    """Returns the year, the month and the day of the month, as far as a date or "the 12th" gives them."""
    part = phrase.parts.get("date")
    ordinal = phrase.parts.get("ordinal")
    if part is None:
        return None, None, int(ordinal["day"]) if ordinal else None
    if ordinal:
        raise UnclearTime(f'"{phrase.words}" can be more than one day: give the date')
    year = int(part["year"].rjust(3, "0").rjust(4, "2")) if part["year"] else None
    if "either" not in part.re.groupindex:
        return year, _month_number(part["month"]), int(part["day"])
    month, day = sorted((int(part["either"]), int(part["other"])))
    if 0 < month < day <= len(MONTHS):
        raise AmbiguousTime(part["body"], phrases.day(date(2000, month, day)), phrases.day(date(2000, day, month)))
    return year, month, day


def _month_number(words: str) -> int:
    return int(words) if words.isdecimal() else MONTHS.index(words[:3].lower()) + 1


def _whole_month(year: int, month: int) -> tuple[date, date]:
    return date(year, month, 1), date(year, month, monthrange(year, month)[1])


def _monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())
