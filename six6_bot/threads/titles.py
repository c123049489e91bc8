"""Compares two titles by what their writers chose to say."""

from collections import Counter, defaultdict
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from six6_bot.text import lazy_re
from six6_bot.text.terms import terms

if TYPE_CHECKING:
    from six6_bot.threads.similarity import SimilarityIndex

_DOT_IN_NAME = lazy_re.compile(r"(?<=[^\W\d])\.(?=[^\W\d]\w)")
_ELISION = lazy_re.compile(r"\b[^\W\d_]['\u2019](?=\w)")
"""A word that is cut to one letter, as in "d'ouvrir"."""
_COMPONENT_PREFIX = lazy_re.compile(r"^(?:[^\s_]+: |\[[^\]]{1,30}\]:? )")
_HEADING = lazy_re.compile(r"(?P<heading>.{1,60}?)(?:: | [-\u2013\u2014|] )(?P<rest>.*)")
_ENDS_IN_PREPOSITION = lazy_re.compile(r"(?i)\b(?:on|in|at|of|from|for|with|under)(?: the| an?)?$")
_GENERIC_WORDS = "bug issue problem error throw raise fail failure wrong incorrect broken work cause crash assertion"
"""Words that say only that something is amiss."""
_FEWEST_WORDS_IN_AN_ENDING = 2
_FEWEST_STOP_WORDS = 2
"""It takes this many of a language's commonest words to show that a title is in that language."""


@lru_cache(maxsize=10_000)
def telling_terms(one: str, other: str) -> tuple[list[str], list[str]]:
    """Returns the terms of each title, without a heading that both have, as in "New icon request - Teapot"."""
    left = _HEADING.match(one)
    right = _HEADING.match(other)
    if left and right and left["heading"].casefold() == right["heading"].casefold():
        return title_terms(left["rest"]), title_terms(right["rest"])
    return title_terms(one), title_terms(other)


def says_different_things(index: "SimilarityIndex", one: tuple[str, str], other: tuple[str, str]) -> bool:
    """Says whether two reports, each given as its key and its title, have only a stock phrase in common.

    Such a phrase is often just where it happens, as in "on the settings page". They are about the same thing only if
    what else one title says comes up in the other report.
    """
    left_key, left_title = one
    right_key, right_title = other
    left_rest, right_rest = _beside_a_stock_phrase(left_title, right_title)
    left_is_echoed = any(index.has_term(right_key, term) for term in left_rest)
    right_is_echoed = any(index.has_term(left_key, term) for term in right_rest)
    return bool(left_rest and right_rest) and not left_is_echoed and not right_is_echoed


@lru_cache(maxsize=10_000)
def _beside_a_stock_phrase(left_title: str, right_title: str) -> tuple[set[str], set[str]]:
    """Returns the terms that each title has alone, if what they share is a stock phrase. Each tick asks again."""
    left, right = telling_terms(left_title, right_title)
    shared = set(left) & set(right)
    phrase = _as_one_run(left, shared)
    is_one_phrase = bool(phrase) and phrase == _as_one_run(right, shared)
    is_stock = is_one_phrase and _is_frame(left_title, shared) and _is_frame(right_title, shared)
    if is_stock or _fill_in_one_form(left_title, right_title):
        return set(left) - shared, set(right) - shared
    return set(), set()


def _fill_in_one_form(one: str, other: str) -> bool:
    """Says whether two titles begin alike and end in the same few words, and share nothing in between."""
    left = one.casefold().split()
    right = other.casefold().split()
    opening = _words_alike(left, right)
    ending = _words_alike(left[::-1], right[::-1])
    if not opening or ending < _FEWEST_WORDS_IN_AN_ENDING:
        return False
    middles = [set(terms(" ".join(title[opening:-ending]))) for title in (left, right)]
    return not middles[0] & middles[1] & set(title_terms(one))


def _words_alike(left: list[str], right: list[str]) -> int:
    """Returns how many words two lists share before they first differ."""
    pairs = list(zip(left, right, strict=False))
    return next((place for place, (one, other) in enumerate(pairs) if one != other), len(pairs))


def _is_frame(title: str, phrase: set[str]) -> bool:
    """Says whether the phrase opens the title, closes it or names a place.

    Elsewhere it is what the title is about. Only English titles can be told apart so.
    """
    written = title.split()
    places = [place for place, word in enumerate(written) if phrase.intersection(terms(word))]
    if not places or places[0] == 0 or places[-1] == len(written) - 1:
        return True
    is_english = title.isascii() and _without_foreign_stop_words(title) == title
    return not is_english or _ENDS_IN_PREPOSITION.search(" ".join(written[: places[0]])) is not None


def _as_one_run(title: list[str], shared: set[str]) -> list[str]:
    """Returns the shared terms in the title's order, if they stand together there."""
    places = [place for place, term in enumerate(title) if term in shared]
    stand_together = bool(places) and places[-1] - places[0] + 1 == len(places)
    return [title[place] for place in places] if stand_together else []


@lru_cache(maxsize=10_000)
def title_terms(title: str) -> list[str]:
    """Returns a title's terms, without a leading "component:", and with a dotted name as one term."""
    bare = _DOT_IN_NAME.sub("_", _COMPONENT_PREFIX.sub("", _without_foreign_stop_words(title)))
    return [term for term in terms(_ELISION.sub("", bare), parts=False) if term not in _generic_terms()]


@cache
def _generic_terms() -> frozenset[str]:
    return frozenset(terms(_GENERIC_WORDS))


def _without_foreign_stop_words(title: str) -> str:
    languages_of = _languages_by_stop_word()
    written = title.split()
    votes = Counter(language for word in written for language in languages_of.get(word.casefold(), ()))
    language, count = max(votes.items(), key=lambda vote: (vote[1], vote[0]), default=("en", 0))
    if count < _FEWEST_STOP_WORDS or count <= votes["en"]:
        return title
    return " ".join(word for word in written if language not in languages_of.get(word.casefold(), ()))


@cache
def _languages_by_stop_word() -> dict[str, list[str]]:
    import stopwordsiso  # An idle run compares no titles.

    languages = defaultdict(list)
    for language in stopwordsiso.langs():
        for word in stopwordsiso.stopwords(language):
            languages[word].append(language)
    return dict(languages)
