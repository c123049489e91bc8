"""Orders what a search found. BM25 scores each term, and this adds what a log says beyond its words."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple, Self

from six6_bot.recall.passages import Kind
from six6_bot.text.terms import query_terms
from six6_bot.text.wording import key_terms

_NEARBY = {1: 0.5, 2: 0.3, -1: 0.3, -2: 0.15}
"""An answer follows the words that name its subject more often than it comes before them."""
_SAME_DAY = 0.3
_NAMED_SPEAKER = 1.5
_KINDS: dict[Kind, float] = {"fact": 1.5, "decision": 1.2, "outdated": 0.6, "thought": 0.5}
_TOLD_WITHIN_DAYS = 3
_MOST_TERMS = 40
_MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
           "november", "december")  # fmt: skip
_DAY = r"(\d\d?)(?:st|nd|rd|th)?\b"
_IN_WORDS = re.compile(rf"\b(?:(in|of|during) |{_DAY} (?:of )?)?({'|'.join(_MONTHS)})\b(?: {_DAY})?(?:,? ?(\d{{4}}))?")
_IN_DIGITS = re.compile(r"(?<!\d)(\d{4})[-/年](\d\d?)(?:[-/月](\d\d?))?(?!\d)")


class Place(NamedTuple):
    row: int
    file: str
    id: str
    kind: Kind
    date: str
    speaker: str


@dataclass(frozen=True)
class Query:
    terms: list[str]
    dates: list[tuple[str, int, int]]
    """Year, month and day, with "" or 0 for what was not given."""

    @classmethod
    def of(cls, text: str) -> Self:
        dates = [(year, int(month), int(day or 0)) for year, month, day in _IN_DIGITS.findall(text)]
        for lead, before, month, after, year in _IN_WORDS.findall(text.lower()):
            if lead or before or after or year:  # Alone, "may" and "march" are verbs.
                dates.append((year, _MONTHS.index(month) + 1, int(before or after or 0)))
        return cls(list(dict.fromkeys(query_terms(text)))[:_MOST_TERMS], dates[:4])

    @property
    def months(self) -> list[str]:
        """As SQL patterns."""
        return [f"{year or '____'}-{month:02}-__" for year, month, _ in self.dates]

    def nearness(self, date: str) -> float:
        """People write about a day on that day or soon after."""
        scores = [0.0]
        for year, month, day in self.dates:
            if date.startswith(year) and date[5:7] == f"{month:02}":
                scores.append(0.5 if not day else 1 if 0 <= int(date[8:]) - day <= _TOLD_WITHIN_DAYS else 0.25)
        return max(scores)


def rank(query: Query, hits: list[list[tuple[Place, float]]], others: list[Place]) -> list[Place]:
    """`hits` holds each term's matches. `others` matched no term, and may still be a reply, or be from a named day."""
    matched = {place.row: place for found in hits for place, _ in found}
    places = {place.row: place for place in others} | matched
    scores: dict[int, float] = defaultdict(float)
    days: dict[str, float] = defaultdict(float)
    for term, found in zip(query.terms, hits, strict=True):
        best_of_day: dict[str, float] = defaultdict(float)
        for row, score in _spread(term, found, places, matched).items():
            scores[row] += score
            best_of_day[_day(places[row])] = max(best_of_day[_day(places[row])], score)
        for day, score in best_of_day.items():
            days[day] += score
    top, named = max(scores.values(), default=1), set(query.terms)
    final: dict[int, float] = {}
    for row, place in places.items():
        nearness = query.nearness(place.date)
        if row in scores or nearness >= 0.5:
            score = scores.get(row, 0) + _SAME_DAY * days[_day(place)] + nearness * top
            speaker = _NAMED_SPEAKER if named & key_terms(place.speaker) else 1
            final[row] = score * speaker * _KINDS.get(place.kind, 1)
    return [places[row] for row in sorted(final, key=lambda row: (final[row], places[row].date, -row), reverse=True)]


def _day(place: Place) -> str:
    """Notes of one day belong together. Anything else stands alone."""
    return place.file if place.kind == "note" else str(place.row)


def _spread(
    term: str, found: list[tuple[Place, float]], places: dict[int, Place], matched: dict[int, Place]
) -> dict[int, float]:
    """A term counts for the notes around it. In a conversation that holds even for a turn that matches nothing."""
    scores = {place.row: score for place, score in found}
    for place, score in found:
        if place.kind != "note" or term in key_terms(place.speaker):
            continue
        for offset, share in _NEARBY.items():
            near = places.get(place.row + offset)
            if near and _day(near) == place.file and (near.row in matched or (near.speaker and place.speaker)):
                scores[near.row] = max(scores.get(near.row, 0), share * score)
    return scores
