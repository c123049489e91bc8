"""Tells whether a workflow's failures are only the flapping that maintainers have been asked about already.

A workflow flaps when it fails and then passes on the same commit. It is asked about once. After a no that holds for
good, and otherwise until it has gone 30 days without a flap.

It is asked about again if it fails on several commits, or more often in a row than in its flaps. A commit that has
passed before is allowed one more failure. One that has not must pass within a day, or within twice the length of the
longest flap if that is more.
"""

from datetime import timedelta

from six6_bot.ci.workflows import WorkflowHistory, commit_of
from six6_bot.rules.rule_input import RuleInput

_QUIET_WITHOUT_A_NO = timedelta(days=30)
"""How long after its last flap a workflow still counts as flapping, unless the answer was no. A no holds for good."""
_LEAST_TIME_TO_PASS = timedelta(days=1)
_TIME_TO_PASS_IN_FLAPS = 2


def is_known_flapping(given: RuleInput, history: WorkflowHistory) -> bool:
    """Says whether the failures that stand look like the earlier flaps, of which one has had its question."""
    return bool(history.flaps) and _was_asked_about(given, history) and _looks_like_a_flap(given, history)


def _was_asked_about(given: RuleInput, history: WorkflowHistory) -> bool:
    flapped = {run.id for flap in history.flaps for run in flap.failures}
    posted = [decision for decision in given.decisions if decision.issue_number]
    asked = [decision for decision in posted if not flapped.isdisjoint(decision.finding.anchors)]
    if any(decision.status == "rejected" for decision in asked):
        return True
    return bool(asked) and history.streak[0].at - history.flaps[-1].success.at <= _QUIET_WITHOUT_A_NO


def _looks_like_a_flap(given: RuleInput, history: WorkflowHistory) -> bool:
    """Says whether the streak is on one commit, and no longer than the flaps were.

    A commit that has passed before may fail once more than that. One that has not must pass soon.
    """
    streak = history.streak
    commit = commit_of(streak[0])
    if any(commit_of(run) != commit for run in streak):
        return False
    most_failures = max(len(flap.failures) for flap in history.flaps)
    if any(commit_of(flap.success) == commit for flap in history.flaps):
        return len(streak) <= most_failures + 1
    longest = max(flap.length for flap in history.flaps)
    time_to_pass = max(_LEAST_TIME_TO_PASS, _TIME_TO_PASS_IN_FLAPS * longest)
    return len(streak) <= most_failures and given.is_within(streak[0].at, time_to_pass)
