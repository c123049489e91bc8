"""Looks for the same failure of CI in the past, and for what was decided about it."""

from six6_bot.ci.workflows import FAILED_JOB_KIND, Streak, commit_of, workflow_histories
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.signals import Signal
from six6_bot.rules.ci_facts import Decided, Explanation, Link, SeenBefore
from six6_bot.rules.rule_input import RuleInput


def seen_before(given: RuleInput, streak: Streak, fingerprint: str) -> SeenBefore | None:
    """Returns when a job of the repository last had this failure before the streak, and how that ended."""
    first = streak[0]
    jobs = [
        job for history in given.world.journal.histories(FAILED_JOB_KIND) for job in history if job.repo == first.repo
    ]
    same = [job for job in jobs if fingerprint and job.facts.get("fingerprint") == fingerprint]
    histories = workflow_histories(given.world)
    standing = {run.number for history in histories.values() for run in history.streak}
    earlier = [job for job in same if job.number not in standing]
    if not earlier:
        return None
    last = max(earlier, key=lambda job: job.at)
    seen = SeenBefore(runs=len({job.number for job in earlier}), last=Link(text=given.day(last.at), url=last.url))
    history = histories.get(last.subject)
    if history is None:
        return seen
    if any(_failed_unchanged(last, flap.failures, flap.success) for flap in history.flaps):
        return seen.model_copy(update={"passed_unchanged": True})
    later_greens = [run for run in history.endings if run.state == "success" and run.at >= last.at]
    if not later_greens:
        return seen
    green = later_greens[0]
    commit = f'{commit_of(green)[:7]} "{green.excerpt}"' if green.excerpt != green.title else commit_of(green)[:7]
    return seen.model_copy(update={"green_again": Link(text=commit, url=green.url)})


def decided_on(given: RuleInput, streak: Streak, fingerprint: str) -> Decided | None:
    """Returns what became of the last question that showed this failure. One with an answer comes first."""
    first = streak[0]
    ended = [decision for decision in given.decisions if decision.issue_number and not decision.pending]
    earlier = [each for each in ended if each.finding.repo == first.repo and first.id not in each.finding.anchors]
    asked = [decision for decision in earlier if fingerprint and fingerprint in _fingerprints_shown(decision)]
    if not asked:
        return None
    decision = max(asked, key=lambda each: (each.answer is not None, each.raised_at))
    return Decided(
        decision=decision.id,
        day=given.day(decision.settled_at or decision.raised_at),
        issue=Link(text=f"#{decision.issue_number}", url=decision.url),
        outcome=decision.outcome,
    )


def _failed_unchanged(job: Signal, failures: Streak, success: Signal) -> bool:
    """Says whether the job's run is among the failures, and was on the commit that then passed."""
    return any(run.number == job.number and commit_of(run) == commit_of(success) for run in failures)


def _fingerprints_shown(decision: Decision) -> set[str]:
    explanation = Explanation.model_validate(decision.finding.facts.get("explanation", {}))
    return {failure.fingerprint for failure in explanation.failures}
