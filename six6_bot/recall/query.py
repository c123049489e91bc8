"""Reads the text of a search into its terms and the dates that it names."""

from typing import NamedTuple, Self

from six6_bot.text import lazy_re
from six6_bot.text.terms import query_terms

_MOST_TERMS = 40
_MOST_DATES = 4

# How well a passage's date fits a date in the query.
_FIT_OF_NAMED_DAY = 1.0
FIT_OF_NAMED_MONTH = 0.5
_FIT_OF_OTHER_DAY_IN_MONTH = 0.25
_DAYS_WRITTEN_LATE = 3
"""People write about a day on that day, or up to so many days after it."""

_MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
           "november", "december")  # fmt: skip
_DAY = r"(\d\d?)(?:st|nd|rd|th)?\b"
# Its groups: a preposition, a day before the month, the month, a day after it, and the year.
_DATE_IN_WORDS = lazy_re.compile(
    rf"\b(?:(in|of|during) |{_DAY} (?:of )?)?({'|'.join(_MONTHS)})\b(?: {_DAY})?(?:,? ?(\d{{4}}))?"
)
_DATE_IN_DIGITS = lazy_re.compile(r"(?<!\d)(\d{4})[-/年](\d\d?)(?:[-/月](\d\d?))?(?!\d)")
_PRESENT = lazy_re.compile(
    r"(?i)\b(?:now|nowadays|currently|current|latest|newest|recent|recently|lately|today|still|these days|at present)\b"
)


class PartialDate(NamedTuple):
    """A date in a query. The year is "" and the day is 0 if they were not given."""

    year: str
    month: int
    day: int

    @property
    def month_pattern(self) -> str:
        """The pattern for SQL's LIKE that matches every day of the month."""
        return f"{self.year or '____'}-{self.month:02}-__"

    def fit(self, date: str) -> float:
        """Returns how well a date, as YYYY-MM-DD, fits this one: from 0 for another month to 1 for the day."""
        month_digits = date[5:7]
        if not date.startswith(self.year) or month_digits != f"{self.month:02}":
            return 0.0
        if not self.day:
            return FIT_OF_NAMED_MONTH
        day_digits = date[8:]
        days_later = int(day_digits) - self.day
        if 0 <= days_later <= _DAYS_WRITTEN_LATE:
            return _FIT_OF_NAMED_DAY
        return _FIT_OF_OTHER_DAY_IN_MONTH


class SearchQuery(NamedTuple):
    """What a search looks for."""

    terms: list[str]
    dates: list[PartialDate]
    is_about_present: bool
    """Whether it has a word such as "now" or "latest", and names no date."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Returns the query with the text's first distinct terms, and its first dates."""
        terms = list(dict.fromkeys(query_terms(text)))
        dates = _dates_in(text)[:_MOST_DATES]
        return cls(terms[:_MOST_TERMS], dates, is_about_present=bool(_PRESENT.search(text)) and not dates)

    def date_fit(self, date: str) -> float:
        """Returns how well a date fits the best of the query's dates, from 0 to 1."""
        return max((named.fit(date) for named in self.dates), default=0.0)


def _dates_in(text: str) -> list[PartialDate]:
    dates = [PartialDate(year, int(month), int(day or 0)) for year, month, day in _DATE_IN_DIGITS.findall(text)]
    for preposition, day_before, month_name, day_after, year in _DATE_IN_WORDS.findall(text.lower()):
        day = day_before or day_after
        if preposition or day or year:  # Alone, "may" and "march" are verbs.
            dates.append(PartialDate(year, _MONTHS.index(month_name) + 1, int(day or 0)))
    return dates
