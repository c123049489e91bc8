"""Reads a time that repeats, such as "every other Friday at 16:00", and says when it next comes.

This reads only which days are meant. With "tomorrow" in their place, the rest is an ordinary reminder, so the time of
day and the text are read, or refused, just as they are there.
"""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import Any

from six6_bot.text import lazy_re, phrases
from six6_bot.text.times import NoTime, UnclearTime
from six6_bot.text.times.commands import find_time, repetition_in, without_opening, without_quotations
from six6_bot.text.times.grammar import MONTH, MONTHS, NUMBER, NUMBERS, TIME_KINDS, WEEKDAY, WEEKDAYS, Phrase, phrase_at
from six6_bot.text.times.meaning import moment_of
from six6_bot.text.times.zones import zone_named

SCHEDULES = "day at 08:30, monday and thursday, weekday, other friday, 3 days or month on the 1st"

_TH = r"(?:st|nd|rd|th)"
_THROUGH = r"(?:\ ?[-\u2013]\ ?|\ (?:to|through|thru)\ )"
_SOME_DAYS = rf"(?:weekends?|(?:week|work|working\ |business\ )days?|{WEEKDAY}s?(?:{_THROUGH}{WEEKDAY}s?)?)"
_DAYS = lazy_re.compile(
    rf"""(?ix) (?: (?:every|each) (?:\ (?P<count>other|[1-9]\d?|{NUMBER})(?=\ (?!{MONTH}\b)))?
                   (?:\ (?P<unit>hour|day|week|fortnight|month|quarter|year)s?\b)?
                 | (?P<adverb>hourly|daily|weekly|fortnightly|monthly|quarterly|yearly)(?=$|[,:]|\ (?:to|at|on)\ )
                 | on(?=\ (?:\w+days|weekends)\b|\ the\ (?:\w+\ ){{1,2}}of\ (?:each|every)\ month) )
    (?: (?:\ on)?(?:\ the)?\ (?:
          (?P<nth>first|second|third|fourth|last|[1-4]{_TH})
          (?:\ (?P<nth_day>day|{WEEKDAY})(?(unit)|(?(adverb)|(?=\ of)))|(?<=first)(?=\ of\ \w+\ month))
        | (?P<day>\d\d?){_TH}?\ (?:of\ )?(?P<month>{MONTH}) | (?P<month_first>{MONTH})\ (?P<day_last>\d\d?){_TH}?
        | (?P<ordinal>\d\d?){_TH}
        | (?P<weekdays>{_SOME_DAYS}(?:(?:,\ ?|,?\ and\ |\ ?[&/]\ ?){_SOME_DAYS}){{0,6}})
      ) (?P<of_month>\ of\ (?:the|each|every)\ month)? )? (?![\w'\u2019-])"""
)
_UNITS = {
    # How the word begins, and the period in an RRULE's terms.
    "h": ("HOURLY", 1), "d": ("DAILY", 1), "w": ("WEEKLY", 1), "f": ("WEEKLY", 2),
    "m": ("MONTHLY", 1), "q": ("MONTHLY", 3), "y": ("YEARLY", 1),
}  # fmt: skip
_PLACES = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}
_PART_OF_THE_DAY = lazy_re.compile(r"(?i) (?:morning|afternoon|evening|night)")
_LIMIT = lazy_re.compile(r"(?i)\b(?:until|till|starting|except|for the next|(?P<length>for)(?= \w+ \w+s\W*$)) ")
_DAILY = ("every", "each", "every day", "each day", "daily")
_STAND_IN = "tomorrow"
_A_PLAIN_NOON = datetime(2001, 1, 1, 12, tzinfo=UTC)
"""Seen from here, no hour of tomorrow is nearer than another, and no clock changes."""
_USUAL_TIME = time(9)
_DAYS_IN_EVERY_MONTH = 28
_WORKING_DAYS = [0, 1, 2, 3, 4]
_WEEKEND = [5, 6]


