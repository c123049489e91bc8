"""Gives the one moment that fits every part of a phrase, or says why there is none."""

import re
from datetime import UTC, date, datetime, time, timedelta

from six6_bot.text import phrases
from six6_bot.text.times import AmbiguousTime, UnclearTime
from six6_bot.text.times.days import possible_days, weekday_of
from six6_bot.text.times.grammar import NUMBERS, TIME_KINDS, Phrase
from six6_bot.text.times.lengths import Length, length_of
from six6_bot.text.times.zones import check_season, zone_named

MOST_YEARS_AHEAD = 100
_HOUR = timedelta(hours=1)
_HALF_A_DAY = timedelta(hours=12)
_DAY = timedelta(days=1)
_DAYPARTS = {
    # The hour that it means by itself, and the hours that it holds. A night runs on into the next day.
    "morning": (9, range(12)),
    "afternoon": (14, range(12, 19)),
    "evening": (18, range(16, 24)),
    "night": (20, range(18, 30)),
}
_FRACTIONS = {"half past": 30, "quarter past": 15, "quarter to": -15}
_START_OF_DAY = timedelta(hours=7)
"""With no "am" or "pm", an hour from this one on is in the morning. An earlier one may well be either."""
_SOON = timedelta(hours=3)
"""With no "am" or "pm", a time that the clock will show this soon is the one that is meant."""


def moment_of(phrase: Phrase, now: datetime) -> datetime:
    """Returns the time to come that the phrase names, in the zone of `now`. A day alone means its start."""
    try:
        moment = _resolve(phrase, now)
    except UnclearTime:
        raise
    except (ValueError, OverflowError):
        raise UnclearTime(f'There is no such time as "{phrase.words}", or it is too far ahead') from None
    if is_too_far(moment, now):
        raise UnclearTime(f'"{phrase.words}" is more than {MOST_YEARS_AHEAD} years ahead')
    if _is_past(moment, now):
        has_begun = moment.date() == now.date() and TIME_KINDS.isdisjoint(phrase.parts)
        problem = "has begun already, so it needs a time of day" if has_begun else "is in the past"
        raise UnclearTime(f'"{phrase.words}" {problem}')
    return moment.astimezone(now.tzinfo)


def is_too_far(moment: datetime, now: datetime) -> bool:
    """Says whether a time can only be a slip or a joke. Near the calendar's end, sums with it would overflow too."""
    return moment.year > now.year + MOST_YEARS_AHEAD


def _resolve(phrase: Phrase, now: datetime) -> datetime:
    offset = phrase.parts.get("offset")
    if offset is None:
        return _without_offset(phrase, now)
    if list(phrase.parts)[-1] == "offset":
        raise UnclearTime(f'I cannot tell what "{offset["body"]}" counts from: give its date')
    length = length_of(offset["lengths"] or f"1 {offset['one']}")
    if offset["back"]:
        return length.added_to(_without_offset(phrase, now), -1)
    # In "a week after 1 March", that day may be behind us.
    since = length.added_to(now, -1) if phrase.parts.keys() - TIME_KINDS == {"offset", "date"} else now
    return length.added_to(_without_offset(phrase, since))


def _without_offset(phrase: Phrase, now: datetime) -> datetime:
    parts = phrase.parts
    zone = zone_named(parts["zone"]["name"], now.tzinfo) if "zone" in parts else now.tzinfo
    if "span" in parts:
        length = length_of(parts["span"]["lengths"])
        later = _after_span(phrase, length, now)
        if TIME_KINDS.isdisjoint(parts):
            return later
        days = [later.date()]
    else:
        days = possible_days(phrase, now.date() if phrase.names_a_day else now.astimezone(zone).date())
    for day in days:
        moment = _on_day(phrase, datetime.combine(day, time(), zone), now)
        if not _is_past(moment, now):
            break
    _check_weekday(phrase, day)
    if "zone" in parts:
        check_season(parts["zone"]["name"], moment)
    if "clock" in parts and moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise UnclearTime(f'The clocks change at "{phrase.words}": give another time, or give it in UTC')
    return moment


