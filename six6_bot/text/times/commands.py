"""Reads the time in a command. It is read whole or refused: no word of it may be left over, or pass for the text."""

import re
from dataclasses import replace
from datetime import datetime

from six6_bot.text import lazy_re
from six6_bot.text.times import NoTime, UnclearTime
from six6_bot.text.times.grammar import MONTH, NUMBER, TIME_KINDS, UNIT, WEEKDAY, Phrase, phrase_at, phrases_in
from six6_bot.text.times.meaning import moment_of

EXAMPLES = "tomorrow, on friday, 3 March at 14:00, 2027-03-31 or in 2 weeks"

# These words are never read. They only show that a time goes on beyond what the grammar has understood.
_TIME_NOUN = rf"""(?:{UNIT}|{WEEKDAY}|{MONTH}|half|quarter|weekend|weekday|today|tomorrow|yesterday
    |morning|afternoon|evening|(?:to|mid)?night|noon|dawn|dusk|sunrise|sunset|breakfast|lunch|dinner
    |(?:lunch|dinner|tea|bed|some)?time
    |christmas|xmas|easter|thanksgiving|halloween|eve|year['\u2019]s|spring|summer|autumn|winter|q[1-4])"""
_FIGURE = rf"(?:\d[\w:.]{{0,100}}|{NUMBER})"
_MODIFIER = r"""(?:early|earlier|late|later|next|last|following|previous|mid|first|second|third|fourth|fifth|other
    |first\ thing|eod|eow|cob|[ap]\.?m|\d*ish|ago|latest|earliest|utc|gmt)"""
_LINK = r"(?:before|after|from|until|till|since|between|around|past|through|within|starting|or|and|but|then|except)"
_GOES_ON = lazy_re.compile(rf"""(?ix)
    (?:{_FIGURE}|{_TIME_NOUN}|{_MODIFIER}|{_LINK}|at|on|in|by|for|during|when|once|if|unless
    |(?:the|this|an?)\ (?:{_MODIFIER}|{_TIME_NOUN})|give\ or|plus|minus|not(?!\ to\b)|no\ later)(?![\w'\u2019])
    |[+\u2013/&-]\ ?\d""")
_LEADS_UP = lazy_re.compile(rf"""(?ix)
    (?<![\w-])(?:{_MODIFIER}|{_LINK}|to|of|than|not|every|each|the|\d+(?:st|nd|rd|th)|\d+\ ?[-\u2013]
    |(?:at|on|in|by|this|the(?=\ (?:morning|afternoon|evening|night))|{_LINK})\ (?:\w+\ ){{0,2}}?{_TIME_NOUN}
    |(?:early|late|next|last|mid)\ {_TIME_NOUN}|(?:at|by|half|{_LINK})\ (?:{_FIGURE}\ )?{_FIGURE}
    |(?:{_FIGURE}|an?|few|several|end\ of|start\ of)\ {UNIT}|same\ time|of\ business|(?:before|after)\ \w+
    |at\ {_FIGURE}\ (?:to|past)\ {_FIGURE})$""")
_REPEATS = lazy_re.compile(rf"""(?ix)\b(?:(?:every|each)\ (?:(?:other|single|few|first|last|{_FIGURE})\ )?{_TIME_NOUN}
        (?:\ {UNIT}|\ ?[-\u2013]\ ?{WEEKDAY})?
    |(?:once|twice|\w+\ times)\ (?:a|per)\ {UNIT}|every\ \d+(?:st|nd|rd|th|[hdwm])
    |on\ the\ (?:\w+\ ){{1,2}}of\ (?:each|every)\ month|every\ first\ of\ the\ month
    |(?:on\ )?(?:(?:mon|tues|wednes|thurs|fri|satur|sun|week)days|weekends)
    |(?<!the\ )(?:everyday|hourly|daily|nightly|(?:bi-?)?weekly|fortnightly|monthly|quarterly|yearly|annually))\b""")
_MOVES_THE_TIME = lazy_re.compile(rf"(?ix),\ \w+\ {UNIT}\ (?:earlier|early|later|in\ advance|beforehand)\W*$")
_AFTER_REPEAT = lazy_re.compile(
    r"(?ix)[ ,.!)]*(?:$|(?:after|thereafter|from|starting|until|for|to|about|please|thanks)\b)"
)
_OF_TIME = lazy_re.compile(rf"(?ix)\b(?:before|after|soon|of\ business|(?:{_TIME_NOUN}|{_MODIFIER})\)?$)\b")
_WHOLE_NUMBER = lazy_re.compile(rf"(?i)(?:\d+|{NUMBER})(?![\w-])")

