"""Learns the phrases that a project's templates put into its reports, and takes them out again."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import NamedTuple

from six6_bot.text.terms import words

_PHRASE_LENGTH = 4
_FEWEST_WORDS = 2
_FEWEST_REPORTS = 5
_LEAST_SHARE = 0.05
_TITLES_COMPARED = 10
_LEAST_VARIETY = 0.5
_MOST_PHRASES = 1500
_YAML_KEY = re.compile(r"^\s{0,20}(?:- )?[a-z_]{1,20}: ")
_MARKUP = "*_`\"'#>-[]():.,?!|"


class Report(NamedTuple):
    author: str
    title: str
    text: str


class Boilerplate:
    """A set of phrases, each of two to four words in lower case."""

    def __init__(self, phrases: Iterable[str] = ()) -> None:
        self._phrases = {tuple(phrase.split()) for phrase in phrases}
        self._beginnings = {phrase[:_FEWEST_WORDS] for phrase in self._phrases}

    def remove_from(self, text: str) -> str:
        """Returns a text of one line without these phrases."""
        if not self._phrases:
            return text
        written = [word for word in text.split() if word.strip(_MARKUP)]
        plain = tuple(_plain_words(text))
        covered: set[int] = set()
        for start in [start for start, pair in enumerate(pairwise(plain)) if pair in self._beginnings]:
            for end in range(start + _FEWEST_WORDS, start + _PHRASE_LENGTH + 1):
                if plain[start:end] in self._phrases:
                    covered.update(range(start, end))
        return " ".join(word for index, word in enumerate(written) if index not in covered)


def phrases_of_templates(templates: Iterable[str]) -> list[str]:
    """Returns the phrases in issue templates, which are Markdown files or forms in YAML."""
    phrases: set[str] = set()
    for template in templates:
        for line in template.splitlines():
            plain = _plain_words(_YAML_KEY.sub("", line))
            if len(plain) >= _FEWEST_WORDS:
                phrases |= _phrases_in(plain) or {" ".join(plain)}
    return sorted(phrases)[:_MOST_PHRASES]


def repeated_phrases(reports: list[Report]) -> list[str]:
    """Returns the phrases that many people have in reports about different things.

    Many reports of one fault share phrases too, but then their titles agree, and those phrases are kept.
    """
    needed = max(_FEWEST_REPORTS, _LEAST_SHARE * len(reports))
    phrases_of_each = [_phrases_in(_plain_words(report.text)) for report in reports]
    frequent = {phrase for phrase, uses in Counter(chain.from_iterable(phrases_of_each)).items() if uses >= needed}
    titles_by_phrase: dict[str, dict[str, str]] = defaultdict(dict)
    for report, phrases in zip(reports, phrases_of_each, strict=True):
        for phrase in phrases & frequent:
            titles_by_phrase[phrase][report.author] = report.title
    common = {phrase: list(titles.values()) for phrase, titles in titles_by_phrase.items() if len(titles) >= needed}
    return sorted(phrase for phrase, titles in common.items() if _are_varied(titles))[:_MOST_PHRASES]


def _are_varied(titles: list[str]) -> bool:
    every_word = [word for title in titles[:_TITLES_COMPARED] for word in set(words(title)) if not word.isdigit()]
    return len(set(every_word)) > _LEAST_VARIETY * len(every_word)


def _phrases_in(plain: list[str]) -> set[str]:
    return set(map(" ".join, zip(*(plain[start:] for start in range(_PHRASE_LENGTH)), strict=False)))


def _plain_words(text: str) -> list[str]:
    return [plain for word in text.lower().split() if (plain := word.strip(_MARKUP))]
