"""Finds phrases of time. A phrase is a run of parts in any order, with at most one part of each kind."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from six6_bot.text import lazy_re

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
NUMBERS = {
    "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
    "eleven": 11, "twelve": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "sixty": 60, "ninety": 90,
}  # fmt: skip

# The patterns are verbose, so a space that counts is escaped.
NUMBER = "|".join(NUMBERS)
WEEKDAY = r"(?:(?:mon|fri|sun)(?:day)?|tue(?:s|sday)?|wed(?:s|nesday)?|thu(?:rs?|rsday)?|sat(?:urday)?)"
MONTH = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?
    |oct(?:ober)?|(?:nov|dec)(?:ember)?)"""
UNIT = r"(?:(?:working|business|work)\ ?day|year|yr|month|fortnight|week|wk|day|hour|hr|minute|min|second|sec)s?"
LENGTH = rf"""(?P<count>\d{{1,9}}(?:\.\d+)?|(?:half\ an?|(?:a\ )?couple(?:\ of)?|an?|{NUMBER})(?=\ ))
    (?P<half_before>\ and\ a\ half)?\ ?(?P<unit>{UNIT}|mos?|[ywdhms])(?![a-z])(?P<half_after>\ and\ a\ half)?"""
_PLAIN_LENGTH = re.sub(r"\?P<\w+>", "?:", LENGTH)
_LENGTHS = rf"{_PLAIN_LENGTH}(?:,?\ ?(?:and\ )?{_PLAIN_LENGTH}){{0,5}}"
_TH = r"(?:st|nd|rd|th)"
_ROUGHLY = r"(?:(?:about|around|roughly|exactly)\ |~)?"
_DEADLINE = "by|before|until|till|til|due|due on|due by|for"
_ON_A_DAY = f"on|{_DEADLINE}"

_PARTS = (
    # The kind, the words that may lead up to it, and its pattern. The first that fits is taken.
    ("offset", f"in|on|{_DEADLINE}", rf"""(?:(?P<lengths>{_LENGTHS})|(?:the\ )?(?P<one>day|week))
        \ (?:(?P<back>before|ahead\ of|prior\ to)|after|from(?!\ now))"""),
    ("date", _ON_A_DAY, r"(?P<year>\d{4,5})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:T(?=\d\d:))?"),
    ("date", _ON_A_DAY, r"(?P<either>\d\d?)(?:/|[.-](?=\d\d?[.-]\d{4}))(?P<other>\d\d?)(?:[/.-](?P<year>\d{4}|\d\d))?"),
    ("date", _ON_A_DAY, rf"""(?:the\ )?(?P<day>\d\d?){_TH}?(?:\.?\ |\ of\ |-)?(?P<month>{MONTH})
        (?:\.?,?[ -](?P<year>\d{{4,5}}))?"""),
    ("date", _ON_A_DAY, rf"""(?P<month>{MONTH})\.?\ ?(?:the\ )?(?P<day>\d\d?){_TH}?(?!\ [ap]\.?m\b)
        (?:,?\ (?P<year>\d{{4,5}}))?"""),
    ("span", "in|for|after|within|due in", rf"""{_ROUGHLY}(?P<lengths>{_LENGTHS})
        (?P<from_now>\ from\ now|\ later|(?:['\u2019]s?)?\ time)?"""),
    ("near", _DEADLINE, r"today|tomorrow|tomm?orr?ow|tmrw?"),
    ("edge", f"at|on|{_DEADLINE}", r"(?:the\ )?(?:(?P<end>end|last\ day)|start|beginning|first\ day)(?=\ of\ )"),
    ("period", f"of|{_DEADLINE}", r"(?:(?P<next>next)\ |this\ |(?<=of\ )(?:the\ )?)(?P<unit>week|month|year)"),
    ("weekday", f"at|over|{_ON_A_DAY}", rf"""
        (?:(?:this\ |the\ )?coming\ |(?P<next>next)\ |(?P<this>this)\ |the\ (?=weekend))?
        (?P<name>weekend|{WEEKDAY})(?:\.(?=\ \d))?"""),
    ("ordinal", _ON_A_DAY, rf"(?:the\ )?(?P<day>\d\d?){_TH}"),
    ("month", f"in|of|{_DEADLINE}", rf"(?P<month>{MONTH})(?:\ (?P<year>\d{{4}}))?"),
    ("year", "in|of|until|till", r"(?<=[a-z]\ )[2-9]\d{3}"),
    ("clock", f"at|@|around|{_DEADLINE}", rf"""{_ROUGHLY}(?:(?:12\ )?(?P<named>noon|midday|midnight)
        |(?:(?:a\ )?(?P<fraction>half\ past|quarter\ past|quarter\ to)\ )?(?P<hour>\d\d?|{NUMBER})
        (?:(?P<mark>[:.])(?P<minute>\d\d)(?::\d\d)?)?(?P<oclock>\ o['\u2019]?clock)?
        (?:\ ?(?P<half>[ap])(?:m|\.m\.?))?)(?:\ sharp)?"""),
    ("daypart", f"at|in|{_DEADLINE}", r"""(?:the\ |(?P<today>this\ |to(?=night)))?
        (?P<name>morning|afternoon|evening|night)"""),
)  # fmt: skip
_PART_END = r"(?:(?<=\dT)|(?=Z\b|-\d\d:\d\d\b)|(?![\w/%]|['\u2019]\w|[:.-]\w))"
_PART_PATTERNS = [
    (kind, lazy_re.compile(rf"(?ix)(?:(?P<lead>(?-x:{leads}))(?:\ |(?<=@)))?(?P<body>{body}){_PART_END}"))
    for kind, leads, body in _PARTS
]
_ZONE = lazy_re.compile(r"""(?ix)
    (?:\ in)?\ ?\(?(?P<name>(?:utc|gmt)(?:\ ?[+-]\d\d?(?::?\d\d)?)?|(?<=\d)z|(?<=:\d\d)\ ?[+-]\d\d:?\d\d
    |(?:africa|america|asia|atlantic|australia|europe|indian|pacific)/[\w/-]+|[ecmp][sd]?t|cest?|cet|[ijb]st
    |(?-i:[A-Z]{2,3}T)|(?:(?-i:(?:[A-Z]\w+\ ){1,2})|(?:local|my|our|eastern|pacific)\ )time)\b\)?""")