_OPENING = lazy_re.compile(r"(?i)(?:(?:me|us|please)\b[ ,:]*)*")
_CLOSING = lazy_re.compile(r"(?i)[ ,.!?)]*(?:(?:please|pls|thanks|thank you|thx)[ ,.!?]*)*")
_BEFORE_TEXT = lazy_re.compile(
    r"(?i)[ ,.;:]*(?:please\b[ ,]*)?(?:[\u2013—-]{1,3} (?!\d))?(?:(?P<word>to|about|that|of)(?: |$))?"
)
_STRAY_WORD = lazy_re.compile(
    r"(?!not |remember )\S+ to (?!(?:the|an?|my|our|your|his|her|their|this|that|him|them|it)\b)[a-z]"
)
"""A single word between the time and "to call". It more likely belongs to the time than to the text."""
_QUOTED = lazy_re.compile(r'"[^"]*"|“[^“”]*”|`[^`]*`')
_CLAUSE = lazy_re.compile(r"(?i)\b(?:that(?= \w)|why|whether|how|which|who)\b")
_SECOND_TIME = lazy_re.compile(r"(?i)(?:\b(?:and|or|then)(?: then)? again|, (?:and|or|then)(?: then)?) $")
_ONLY_A_LINK = lazy_re.compile(r"(?i)(?:[ ,]+(?:and|or|then|again|also))*")
_AN_HOUR = lazy_re.compile(r"(?i)[ @](?:[01]?\d|2[0-3]|[a-z]+)$")
_SUBJECTS_LEADS = ("for", "until", "till", "til")
"""After these, a time belongs to the text and not to the reminder, as in "book a table for Friday"."""


def end_of(words: str, now: datetime, *, needs_until: bool = False) -> datetime:
    """Returns when something ends, given only words such as "3d" or "until monday".

    `needs_until` is for what might as well begin at that time, as in "pause tomorrow".
    """
    words = " ".join(words.split()).strip(" .!")
    until = re.match(r"(?i)(?:up )?(?:until|till?|to) ", words)
    phrase = phrase_at(words, until.end() if until else 0)
    if until and (phrase is None or phrase.end < len(words)):
        phrase = phrase_at(words) or phrase
    if phrase is None:
        raise NoTime(f'"{words}" is not a length of time or a date that I can read')
    if phrase.end < len(words):
        raise _left_over(phrase, words[phrase.end :])
    is_length = phrase.parts.keys() == {"span"} and phrase.lead in ("", "for")
    if not until and not is_length and (needs_until or phrase.lead == "for"):
        raise UnclearTime(f'"{words}" does not say when it ends: write "until" before the time')
    return moment_of(phrase, now)


def split_reminder(words: str, now: datetime) -> tuple[datetime, str]:
    """Returns the time that the words begin with, or else end with, and the text."""
    phrase, text = find_time(without_opening(words))
    return moment_of(phrase, now), text


def find_time(words: str, *, is_task: bool = False) -> tuple[Phrase, str]:
    """Returns the phrase of time and the text. A task follows its time with no "to", so a "to" in it says nothing."""
    searched = without_quotations(words)
    if repetition := repetition_in(searched):
        raise UnclearTime(
            f'I cannot tell what "{repetition[0]}" adds to the time. If those words belong to the text, '
            "put it in quotation marks"
        )
    if first := phrase_at(searched):
        if first.lead in _SUBJECTS_LEADS[1:]:
            raise UnclearTime(f'A reminder comes once, so it cannot go on "{first.words}"')
        return _split_after(first, words, searched, is_task=is_task)
    found = list(phrases_in(searched))
    if not found or not _CLOSING.fullmatch(searched, found[-1].end) or found[-1].lead in _SUBJECTS_LEADS:
        raise NoTime("I found no time that I can read at the start or the end of that")
    return _split_before(found[-1], found[:-1], words)


def without_quotations(words: str) -> str:
    """Returns a copy of the same length to search in, since a quotation is all text."""
    return _QUOTED.sub(lambda quotation: '"' * len(quotation[0]), words)


def without_opening(words: str) -> str:
    """Returns a request without the "me" or "please" that it begins with."""
    return words[_skip(_OPENING, words) :]


def text_of(words: str) -> str:
    """Returns a reminder's text without the "to" or "about" that it begins with."""
    return words[_skip(_BEFORE_TEXT, words) :].strip()


def _split_after(phrase: Phrase, words: str, searched: str, *, is_task: bool) -> tuple[Phrase, str]:
    """Reads "on Friday to call the bank"."""
    start = _skip(_BEFORE_TEXT, searched, phrase.end)
    joint = searched[phrase.end : start].lower()
    text = searched[start:]
    inner = list(phrases_in(text))
    starts_with_time = bool(inner) and inner[0].start == 0
    if re.search(r"\b(?:to|about|that|of)\b|:", joint):
        # In "Monday to Friday to stretch" and "ten to five to leave", the first "to" is the time's.
        range_end = inner[0].end if starts_with_time else _skip(_WHOLE_NUMBER, text)
        is_left_over = bool(range_end) and (joint.strip() == "to" or text[range_end:].startswith((" to ", ", to ")))
    else:
        is_left_over = starts_with_time or bool(_GOES_ON.match(text.lstrip("(")))
        if not is_task:
            is_left_over = is_left_over or bool(_STRAY_WORD.match(text)) or _goes_on_before_to(text)
    if is_left_over or _MOVES_THE_TIME.search(text):
        raise _left_over(phrase, words[phrase.end :])
    for other in inner:
        if _SECOND_TIME.search(text, 0, other.start):
            raise UnclearTime(f'"{phrase.words}" and "{other.words}" are two times: set one reminder for each')
    if not re.search(r"about|that|of", joint):
        # A bare time in a task says what to look for, as in "list what came after 5pm".
        phrase = _completed(phrase, [other for other in inner if other.lead or not is_task], text)
    return phrase, "" if _CLOSING.fullmatch(text) else words[start:].strip()


