"""Finds the maintainer who has lately handled the issues that are most like a new one."""

from collections import defaultdict
from datetime import timedelta
from typing import TYPE_CHECKING

from six6_bot.threads.thread import Thread

if TYPE_CHECKING:
    from six6_bot.threads.learning.past_issues import PastIssues

_LATELY = timedelta(days=180)
_MOST_WEIGHED = 10
_FEWEST_HANDLED = 2
_LEAST_SHARE = 0.5


def handler_of(issue: Thread) -> str:
    """Returns who was assigned to an issue, or else the first maintainer who answered it."""
    answers = [comment for comment in issue.comments if issue.people.is_by_maintainer(comment)]
    return next(iter([*issue.assignees, *(each.actor for each in answers if each.actor != issue.opened.actor)]), "")


def handled_by_one_person(past: "PastIssues", new: Thread) -> list[Thread]:
    """Returns the similar issues of the person who has handled most of them, the most similar first.

    It returns nothing if nobody stands out.
    """

    def was_handled_lately(other: Thread) -> bool:
        return bool(handler_of(other)) and other.number < new.number and new.opened.at - other.opened.at < _LATELY

    similar = past.similar(new, was_handled_lately)[:_MOST_WEIGHED]
    weights: dict[str, float] = defaultdict(float)
    for other, similarity in similar:
        weights[handler_of(other)] += similarity**2
    login = max(weights, key=weights.__getitem__, default="")
    handled = [other for other, _ in similar if handler_of(other) == login]
    stands_out = len(handled) >= _FEWEST_HANDLED and weights[login] >= _LEAST_SHARE * sum(weights.values())
    return handled if stands_out else []