@dataclass(frozen=True)
class Schedule:
    """When something repeats."""

    words: str
    """How it was read, such as "every Monday at 09:00"."""
    rule: str
    """An RRULE of RFC 5545, in clock times with no zone, so that it keeps its hour when the clocks change."""
    zone: str = ""
    """The zone that the writer named, if any. Otherwise the configured one holds."""

    @property
    def is_hourly(self) -> bool:
        return "FREQ=HOURLY" in self.rule

    def next_after(self, moment: datetime, configured: tzinfo) -> datetime:
        """Returns its next time. One that the clocks skip comes an hour later. One that they repeat comes once."""
        from dateutil.rrule import rrulestr

        zone = zone_named(self.zone, configured) if self.zone else configured
        clock_times = rrulestr(self.rule).xafter(moment.astimezone(zone).replace(tzinfo=None))
        moments = (each.replace(tzinfo=zone).astimezone(UTC) for each in clock_times)
        return next(each for each in moments if each > moment)


def split_schedule(words: str, now: datetime, *, is_task: bool = False) -> tuple[Schedule, str]:
    """Returns the schedule that the words begin with, or else end with, and the text."""
    words = without_opening(words)
    searched = without_quotations(words)
    repetition = repetition_in(searched)
    days = _DAYS.match(searched, repetition.start() if repetition else 0)
    if not days or (days.lastgroup in (None, "count") and not _PART_OF_THE_DAY.match(words, days.end())):
        if repetition:
            raise UnclearTime(f'I cannot repeat something "{repetition[0]}"')
        raise NoTime("I found no time that repeats at the start of that")
    try:
        rest = f"{words[: days.start()]}{_STAND_IN}{words[days.end() :]}"
        phrase, text = find_time(rest, is_task=is_task)
        if phrase.parts.keys() - TIME_KINDS != {"near"} or not phrase.start <= days.start() < phrase.end:
            raise UnclearTime(f'"{days[0]}" and "{phrase.words}" are two times: give only one')
        at = _time_of_day(phrase, is_daily=days[0].lower() in _DAILY)
    except NoTime:
        raise UnclearTime(f'Put "{days[0]}" at the start, with its time of day') from None
    except UnclearTime as error:
        raise UnclearTime(str(error).replace(_STAND_IN, days[0], 1)) from None
    _refuse_limits(without_quotations(text), is_task=is_task)
    zone = phrase.parts["zone"]["name"].strip() if "zone" in phrase.parts else ""
    return _schedule(days, at, zone, now), text


def _refuse_limits(text: str, *, is_task: bool) -> None:
    """Refuses "until June" and the like. In a task, "for 3 days" is most often what it looks for."""
    for limit in _LIMIT.finditer(text):
        if (when := phrase_at(text, limit.end())) and not (is_task and limit["length"]):
            raise UnclearTime(
                f'It would begin now and go on until you stop it, whatever "{limit[0]}{when.words}" says. '
                "If that belongs to the text, put the text in quotation marks"
            )


def _time_of_day(phrase: Phrase, *, is_daily: bool) -> time | None:
    """Midnight and the small hours may belong to either of two days, which is all one to what comes every day."""
    parts = {kind: part for kind, part in phrase.parts.items() if kind != "zone"}
    if len(parts) == 1:
        return None
    if is_daily and "clock" in parts and (parts["clock"]["named"] or "").lower() == "midnight":
        return time()
    moment = moment_of(replace(phrase, parts=parts), _A_PLAIN_NOON)
    if not is_daily and moment.date() != _A_PLAIN_NOON.date() + timedelta(days=1):
        raise UnclearTime(f'"{phrase.words}" is on the day after: give that day, and a time such as {moment:%H:%M}')
    return moment.time()


