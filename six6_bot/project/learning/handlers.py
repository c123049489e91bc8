"""Finds the maintainer who has lately handled the issues that are most like a new one."""

from collections import defaultdict
from datetime import timedelta

from six6_bot.project.learning.archive import Archive
from six6_bot.protocol.catalogue import CatalogueEntry

_LATELY = timedelta(days=180)
_MOST_WEIGHED = 10
_FEWEST_HANDLED = 2
_LEAST_SHARE = 0.5


def handled_by_one_person(archive: Archive, new: CatalogueEntry) -> list[CatalogueEntry]:
    """Returns the similar issues of the person who has handled most of them, the most similar first.

    It returns nothing if nobody stands out.
    """

    def was_handled_lately(other: CatalogueEntry) -> bool:
        return bool(other.handled_by) and other.number < new.number and new.at - other.at < _LATELY

    similar = archive.similar(new, was_handled_lately)[:_MOST_WEIGHED]
    weights: dict[str, float] = defaultdict(float)
    for other, similarity in similar:
        weights[other.handled_by] += similarity**2
    login = max(weights, key=weights.__getitem__, default="")
    handled = [other for other, _ in similar if other.handled_by == login]
    stands_out = len(handled) >= _FEWEST_HANDLED and weights[login] >= _LEAST_SHARE * sum(weights.values())
    return handled if stands_out else []
