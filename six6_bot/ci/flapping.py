"""Tells whether a workflow's failures are only the flapping that maintainers have been asked about already.

A workflow flaps when it fails and then passes on the same commit. It is asked about once. After a no that holds for
good, and otherwise until it has gone 30 days without a flap.

It is asked about again if it fails on several commits, or more often in a row than in its flaps. A commit that has
passed before is allowed one more failure. One that has not must pass within a day, or within twice the length of the
longest flap if that is more.
"""

from collections.abc import Callable
from datetime import datetime, timedelta

from six6_bot.ci.history import WorkflowHistory
from six6_bot.protocol.decisions import Decision

_QUIET_WITHOUT_A_NO = timedelta(days=30)
"""How long after its last flap a workflow still counts as flapping, unless the answer was no. A no holds for good."""
_LEAST_TIME_TO_PASS = timedelta(days=1)
_TIME_TO_PASS_IN_FLAPS = 2


def is_known_flapping(
    history: WorkflowHistory, decisions: list[Decision], is_within: Callable[[datetime, timedelta], bool]
) -> bool:
    """Says whether the failures that stand look like the earlier flaps, of which one has had its question.

    `is_within` says whether less than a length of time has passed since a moment.
    """
    streak = history.streak
    commit = streak.first.commit
    flaps = [(past, past.fix) for past in history.past if past.fix and past.fix.commit == past.latest.commit]
    posted = [decision for decision in decisions if decision.issue_number]
    asked = [each for each in posted if any(history.has_among(flap, each.finding.anchors) for flap, _ in flaps)]
    if not asked or any(run.commit != commit for run in streak.failures):
        return False
    _, last_fix = flaps[-1]
    was_refused = any(decision.status == "rejected" for decision in asked)
    if not was_refused and streak.first.at - last_fix.at > _QUIET_WITHOUT_A_NO:
        return False
    most_failures = max(flap.length for flap, _ in flaps)
    if any(fix.commit == commit for _, fix in flaps):
        return streak.length <= most_failures + 1
    longest = max(fix.at - flap.first.at for flap, fix in flaps)
    time_to_pass = max(_LEAST_TIME_TO_PASS, _TIME_TO_PASS_IN_FLAPS * longest)
    return streak.length <= most_failures and is_within(streak.first.at, time_to_pass)