def _after_span(phrase: Phrase, length: Length, now: datetime) -> datetime:
    """Returns the end of a span. Whole days leave room for a time of day and a weekday, and hours for nothing."""
    allowed = {"span"} if length.seconds or length.days % 1 else {"span", "weekday", *TIME_KINDS}
    if phrase.parts.keys() - allowed:
        raise UnclearTime(f'"{phrase.words}" names more than one time')
    later = length.added_to(now)
    _check_weekday(phrase, later.date())
    return later


def _check_weekday(phrase: Phrase, day: date) -> None:
    weekday = phrase.parts.get("weekday")
    if weekday and weekday_of(weekday) != day.weekday() and not (weekday["this"] and len(phrase.parts) == 1):
        raise UnclearTime(f'"{phrase.words}" does not add up: {phrases.day(day)} {day.year} is a {day:%A}')


def _on_day(phrase: Phrase, midnight: datetime, now: datetime) -> datetime:
    """Returns the phrase's time on the day that begins at `midnight`. It may be past."""
    clock = phrase.parts.get("clock")
    daypart = phrase.parts.get("daypart")
    readings = _readings(clock) if clock else [timedelta()]
    if daypart:
        usual_hour, hours = _DAYPARTS[daypart["name"].lower()]
        if clock is None:
            return midnight + usual_hour * _HOUR
        fitting = [each for each in (*readings, readings[0] + _DAY) if each // _HOUR in hours]
        if not fitting:
            raise UnclearTime(f'"{phrase.words}" names more than one time')
        return midnight + fitting[0]
    is_today = midnight <= now < midnight + _DAY
    if clock and (clock["named"] or "").lower() == "midnight":
        if not is_today:
            raise AmbiguousTime(phrase.words, "00:00 for the start of that day", "23:59 for its end")
        return midnight + _DAY
    if len(readings) == 1:
        return midnight + readings[0]
    return _morning_or_evening(phrase, midnight, readings[0], now)


def _morning_or_evening(phrase: Phrase, midnight: datetime, reading: timedelta, now: datetime) -> datetime:
    """Settles a time such as "6:30", which has no "am" or "pm", where only one of the two is likely."""
    morning = midnight + reading
    evening = morning + _HALF_A_DAY
    nearby = [morning, evening] if phrase.names_a_day else [morning, evening, morning + _DAY]
    if soon := [each for each in nearby if now < each <= now + _SOON]:
        return soon[0]
    if _is_past(evening, now) or reading < _HOUR:
        return evening
    if not _is_past(morning, now):
        if reading >= _START_OF_DAY:
            return morning
    elif reading < _START_OF_DAY or not {"near", "date"}.isdisjoint(phrase.parts):
        return evening
    raise AmbiguousTime(phrase.parts["clock"]["body"], f"{morning:%H:%M}", f"{evening:%H:%M}")


def _readings(clock: re.Match[str]) -> list[timedelta]:
    """Returns the times since midnight that the words can mean: one, or two that are half a day apart."""
    if clock["named"]:
        return [timedelta() if clock["named"].lower() == "midnight" else _HALF_A_DAY]
    hour = NUMBERS.get(clock["hour"].lower()) or int(clock["hour"])
    given = time(hour, int(clock["minute"] or 0))
    minutes = timedelta(minutes=given.minute + _FRACTIONS.get((clock["fraction"] or "").lower(), 0))
    half = (clock["half"] or "").lower()
    if hour * _HOUR > _HALF_A_DAY or (clock["hour"].startswith("0") and not half):
        if half == "a":
            raise ValueError(f"{hour} is no hour of the morning")
        return [hour * _HOUR + minutes]
    morning = hour * _HOUR % _HALF_A_DAY + minutes
    return {"a": [morning], "p": [morning + _HALF_A_DAY]}.get(half, [morning, morning + _HALF_A_DAY])


def _is_past(moment: datetime, now: datetime) -> bool:
    """Compares in UTC, since Python compares two times of one zone by their clocks' faces."""
    return moment <= now.astimezone(UTC)
