"""Finds the earlier issues that a new one may repeat."""

from dataclasses import dataclass
from datetime import timedelta

from six6_bot.project.learning.archive import Archive
from six6_bot.project.titles import says_different_things, telling_terms
from six6_bot.protocol.catalogue import CatalogueEntry

_MOST_ORIGINALS = 5
_AGE_EXPONENT = -0.08
_STILL_OPEN_FACTOR = 1.5
_SURE_SIMILARITY = 0.5
_FEWEST_SHARED_TERMS = 2


@dataclass(frozen=True)
class Candidate:
    original: CatalogueEntry
    nearest: CatalogueEntry
    """The original, or whichever of its duplicates is most like the new issue."""
    similarity: float


def likely_originals(archive: Archive, new: CatalogueEntry) -> list[Candidate]:
    """Returns a few candidates, the likeliest first. An original is as similar as the nearest of its duplicates."""
    candidates: dict[int, Candidate] = {}
    for other, similarity in archive.similar(new, lambda other: other.number < new.number):
        original = archive.original_of(other)
        if original.number >= new.number:
            original = other
        candidates.setdefault(original.number, Candidate(original, other, similarity))
    ranked = sorted(candidates.values(), key=lambda candidate: -_likelihood(archive, new, candidate))
    return ranked[:_MOST_ORIGINALS]


def _likelihood(archive: Archive, new: CatalogueEntry, candidate: Candidate) -> float:
    """People mostly report again what is recent and not yet mended, or what has been reported again before."""
    original = candidate.original
    is_well_known = archive.has_duplicates(original, before=new.number)
    likelihood = candidate.similarity
    if is_well_known or original.closed_at is None or original.closed_at > new.at:
        likelihood *= _STILL_OPEN_FACTOR
    if not is_well_known:
        weeks_apart = abs(new.at - original.at) / timedelta(weeks=1)
        likelihood *= float((1 + weeks_apart) ** _AGE_EXPONENT)
    return likelihood


def is_beyond_doubt(archive: Archive, new: CatalogueEntry, candidate: Candidate) -> bool:
    """Says whether the bot may tell a maintainer that the new issue looks like this one."""
    if candidate.similarity < _SURE_SIMILARITY:
        return False
    left, right = telling_terms(new.title, candidate.nearest.title)
    if len(set(left) & set(right)) < _FEWEST_SHARED_TERMS:
        return False
    return not says_different_things(
        archive.index, (str(new.number), new.title), (str(candidate.nearest.number), candidate.nearest.title)
    )
