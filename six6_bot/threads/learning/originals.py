"""Finds the earlier issues that a new one may repeat."""

from dataclasses import dataclass
from datetime import timedelta

from six6_bot.threads.chains import end_of_chain
from six6_bot.threads.learning.past_issues import PastIssues
from six6_bot.threads.thread import Thread
from six6_bot.threads.titles import says_different_things, telling_terms

_MOST_ORIGINALS = 5
_AGE_EXPONENT = -0.08
_STILL_OPEN_FACTOR = 1.5
_SURE_SIMILARITY = 0.75
_SIMILARITY_WITH_ECHOED_TITLES = 0.38
_ECHOED_SHARE = 0.9
_FEWEST_TITLE_TERMS = 2


@dataclass(frozen=True)
class Candidate:
    original: Thread
    nearest: Thread
    """The original, or whichever of its duplicates is most like the new issue."""
    similarity: float


def likely_originals(past: PastIssues, new: Thread) -> list[Candidate]:
    """Returns a few candidates, the likeliest first. An original is as similar as the nearest of its duplicates."""
    candidates: dict[int, Candidate] = {}
    for other, similarity in past.similar(new, lambda other: other.number < new.number):
        original = end_of_chain(other)
        if original.number >= new.number:
            original = other
        candidates.setdefault(original.number, Candidate(original, other, similarity))
    ranked = sorted(candidates.values(), key=lambda candidate: -_likelihood(past, new, candidate))
    return ranked[:_MOST_ORIGINALS]


def _likelihood(past: PastIssues, new: Thread, candidate: Candidate) -> float:
    """People mostly report again what is recent and not yet mended, or what has been reported again before."""
    original = candidate.original
    is_well_known = past.has_duplicates(original, before=new.number)
    likelihood = candidate.similarity
    closing = original.last_state if original.closed else None
    if is_well_known or closing is None or closing.at > new.opened.at:
        likelihood *= _STILL_OPEN_FACTOR
    if not is_well_known:
        weeks_apart = abs(new.opened.at - original.opened.at) / timedelta(weeks=1)
        likelihood *= float((1 + weeks_apart) ** _AGE_EXPONENT)
    return likelihood


def is_beyond_doubt(past: PastIssues, new: Thread, candidate: Candidate) -> bool:
    """Says whether the bot may tell a maintainer that the new issue looks like this one.

    Either their texts are nearly the same, or each has all that the other's title says.
    """
    other = candidate.nearest
    if candidate.similarity < _SIMILARITY_WITH_ECHOED_TITLES:
        return False
    if says_different_things(past.index, (str(new.number), new.title), (str(other.number), other.title)):
        return False
    left, right = telling_terms(new.title, other.title)
    if candidate.similarity >= _SURE_SIMILARITY:
        return min(len(left), len(right)) >= _FEWEST_TITLE_TERMS
    shares_enough = len(set(left) & set(right)) >= _FEWEST_TITLE_TERMS
    return shares_enough and _is_echoed(past, left, other) and _is_echoed(past, right, new)


def _is_echoed(past: PastIssues, title_terms: list[str], report: Thread) -> bool:
    rarities = past.index.rarities(title_terms)
    echoed = [rarity for term, rarity in rarities.items() if past.index.has_term(str(report.number), term)]
    return sum(echoed) >= _ECHOED_SHARE * sum(rarities.values())