def _schedule(days: re.Match[str], at: time | None, zone_name: str, now: datetime) -> Schedule:
    from dateutil import rrule

    zone = zone_named(zone_name, now.tzinfo) if zone_name else now.tzinfo
    clock_now = now.astimezone(zone).replace(tzinfo=None, second=0)
    period, which_days, days_in_words = _which_days(days)
    unit = (days["unit"] or days["adverb"] or period).lower()
    frequency, interval = _UNITS[unit[0]]
    count = (days["count"] or "1").lower()
    interval *= 2 if count == "other" else NUMBERS.get(count) or int(count)
    is_hourly = frequency == "HOURLY"
    # "Every 2 Mondays" may be meant in several ways, and so may "every month on Friday".
    is_count_of_days = days["count"] and count != "other" and not days["unit"]
    if (which_days and frequency != _UNITS[period[0]][0]) or is_count_of_days or (is_hourly and at):
        raise UnclearTime(f'I cannot tell just when "{days[0]}" is')
    start = clock_now if is_hourly else datetime.combine(clock_now, _USUAL_TIME if at is None else at)
    if not which_days and frequency in ("MONTHLY", "YEARLY"):
        which_days = _day_of_the_month(start.day) | ({"bymonth": start.month} if frequency == "YEARLY" else {})
    rule = rrule.rrule(getattr(rrule, frequency), dtstart=start, **which_days)
    # Named days begin with the next of them. A mere length of time counts from today.
    if days_in_words:
        start = rule.after(clock_now) or start
    elif frequency != "DAILY" or interval > 1:
        start = rule.replace(interval=interval).after(start) or start
    noun = {"DAILY": "day"}.get(frequency, frequency.lower().removesuffix("ly"))
    words = f"every {noun if interval == 1 else phrases.count(interval, noun)} {days_in_words}".strip()
    words = words.replace("every week on", "every")
    if not is_hourly:
        words += f" at {start:%H:%M} {zone if zone_name else ''}"
    return Schedule(words.strip(), str(rule.replace(dtstart=start, interval=interval)), zone_name)


def _which_days(days: re.Match[str]) -> tuple[str, dict[str, Any], str]:
    """Returns the period that the named days imply, the arguments of `rrule` that pick them, and words for them."""
    if days["weekdays"] and not days["of_month"]:
        named = re.findall(_SOME_DAYS, days["weekdays"].lower())
        numbers = sorted({number for words in named for number in _weekdays_in(words)})
        names = "Monday to Friday" if numbers == _WORKING_DAYS else phrases.listing(map(_weekday_name, numbers))
        return "week", {"byweekday": numbers}, f"on {names}"
    if days["nth"]:
        place = list(_PLACES)[int(days["nth"][0]) - 1] if days["nth"][0].isdecimal() else days["nth"].lower()
        if (days["nth_day"] or "day").lower() == "day":
            return "month", {"bymonthday": _PLACES[place]}, f"on its {place} day"
        number = WEEKDAYS.index(days["nth_day"].lower()[:3])
        return "month", {"byweekday": number, "bysetpos": _PLACES[place]}, f"on the {place} {_weekday_name(number)}"
    if days["weekdays"]:
        raise UnclearTime(f'I cannot tell just when "{days[0]}" is')
    day = days["ordinal"] or days["day"] or days["day_last"]
    if not day:
        return "day", {}, ""
    month = (days["month"] or days["month_first"] or "").lower()
    try:
        example = datetime(2000, MONTHS.index(month[:3]) + 1 if month else 1, int(day), tzinfo=UTC)
    except ValueError:
        raise UnclearTime(f'There is no such day as "{days[0]}"') from None
    if month:
        return "year", _day_of_the_month(example.day) | {"bymonth": example.month}, f"on {phrases.day(example)}"
    return "month", _day_of_the_month(example.day), f"on day {example.day}"


def _weekdays_in(words: str) -> list[int]:
    """Returns the days of one match of `_SOME_DAYS`, from 0 for Monday. A range may run over the end of the week."""
    ends = [WEEKDAYS.index(name[:3]) for name in re.findall(WEEKDAY, words)]
    if not ends:
        return _WEEKEND if words.startswith("weekend") else _WORKING_DAYS
    length = (ends[-1] - ends[0]) % len(WEEKDAYS) + 1
    return [(ends[0] + step) % len(WEEKDAYS) for step in range(length)]


def _day_of_the_month(day: int) -> dict[str, Any]:
    """Picks that day, or the last one of a month that is too short for it."""
    return {"bymonthday": range(min(day, _DAYS_IN_EVERY_MONTH), day + 1), "bysetpos": -1}


def _weekday_name(number: int) -> str:
    return f"{_A_PLAIN_NOON + timedelta(days=number):%A}"  # That day was a Monday.
