"""Picks the dates to come out of a note. Nobody can be asked here, so an unclear time counts by its day alone."""

import re
from calendar import SUNDAY
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from six6_bot.text import lazy_re
from six6_bot.text.times import UnclearTime
from six6_bot.text.times.grammar import MONTH, TIME_KINDS, Phrase, phrases_in
from six6_bot.text.times.meaning import moment_of
from six6_bot.text.wording import key_terms

_HALF_A_YEAR = timedelta(days=183)
_NEARLY_A_YEAR = timedelta(days=351)
_LONGEST_WITH_NEIGHBOURS = 300
_DEADLINE_WORDS = ("by", "before", "until", "til", "due")
_SENTENCE_END = lazy_re.compile(r"(?<=[.!?;])(?<![ap]\.m\.)\s+(?!\d)|\n")
_CLAUSE_END = lazy_re.compile(r"(?i)[,:] | (?:and|but|so|which) ")
_LIST_GAP = lazy_re.compile(r",? (?:and |or )?")
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_AND = r"(?:,\ |,?\ and\ |\ ?[&\u2013-]\ ?)"
_DAYS_OF_ONE_MONTH = rf"""(?ix)(?<![\w:./#-])(?:(?P<days>{_DAY}(?:{_AND}{_DAY}){{1,30}})\ (?:of\ )?(?P<month>{MONTH})
    |(?P<month_first>{MONTH})\ (?P<days_last>{_DAY}(?:{_AND}{_DAY}){{1,30}})
    (?![:.]\d|\ ?[ap]m|\ {MONTH}\b))\b(?P<year>,?\ \d{{4}})?"""
_PAST = lazy_re.compile(
    r"(?i)\b(?:was|were|had|did|went|got|took|saw|met|came|made|broke|began|ran|fell|lost|found|sent|paid|bought|sold"
    r"|wrote|spoke|left|gave|won|ate|slept|forgot|built|ago|last|since|every|each|\w{2,}[^e\W]ed)\b"
)
_FUTURE = lazy_re.compile(
    r"(?i)\b(?:will|must|should|need|needs|going|due|promised?|planned|scheduled|booked|expires?|ends|is on)\b|'ll\b"
)
_PUT_OFF = lazy_re.compile(r"(?i)\b(?:moved|postponed|rescheduled|put off|pushed(?: back)?) (?:to |until )?$")
_POINTS_BACK = lazy_re.compile(r"(?i)\b(?:its?|this|that|these|those|they|them|their|he|him|his|she|her|there)\b")
_FEWEST_TERMS_OF_AN_EVENT = 2
_NOT_THE_COMING_ONE = lazy_re.compile(r"(?i)\b(?:last|since|every|each) $")


class ComingDate(NamedTuple):
    """A day that a note speaks of, with the sentences that belong to it."""

    at: datetime
    text: str


def coming_dates(
    text: str, now: datetime, *, only_calendar_dates: bool = False, is_a_diary: bool = False
) -> list[ComingDate]:
    """Returns each day to come that a note speaks of. Most notes name none, or one that is past.

    "It is due on Friday" does not say what is. So a sentence with no date goes with the next that has one, or else
    with the last, unless that gets long. A diary jumps from one matter to another, so there a dated sentence that
    stands alone is put first.
    """
    sentences = [sentence.strip() for sentence in _SENTENCE_END.split(text)]
    times = [list(_times_in(sentence, now, only_calendar_dates=only_calendar_dates)) for sentence in sentences]
    dated = [place for place, found in enumerate(times) if found]
    by_day: dict[date, ComingDate] = {}
    for previous, place in pairwise([-1, *dated]):
        end = len(sentences) if place == dated[-1] else place + 1
        before = " ".join(sentences[previous + 1 : place]).strip()
        own = " ".join(sentences[place:end]).strip()
        words = f"{before} {own}".strip()
        if is_a_diary and before and _stands_alone(sentences[place]):
            words = f"{own.rstrip('.;')}. Earlier in the note: {before.rstrip(';')}"
        if len(words) > _LONGEST_WITH_NEIGHBOURS:
            words = sentences[place]
        for at in times[place]:
            known = by_day.get(at.date(), ComingDate(at, words))
            joined = known.text if known.text.endswith(words) else f"{known.text} {words}"
            by_day[at.date()] = ComingDate(min(at, known.at), joined)
    return [by_day[day] for day in sorted(by_day)]


def last_day_in(text: str, now: datetime) -> date | None:
    """Returns the last day to come that a text speaks of. A week or a weekend lasts until its Sunday."""
    days = [found.at.date() for found in coming_dates(text, now)]
    for phrase in phrases_in(text):
        part = phrase.parts.get("period") or phrase.parts.get("weekday")
        if part and "week" in part["body"].lower() and not _NOT_THE_COMING_ONE.search(text[: phrase.start]):
            days.append(now.date() + timedelta(days=SUNDAY - now.weekday(), weeks=1 if part["next"] else 0))
    return max(days, default=None)


