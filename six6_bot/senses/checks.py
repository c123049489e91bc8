"""Sums up the checks of a commit in one word."""

from collections.abc import Iterable

from six6_bot.protocol.signals import Checks
from six6_bot.protocol.threads import Check

_FAILED = ("failure", "error", "timed_out", "startup_failure")
_WITHOUT_VERDICT = ("cancelled", "neutral", "skipped", "stale")
_WORST_FIRST: tuple[Checks, ...] = ("failing", "pending", "passing")


def summary(checks: list[Check]) -> Checks:
    """Returns the worst result. A check that waits for a maintainer's approval is pending, and is no failure."""
    return worst(_verdict(check) for check in _latest(checks))


def failing_names(checks: list[Check]) -> set[str]:
    return {check.name for check in _latest(checks) if check.result in _FAILED}


def worst(results: Iterable[Checks | None]) -> Checks:
    """Returns the worst of these. Where one is not known, the others cannot say that all pass."""
    given = set(results)
    if None in given:
        given.discard("passing")
    return next((result for result in _WORST_FIRST if result in given), "")


def _latest(checks: list[Check]) -> list[Check]:
    """Returns the last run of each check. One that has not started is the last."""
    in_order = sorted(checks, key=lambda check: (not check.started_at, check.started_at))
    return list({check.name: check for check in in_order}.values())


def _verdict(check: Check) -> Checks:
    if check.result in _FAILED:
        return "failing"
    if check.result in _WITHOUT_VERDICT:
        return ""
    return "passing" if check.result == "success" else "pending"
