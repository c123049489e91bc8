"""Learns from a project's latest merges how it reviews."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from statistics import median_low, quantiles

from six6_bot.threads.exchange import Exchange
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.pulls import approvals
from six6_bot.threads.world import World

_MERGES_COMPARED = 150
"""A busy project merges 50 in a week, and one week says little."""
_FEWEST_MERGES_FOR_A_HABIT = 10
_FEWEST_PULLS_BY_MAINTAINERS = 3
_DAYS_OF_A_LONG_WAIT = 5


@dataclass(frozen=True)
class ReviewHabits:
    approvals: int = 1
    """How many approvals a pull request mostly has when it is merged."""
    were_reviewed: dict[str, list[bool]] = field(default_factory=dict)
    """For each maintainer, whether each of their own merged pull requests had another maintainer's attention."""
    is_slow: bool = False
    """Whether long waits are normal here: one in four pull requests takes over five days to be merged."""

    def reviews_work_of(self, maintainer: str) -> bool:
        """Says whether most of a maintainer's own pull requests get reviewed. With few, all maintainers' count."""
        record = self.were_reviewed.get(maintainer, [])
        if len(record) < _FEWEST_PULLS_BY_MAINTAINERS:
            record = [was for each in self.were_reviewed.values() for was in each]
        return len(record) >= _FEWEST_PULLS_BY_MAINTAINERS and sum(record) > len(record) / 2


def review_habits(world: World, repo: str) -> ReviewHabits:
    """Returns the project's habits. They are worked out again only after a merge."""
    newest = world.last_merged(repo, 1)
    return newest[0].remembered("habits", partial(_learn, world, repo)) if newest else ReviewHabits()


def _learn(world: World, repo: str) -> ReviewHabits:
    counts = []
    waits = []
    were_reviewed = defaultdict(list)
    for pull in world.last_merged(repo, _MERGES_COMPARED):
        count, was_reviewed = pull.remembered("reviews", partial(_reviews_of, pull))
        counts.append(count)
        waits.append(((pull.last_state or pull.opened).at - pull.opened.at).days)
        if pull.people.is_by_maintainer(pull.opened):
            were_reviewed[pull.opened.actor].append(was_reviewed)
    if len(counts) < _FEWEST_MERGES_FOR_A_HABIT:
        return ReviewHabits(were_reviewed=dict(were_reviewed))
    return ReviewHabits(max(1, median_low(counts)), dict(were_reviewed), quantiles(waits)[-1] > _DAYS_OF_A_LONG_WAIT)


def _reviews_of(pull: Thread) -> tuple[int, bool]:
    """Returns a merged pull request's number of approvals, and whether it was reviewed.

    It was if a maintainer other than its author merged it, or posted a comment or a review before the merge.
    """
    exchange = Exchange(pull)
    merge = pull.last_state or pull.opened
    is_anothers_merge = exchange.is_by_maintainer(merge) and not exchange.is_by_author(merge)
    return len(approvals(exchange)), is_anothers_merge or any(
        post.at <= merge.at for post in exchange.maintainers_posts
    )