def _stands_alone(sentence: str) -> bool:
    """Says whether a sentence tells by itself what its date is for."""
    for phrase in phrases_in(sentence):
        sentence = sentence.replace(phrase.words, "")
    return not _POINTS_BACK.search(sentence) and len(key_terms(sentence)) >= _FEWEST_TERMS_OF_AN_EVENT


def _times_in(sentence: str, now: datetime, *, only_calendar_dates: bool) -> Iterator[datetime]:
    sentence = re.sub(_DAYS_OF_ONE_MONTH, _as_whole_dates, sentence)
    listed_up_to = None
    for phrase in phrases_in(sentence):
        goes_on_a_list = listed_up_to is not None and _LIST_GAP.fullmatch(sentence, listed_up_to, phrase.start)
        if _is_calendar_date(phrase):
            yield from (at for at in _readings(phrase, now) if _is_the_coming_one(phrase, sentence, at - now))
        elif not only_calendar_dates and (goes_on_a_list or _looks_ahead(phrase, sentence)):
            listed_up_to = phrase.end
            yield from _readings(phrase, now)


def _as_whole_dates(match: re.Match[str]) -> str:
    """Writes "3, 10 and 17 May" as three dates."""
    month = f"{match['month'] or match['month_first']}{match['year'] or ''}"
    return " and ".join(f"{day} {month}" for day in re.findall(r"\d+", match["days"] or match["days_last"]))


def _is_calendar_date(phrase: Phrase) -> bool:
    """A fraction, as in "by 1/3", is none."""
    part = phrase.parts.get("date")
    return part is not None and ("either" not in part.re.groupindex or bool(part["year"]) or phrase.lead == "on")


def _readings(phrase: Phrase, now: datetime) -> list[datetime]:
    """Reads the whole phrase, or else its day. If its parts disagree, reads each that names a day by itself."""
    day_parts = {kind: part for kind, part in phrase.parts.items() if kind not in TIME_KINDS}
    whole = _moments([phrase, replace(phrase, parts=day_parts)], now)
    if whole or not day_parts.keys().isdisjoint({"period", "month", "year", "offset"}):
        return whole[:1]
    if day_parts.keys() == {"weekday"} and day_parts["weekday"]["next"]:
        # Of the two days that "next Friday" can be, the earlier does less harm.
        return _moments(phrases_in(f"on {day_parts['weekday']['name']}"), now)
    kinds = [kind for kind in ("date", "ordinal", "near") if kind in day_parts]
    return _moments([replace(phrase, parts={kind: day_parts[kind]}) for kind in kinds], now)


def _moments(phrases: Iterable[Phrase], now: datetime) -> list[datetime]:
    """Returns the time of each phrase that names a clear one on a day to come."""
    moments = []
    for phrase in phrases:
        with suppress(UnclearTime):
            if phrase.names_a_day:
                moments.append(moment_of(phrase, now))
    return moments


def _is_the_coming_one(phrase: Phrase, sentence: str, wait: timedelta) -> bool:
    """Says whether a date with no year means the next such day. In "paid on 2 March" it means the last."""
    if phrase.parts["date"]["year"] or "period" in phrase.parts or wait < _HALF_A_YEAR:
        return True
    clause = _CLAUSE_END.split(sentence[: phrase.start])[-1]
    if wait > _NEARLY_A_YEAR:
        # That day has only just been, so "due on" is more likely overdue.
        return bool(re.search(r"(?i)\b(?:will|next|again|expires|renews)\b", clause)) or phrase.lead == "until"
    if phrase.lead.startswith((*_DEADLINE_WORDS, "for")) or _FUTURE.search(clause) or _PUT_OFF.search(clause):
        return True
    return not _PAST.search(clause if clause.strip() else sentence)


def _looks_ahead(phrase: Phrase, sentence: str) -> bool:
    """Says whether words such as "on Friday" mean the coming one, and not the last one or any Friday."""
    kinds = phrase.parts.keys() - TIME_KINDS
    if "date" in kinds or (kinds and kinds <= {"month", "year"}):
        return False
    if _PUT_OFF.search(sentence[: phrase.start]):
        return True
    if "span" in kinds and not phrase.lead.endswith("in") and not phrase.parts["span"]["from_now"]:
        return False
    if phrase.lead.startswith(_DEADLINE_WORDS) and not re.search(r"(?i)\b(?:every|each)\b", sentence):
        return True
    if _FUTURE.search(sentence):
        return True
    is_bare_day = kinds <= {"weekday", "ordinal"} and not re.match(r"(?i)on |for |next|this|tonight", phrase.words)
    return not is_bare_day and not _PAST.search(sentence)