_BETWEEN_PARTS = lazy_re.compile(r",? |(?<=\dT)")
_START = lazy_re.compile(r"(?<![\w/:.#$+'\u2019-])[\w@~]")
_ENDS_AN_ORDINAL = lazy_re.compile(r"(?i) (?!(?:at|to|about|that|and|or|in|i|we)\b)\w")

DAY_KINDS = frozenset({"date", "span", "near", "period", "weekday", "ordinal", "month", "year"})
TIME_KINDS = frozenset({"clock", "daypart", "zone"})


@dataclass(frozen=True)
class Phrase:
    """A phrase of time, and where it stands in its text."""

    parts: dict[str, re.Match[str]]
    """Each part by its kind, in the order of the text."""
    start: int
    end: int
    words: str

    @property
    def lead(self) -> str:
        """The word that leads up to it, such as "on" or "until", if any."""
        return _lead_of(next(iter(self.parts.values())))

    @property
    def names_a_day(self) -> bool:
        daypart = self.parts.get("daypart")
        return not DAY_KINDS.isdisjoint(self.parts) or bool(daypart and daypart["today"])

    @property
    def is_bare_number(self) -> bool:
        """Whether it is only "at 3" or "by 3.12", which need be no time."""
        return self.parts.keys() == {"clock"} and _is_bare_number(self.parts["clock"])


def phrase_at(text: str, start: int = 0) -> Phrase | None:
    """Returns the longest phrase that begins at this place."""
    parts: dict[str, re.Match[str]] = {}
    end = position = start
    while found := _part_at(text, position, parts):
        kind, match = found
        parts[kind] = match
        end = match.end()
        if kind in TIME_KINDS or "clock" in parts:
            zone = _ZONE.match(text, end)
            if zone and "zone" not in parts:
                parts["zone"] = zone
                end = zone.end()
        gap = _BETWEEN_PARTS.match(text, end)
        if gap is None:
            break
        position = gap.end()
    return Phrase(parts, start, end, text[start:end]) if parts else None


def phrases_in(text: str) -> Iterator[Phrase]:
    """Yields the phrases in a text, without the ordinary words that look like one, such as "May" or "the 2nd try"."""
    end = 0
    for word in _START.finditer(text):
        phrase = phrase_at(text, word.start()) if word.start() >= end else None
        if phrase and not _is_ordinary_word(phrase, text):
            end = phrase.end
            yield phrase


def _part_at(text: str, position: int, earlier: dict[str, re.Match[str]]) -> tuple[str, re.Match[str]] | None:
    """Returns the part that begins here, unless the phrase has one of its kind already."""
    for kind, pattern in _PART_PATTERNS:
        match = pattern.match(text, position)
        if match is None or not _fits(kind, match, earlier):
            continue
        return None if kind in earlier else (kind, match)
    return None


def _fits(kind: str, match: re.Match[str], earlier: dict[str, re.Match[str]]) -> bool:
    lead = _lead_of(match)
    if lead == "of":
        return bool(earlier) and list(earlier)[-1] in ("edge", "ordinal", "weekday", "date", "month")
    if earlier and lead and lead in _DEADLINE.split("|"):
        # "Friday by 5pm" is one time, and "Friday for 2 hours" or "Monday until Friday" is not.
        return kind == "clock" and lead in ("by", "before") and not _is_bare_number(match)
    if kind == "clock" and _is_bare_number(match):
        return lead not in ("", "for", "due")
    if kind == "year":
        return bool(lead)
    if kind == "edge":
        rest = match.string[match.end() + 1 :]
        return any(pattern.match(rest) for name, pattern in _PART_PATTERNS if name in ("period", "month", "year"))
    return True


def _is_ordinary_word(phrase: Phrase, text: str) -> bool:
    """Says whether the phrase begins with a word that is more likely the text's, as in "film night on Friday"."""
    kind, match = next(iter(phrase.parts.items()))
    is_alone = len(phrase.parts) == 1
    if kind == "ordinal" and is_alone:
        return bool(_ENDS_AN_ORDINAL.match(text, phrase.end)) or (not phrase.lead and match["body"][0].isdecimal())
    if kind == "month" and not phrase.parts.keys().isdisjoint({"near", "weekday"}):
        return True
    if phrase.lead:
        return False
    if kind == "daypart":
        return not match["today"]
    if kind == "span":
        return not match["from_now"]
    if kind == "month":
        return phrase.parts.keys().isdisjoint({"period", "year"})
    is_fraction = kind == "date" and "either" in match.re.groupindex and not match["year"]
    return is_alone and (is_fraction or phrase.words.lower() in ("sat", "sun", "wed", "mon"))


def _is_bare_number(clock: re.Match[str]) -> bool:
    return clock["mark"] != ":" and not any(clock[name] for name in ("named", "fraction", "oclock", "half"))


def _lead_of(match: re.Match[str]) -> str:
    return (match["lead"] or "").lower()