def _goes_on_before_to(text: str) -> bool:
    """Says whether the few words before "to" speak of time, as "right after work" does."""
    before_to = re.match(r"((?:\S+ ){0,5}?\S+?),? to ", text)
    return bool(before_to and _OF_TIME.search(before_to[1]))


def _split_before(phrase: Phrase, earlier: list[Phrase], words: str) -> tuple[Phrase, str]:
    """Reads "to call the bank on Friday"."""
    text = words[: phrase.start].rstrip(" ,:(\u2013—")
    if tail := _LEADS_UP.search(text):
        raise _left_over(phrase, tail[0])
    for other in earlier:
        if _ONLY_A_LINK.fullmatch(text, min(other.end, len(text))) or "offset" in other.parts:
            raise _left_over(phrase, other.words)
    return _completed(phrase, earlier, text), text_of(text.rstrip(" -"))


def _completed(phrase: Phrase, others: list[Phrase], text: str) -> Phrase:
    """Adds the time of day in "tomorrow to call Jo at 5pm". Refuses where the text may hold the rest of the day."""
    for other in others:
        if _belongs_to_text(other, text):
            continue
        if not other.names_a_day and _leaves_room_for(other, phrase):
            phrase = replace(phrase, parts=phrase.parts | other.parts, words=f"{phrase.words} {other.words}")
        elif other.names_a_day and _may_narrow(other, phrase):
            raise UnclearTime(
                f'I cannot tell whether "{other.words}" is part of the time: put it beside "{phrase.words}", '
                "or put the text in quotation marks"
            )
    return phrase


def _belongs_to_text(phrase: Phrase, text: str) -> bool:
    """Says whether a time inside the text is plainly about the text's subject, or is only a number."""
    before = text[: phrase.start]
    ends_a_clause = re.match(r"[ ,.!]*(?:$|about |to )", text[phrase.end :]) is not None
    if phrase.lead not in ("", "at", "@", "around", "on", "in") or _CLAUSE.search(before):
        return True
    if phrase.is_bare_number and not (ends_a_clause and _AN_HOUR.search(phrase.words)):
        return True
    if phrase.lead:
        return re.search(r"(?i)\bfor (?:the|an?|my|our) \w+ $", before) is not None
    has_article = re.search(r"(?i)\b(?:the|an?|my|our) $", before) is not None
    return has_article or (not ends_a_clause and phrase.parts.keys() <= {"weekday", "clock"})


def _leaves_room_for(time_of_day: Phrase, phrase: Phrase) -> bool:
    span = phrase.parts.get("span")
    counts_hours = span is not None and re.search(r"(?i)(?<![a-z])(?:h|m(?!o)|s)", span["lengths"]) is not None
    return not counts_hours and "clock" not in phrase.parts and phrase.parts.keys().isdisjoint(time_of_day.parts)


def _may_narrow(day: Phrase, phrase: Phrase) -> bool:
    """Says whether the day would make the phrase exact, as "on Friday" would "at 9" or "next week"."""
    kinds = phrase.parts.keys() - TIME_KINDS
    if not phrase.names_a_day:
        return True
    is_a_stretch = bool(kinds) and kinds <= {"period", "month", "year"}
    return is_a_stretch and not day.parts.keys().isdisjoint({"weekday", "ordinal"})


def repetition_in(searched: str) -> re.Match[str] | None:
    """Finds "every week" and the like, unless it is the text's own, as in "send the weekly report"."""
    for repeat in _REPEATS.finditer(searched):
        before = searched[: repeat.start()]
        first = phrase_at(searched)
        stands_with_time = not before or bool(
            first and re.fullmatch(r"(?i)[ ,(]*(?:(?:and|then|of|repeat\w*) )*", before[first.end :])
        )
        # One word, such as "nightly", is often a name, so nothing but a time may follow it.
        ending = _AFTER_REPEAT.match if " " in repeat[0] else _CLOSING.fullmatch
        stands_last = ending(searched, repeat.end()) or phrase_at(searched, repeat.end() + 1)
        if stands_with_time or (stands_last and not _CLAUSE.search(before)):
            return repeat
    return None


def _left_over(phrase: Phrase, rest: str) -> UnclearTime:
    unread = re.split(r"(?<=\w) to ", rest.strip(" ,"), maxsplit=1)[0].split()[:6]
    return UnclearTime(f'I read "{phrase.words}", but cannot tell what "{" ".join(unread)}" adds to that time')


def _skip(pattern: re.Pattern[str], text: str, start: int = 0) -> int:
    """Returns the place after what the pattern matches at `start`."""
    match = pattern.match(text, start)
    return match.end() if match else start
