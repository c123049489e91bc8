"""Sums up the checks of a pull request in one word."""

from typing import Any

from six6_bot.threads.thread import Checks

FIELDS = """statusCheckRollup { state contexts(first: 100) { pageInfo { hasNextPage } nodes {
    ... on CheckRun { name status conclusion startedAt checkSuite { workflowRun { event workflow { name } } } }
    ... on StatusContext { context state }
} } }"""
"""What GraphQL is asked about a commit."""
COUNTS = "statusCheckRollup { state contexts { checkRunCountsByState { state count } } }"
"""Less, and enough to notice that a check has ended."""

_FAILED = ("FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE")
_WITHOUT_VERDICT = ("NEUTRAL", "SKIPPED")

_Key = tuple[str, str, str]
"""A check's workflow, its name, and the event that started it. Two workflows can each have a check `build`."""


def verdict(head: dict[str, Any], base: dict[str, Any]) -> Checks:
    """Returns how a pull request's last commit stands. A check that fails on the base too is not the author's to mend.

    A check that waits for a maintainer's approval, or was cancelled, is pending: it has neither failed nor passed.
    """
    results = _latest_results(head)
    failing = {key[:2] for key, result in results.items() if result in _FAILED}
    failing_on_base = {key[:2] for key, result in _latest_results(base).items() if result in _FAILED}
    if failing:
        return "pending" if failing <= failing_on_base else "failing"
    rollup = head.get("statusCheckRollup") or {}
    contexts = rollup.get("contexts") or {}
    if None in (contexts.get("nodes") or []) or (contexts and contexts["pageInfo"]["hasNextPage"]):
        results["", "", ""] = rollup["state"]  # GitHub's own summary speaks for the checks that were not listed.
    verdicts = set(results.values()).difference(_WITHOUT_VERDICT)
    if not verdicts.isdisjoint(_FAILED):
        return "failing"
    if not verdicts:
        return ""
    return "passing" if verdicts == {"SUCCESS"} else "pending"


def count(commit: dict[str, Any]) -> int:
    """Returns how many checks a commit has, however often each has run."""
    return len(_latest_results(commit))


def _latest_results(commit: dict[str, Any]) -> dict[_Key, str]:
    """Returns the result of each check's last run. One that has not started is the last."""
    contexts = (commit.get("statusCheckRollup") or {}).get("contexts") or {}
    checks = [check for check in contexts.get("nodes") or [] if check]
    results = {}
    for check in sorted(checks, key=lambda check: (not check.get("startedAt"), check.get("startedAt") or "")):
        run = (check.get("checkSuite") or {}).get("workflowRun") or {}
        workflow = (run.get("workflow") or {}).get("name", "")
        key = (workflow, check.get("name") or check["context"], run.get("event", ""))
        results[key] = check.get("conclusion") or check.get("status") or check["state"]
    return results
