"""Hands the findings that are ready for a question to autoloop, as far as there is room among those that wait."""

from collections import Counter

from six6_bot.modules import Context
from six6_bot.protocol.findings import Finding, question_order
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.limits import QUESTIONS_WAITING
from six6_bot.protocol.subconscious import Escalation, Subconscious
from six6_bot.rules.own.stored import OWN_QUESTIONS_WAITING, is_by_own_rule
from six6_bot.store.files import DECISIONS, INBOX


def escalate(context: Context, subconscious: Subconscious, findings: list[Finding]) -> list[Finding]:
    """Puts a task in the inbox for each finding that has become ready, and returns those findings."""
    decisions = DECISIONS.view(context.store)
    waiting = Counter(_queue_of(decision.finding) for decision in decisions if decision.status == "waiting")
    escalated = []
    for finding in sorted(findings, key=question_order):
        if finding.ask and not finding.escalated:
            queue = _queue_of(finding)
            length = OWN_QUESTIONS_WAITING if queue else QUESTIONS_WAITING
            if waiting[queue] >= length and not finding.urgent:
                continue  # It stays in the brief, and gets its turn when there is room.
            waiting[queue] += 1
            _hand_over(context, subconscious, finding)
            escalated.append(finding)
        finding.escalated = finding.ask
    return escalated


def _queue_of(finding: Finding) -> str | None:
    """Each of a project's own rules has a queue of its name. The built-in rules share one."""
    return finding.rule if is_by_own_rule(finding) else None


def _hand_over(context: Context, subconscious: Subconscious, finding: Finding) -> None:
    now = context.now
    reason = finding.summary
    task = Task(type="escalation", ts=int(now.timestamp()), source=finding.thread, finding=finding.id, reason=reason)
    INBOX.append(context.store, task)
    history = subconscious.escalation_history
    history.append(Escalation(thread=finding.thread, reason=reason, timestamp=now.isoformat()))
    del history[: -context.settings.tick.caps.escalations]
