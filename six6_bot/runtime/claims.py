"""Decides which of the outbox's writes to GitHub go out in this run, and claims them so that each happens once.

To claim a write is to mark it as this run's, and push that before sending it. Of two runs at once only one can push.
The attention budget limits how often people are disturbed, and has nothing to do with the budget for models.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from typing import Self

from six6_bot.modules import Context
from six6_bot.protocol.findings import Finding, question_order
from six6_bot.protocol.jobs import Job
from six6_bot.protocol.outbox import Write
from six6_bot.protocol.settings import Attention
from six6_bot.rules.policy.feedback import feedback_kind
from six6_bot.rules.policy.mutes import pause_in_force
from six6_bot.store.files import DECISIONS, FINDINGS, SEEDS

_WEEK = timedelta(days=7)
_LONG_WAIT = timedelta(days=14)
_CLAIM_MARGIN = timedelta(minutes=15)
"""How long past the run's deadline a claim holds."""
_REST_AFTER_REFUSALS = timedelta(days=1)


class _Priority(IntEnum):
    REPLY = 0
    URGENT_QUESTION = 1
    LONG_WAITING_IDEA = 2
    QUESTION = 3
    CHECKLIST = 4
    IDEA = 5
    QUESTION_ON_A_LABEL = 6


@dataclass(frozen=True)
class _Candidates:
    """What decides whether a pending write may go out, and how soon."""

    context: Context
    findings: dict[str, Finding]
    """What each question and each idea is about, by the id of its decision or seed."""
    checklists: set[str]
    """The ids of the decisions that are routine lists."""
    is_paused: bool
    failed_jobs: list[Job]
    partly_read_repos: set[str]

    @classmethod
    def of(cls, context: Context, failed_jobs: list[Job]) -> Self:
        decisions = DECISIONS.view(context.store)
        findings = {decision.id: decision.finding for decision in decisions}
        findings |= {finding.id: finding for finding in FINDINGS.view(context.store).open if finding.id in findings}
        findings |= {seed.id: seed.as_finding(context.now) for seed in SEEDS.view(context.store)}
        is_paused = pause_in_force(decisions, context.now) is not None
        checklists = {decision.id for decision in decisions if decision.is_checklist}
        return cls(context, findings, checklists, is_paused, failed_jobs, context.partly_read_repos())

    def order(self, write: Write) -> tuple[_Priority, float, tuple[int, int]]:
        """Sorts by priority, and among equals the kind that maintainers have welcomed first.

        Of questions that compete for the budget, the one that matters most now then goes first.
        """
        now = self.context.now
        priority = _priority(write, now)
        if priority is _Priority.QUESTION and write.decision in self.checklists:
            priority = _Priority.CHECKLIST
        finding = self.findings.get(write.decision or write.seed)
        weight = self.context.feedback().weight(feedback_kind(finding)) if finding else 0
        if finding and priority is _Priority.QUESTION:
            return priority, -weight, question_order(finding)
        return priority, -weight, (0, 0)

    def limits_for(self, write: Write) -> Attention:
        """Returns the attention budget. A routine list leaves the last Issue to a report that may soon need it."""
        limits = self.context.settings.attention
        if write.decision in self.checklists and limits.issues_per_week > 1 and self._has_new_severe_report():
            return limits.model_copy(update={"issues_per_week": limits.issues_per_week - 1})
        return limits

    def _has_new_severe_report(self) -> bool:
        """Says whether a severe report is still within the time that maintainers get before it is asked about."""
        asked_about_up_to = self.context.now - self.context.settings.questions.report_grace
        findings = FINDINGS.view(self.context.store).open
        return any(finding.severe and finding.since > asked_about_up_to for finding in findings)

    def is_ready(self, write: Write) -> bool:
        """Says whether the write may go out. An Issue that nobody asked for waits until it is known to still matter."""
        if _is_resting(write, self.context.now) and self.context.is_idle:
            return False
        if not write.attention:
            return True
        finding = self.findings.get(write.decision or write.seed)
        kind = "ideas" if write.seed else "questions"
        if finding is None or self.is_paused or any(kind in job.holds_back for job in self.failed_jobs):
            return False
        return finding.urgent or finding.repo not in self.partly_read_repos


def claim(context: Context, run_id: str, failed_jobs: list[Job]) -> list[Write]:
    """Stages a claim on each write that may go out now, and returns those writes in the order of delivery."""
    claimed = about_to_go_out(context, failed_jobs)
    for write in claimed:
        write.claimed_by = run_id
        write.claimed_at = context.now
        write.claimed_until = context.now + context.settings.deadline + _CLAIM_MARGIN
        write.expires_at = context.now + context.settings.questions.expire_after if write.decision else None
    if claimed:
        context.outbox.update(*claimed)
    return claimed


def about_to_go_out(context: Context, failed_jobs: list[Job]) -> list[Write]:
    """Returns copies of the writes that may go out now, marked as claimed."""
    if not any(write.status == "pending" for write in context.outbox.writes()):
        return []
    candidates = _Candidates.of(context, failed_jobs)
    outbox = context.outbox.copies()
    pending = [write for write in outbox if write.status == "pending"]
    unfinished_ids = {write.id for write in outbox if not write.settled}
    claimed = []
    questions = {write.id for write in pending if write.decision}
    # Replies go first, apart from one that links to a question which is not posted yet.
    for write in sorted(pending, key=lambda write: (not questions.isdisjoint(write.after), candidates.order(write))):
        if not unfinished_ids.isdisjoint(write.after) or not candidates.is_ready(write):
            continue
        if write.attention and not _has_room(write, outbox, candidates.limits_for(write), context.now):
            continue
        write.status = "claimed"
        claimed.append(write)
        unfinished_ids.discard(write.id)  # What comes after it can follow in this same run.
    return claimed


def _priority(write: Write, now: datetime) -> _Priority:
    if write.seed:
        return _Priority.LONG_WAITING_IDEA if now - write.queued_at >= _LONG_WAIT else _Priority.IDEA
    if write.attention is None:
        return _Priority.QUESTION_ON_A_LABEL if write.decision else _Priority.REPLY
    return _Priority.URGENT_QUESTION if write.attention == "urgent" else _Priority.QUESTION


def _is_resting(write: Write, now: datetime) -> bool:
    """Says whether a write was refused more than once, and lately. Trying it would cost every idle run two commits."""
    return write.refusals > 1 and write.refused_at is not None and now - write.refused_at < _REST_AFTER_REFUSALS


def _has_room(write: Write, outbox: list[Write], limits: Attention, now: datetime) -> bool:
    """Says whether the attention budget allows one more Issue of this write's urgency."""
    this_week = [other for other in outbox if other.attention and _counts_this_week(other, now)]
    if not limits.issues_per_week or len(this_week) >= limits.issues_per_week + limits.urgent_extra:
        return False
    ordinary = [other for other in this_week if other.attention == "ordinary"]
    return write.attention == "urgent" or len(ordinary) < limits.issues_per_week


def _counts_this_week(write: Write, now: datetime) -> bool:
    if write.status == "claimed":
        return True  # It may have become an Issue.
    return write.receipt is not None and now - write.receipt.at <= _WEEK
