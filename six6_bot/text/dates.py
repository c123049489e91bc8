"""Reads dates and times as people type them in English, such as "on Friday", "3 March at 9" or "in two weeks".

Every function takes the time at which the words were written, in the writer's zone. A day with no time of day means its
start. dateutil reads the calendar dates and does the arithmetic, and is imported only when there is a date to read.
"""

import re
from contextlib import suppress
from datetime import datetime, time, timedelta
from functools import cache

EXAMPLES = "tomorrow, on friday, 3 March at 14:00, 2026-03-31 or in 2 weeks"

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_FRIDAY = _WEEKDAYS.index("fri")
_SATURDAY = _WEEKDAYS.index("sat")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_UNITS = {"mo": "months", "y": "years", "w": "weeks", "d": "days", "h": "hours", "m": "minutes"}
_HOUR_OF = {"midnight": 0, "morning": 9, "noon": 12, "afternoon": 14, "evening": 18, "night": 20, "tonight": 20}
_DAYS_AHEAD = {"today": 0, "tonight": 0, "tomorrow": 1, "day after tomorrow": 2}
_FIRST_MORNING_HOUR = 7
"""A bare "at 3" is in the afternoon."""
_HALF_A_YEAR = timedelta(days=183)

# The patterns are verbose, so a space that counts is escaped.
_WEEKDAY = r"(?:mon|fri|sun)(?:day)?|tue(?:s|sday)?|wed(?:nesday)?|thu(?:rs?|rsday)?|sat(?:urday)?"
_MONTH = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?
    |oct(?:ober)?|(?:nov|dec)(?:ember)?)\b"""
_DAY_OF_MONTH = r"\d\d?(?:st|nd|rd|th)?\b"
_CALENDAR = rf"""\d{{4}}[-/]\d\d?[-/]\d\d?
    |(?:{_DAY_OF_MONTH}\ (?:of\ )?{_MONTH}|{_MONTH}\ (?:the\ )?{_DAY_OF_MONTH}(?!:))(?:,?\ 20\d\d)?"""
_DAY = rf"""(?:(?:{_WEEKDAY}),?\ )?(?:the\ )?(?P<calendar>{_CALENDAR})
    |(?:the\ )?(?P<near>day\ after\ tomorrow|today|tonight|tomorrow)
    |(?:next\ |this\ (?:coming\ )?)?(?P<weekday>{_WEEKDAY}|weekend)(?P<of_next_week>\ next\ week)?
    |next\ (?P<next>week|month|year)
    |(?:the\ )?end\ of\ (?:the\ |this\ )?(?P<end_of>week|month|year)
    |the\ (?P<ordinal>\d\d?)(?:st|nd|rd|th)(?!\ (?!at\b|to\b|about\b|that\b)\w)"""
_TIME = r"""(?:at\ )?(?:\d\d?(?:[:.]\d\d)?\ ?[ap]m|\d\d?:\d\d|noon|midnight)|at\ \d\d?
    |(?:in\ the\ |this\ )?(?:morning|afternoon|evening|night)"""
_SPAN = rf"""(?P<count>\d{{1,4}}\ ?|(?:an?|{"|".join(_NUMBERS)})\ )
    (?P<unit>(?:month|year|week|day|hour|hr|minute|min)s?|[wdhm])(?:\ from\ now)?"""
_WHEN = rf"""(?:(?P<word>on|by|before|until|till|due(?:\ on|\ by)?|in|for|at(?=\ the\ end))\ )?
    (?:(?:(?P<time_first>{_TIME})\ (?:on\ )?)?(?:{_DAY})(?:,?\ (?P<time_last>{_TIME}))?
    |{_SPAN}|(?P<time_only>{_TIME}))"""
_DEADLINE_WORDS = ("by", "before", "until", "till", "due")
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
_PAST = re.compile(
    r"(?i)\b(?:was|were|had|did|went|got|took|saw|met|came|made|broke|began|ran|fell|lost|found|sent|paid|bought|sold"
    r"|wrote|spoke|left|gave|won|ate|slept|forgot|built|ago|last|every|each|\w{2,}[^e\W]ed)\b"
)
_FUTURE = re.compile(r"(?i)\b(?:will|must|should|need|needs|going|due|promised?|planned|scheduled|booked)\b|'ll\b")
_INTENT = re.compile(r"(?i)\b(?:will|must|should|needs?|going|due|promised?|said|told|still|forgot|about)\b|'ll\b")
_PUT_OFF = re.compile(r"(?i)\b(?:moved|postponed|rescheduled|put off|pushed(?: back)?) (?:to|until) $")


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(rf"(?<![\w/:.-]){_WHEN}(?![\w/'\u2019]|[:-]\d)", re.VERBOSE | re.IGNORECASE)


def moment(text: str, now: datetime) -> datetime | None:
    """Returns the time that the whole text names, if it names one. Raises ValueError if that is past, or impossible."""
    match = _pattern().fullmatch(text.strip(" ."))
    return _in_future(match, now) if match else None


def split_off_time(text: str, now: datetime) -> tuple[datetime, str]:
    """Returns the time that a text begins with, or else ends with, and the rest. Raises ValueError if it has none."""
    if first := _pattern().match(text):
        return _in_future(first, now), text[first.end() :].strip(" ,:-")
    for match in _pattern().finditer(text):
        if not text[match.end() :].strip(" .!"):
            return _in_future(match, now), text[: match.start()].strip(" ,:-")
    raise ValueError("I found no time in that")


def coming_date(text: str, now: datetime, *, only_calendar_dates: bool = False) -> tuple[datetime, str] | None:
    """Returns the first time to come that a note speaks of, and its sentence. Most name none, or one that is past."""
    for sentence in _SENTENCE_END.split(text):
        for match in _pattern().finditer(sentence):
            if not match["calendar"] and (only_calendar_dates or not _looks_ahead(match, sentence)):
                continue
            with suppress(ValueError):
                at = _in_future(match, now)
                # With no year, "on 2 March" in a note of 4 March is the day that has just been.
                if re.search(r"\d{4}", match[0]) or at - now < _HALF_A_YEAR:
                    return at, sentence.strip()
    return None


def looks_back(text: str) -> bool:
    """Says whether a text tells of something that has happened, such as "Photos sent", and of nothing to come."""
    return bool(_PAST.search(text)) and not _INTENT.search(text)


def _looks_ahead(match: re.Match[str], sentence: str) -> bool:
    """Says whether words such as "on Friday" mean the coming one, and not the last one or any Friday."""
    if _PUT_OFF.search(sentence[: match.start()]):
        return True
    word = (match["word"] or "").lower()
    if match["time_only"] or (match["count"] and word != "in"):
        return False
    if word.startswith(_DEADLINE_WORDS) and not re.search(r"(?i)\b(?:every|each)\b", sentence):
        return True
    is_bare_day = bool(match["weekday"] or match["ordinal"]) and not word and not re.match(r"(?i)next|this", match[0])
    is_promised = _FUTURE.search(sentence) is not None
    return is_promised if is_bare_day else is_promised or not _PAST.search(sentence)


def _in_future(match: re.Match[str], now: datetime) -> datetime:
    try:
        at = _resolve(match, now)
    except (ValueError, OverflowError):
        raise ValueError(f"There is no such time as {match[0]!r}") from None
    if at <= now:
        raise ValueError(f"{match[0]!r} is in the past")
    return at


def _resolve(match: re.Match[str], now: datetime) -> datetime:
    from dateutil.relativedelta import relativedelta

    if match["count"]:
        count = match["count"].strip().lower()
        number = int(count) if count.isdecimal() else _NUMBERS.index(count) + 1 if count in _NUMBERS else 1
        unit = next(name for start, name in _UNITS.items() if match["unit"].lower().startswith(start))
        return now + relativedelta(**{unit: number})  # type: ignore[arg-type]
    time_words = match["time_first"] or match["time_last"] or match["time_only"] or match["near"] or ""
    today = datetime.combine(now.date(), _time_of_day(time_words.lower()), now.tzinfo)
    return _on_named_day(match, today, has_passed=today <= now)


def _time_of_day(words: str) -> time:
    if clock := re.search(r"(\d\d?)(?:[:.](\d\d))? ?([ap]m)?", words):
        hour = int(clock[1])
        if clock[3] and hour <= len(_NUMBERS):
            hour = hour % 12 + (12 if clock[3] == "pm" else 0)
        elif not clock[1].startswith("0") and hour < _FIRST_MORNING_HOUR:
            hour += 12
        return time(hour, int(clock[2] or 0))
    return time(_HOUR_OF.get(words.rpartition(" ")[2], 0))


def _on_named_day(match: re.Match[str], today: datetime, *, has_passed: bool) -> datetime:
    """Moves a time of today to the next day that fits the words. `has_passed` says that today is too late."""
    from dateutil.parser import parse
    from dateutil.relativedelta import relativedelta

    earliest = today + timedelta(days=1 if has_passed else 0)
    next_monday = today + relativedelta(days=1, weekday=0)
    if words := match["calendar"]:
        named = parse(re.sub(r"(?i)\bthe ", "", words), default=today)
        return named + relativedelta(years=1) if named < earliest and not re.search(r"\d{4}", words) else named
    if match["near"]:
        return today + timedelta(days=_DAYS_AHEAD[match["near"].lower()])
    if words := (match["weekday"] or "").lower():
        weekday = _SATURDAY if words == "weekend" else _WEEKDAYS.index(words[:3])
        return (next_monday if match["of_next_week"] else earliest) + relativedelta(weekday=weekday)
    if match["ordinal"]:
        named = earliest + relativedelta(day=int(match["ordinal"]))
        return named if named >= earliest else earliest + relativedelta(months=1, day=int(match["ordinal"]))
    days = {
        "next week": next_monday,
        "next month": today + relativedelta(months=1, day=1),
        "next year": today + relativedelta(years=1, month=1, day=1),
        "end of week": earliest + relativedelta(weekday=_FRIDAY),
        "end of month": earliest + relativedelta(day=31),
        "end of year": earliest + relativedelta(month=12, day=31),
    }
    phrase = f"next {match['next']}" if match["next"] else f"end of {match['end_of']}"
    return days.get(phrase.lower(), earliest)
