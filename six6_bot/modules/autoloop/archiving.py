"""Moves old decisions that can no longer matter to the archive."""

from datetime import datetime

from six6_bot.modules import Context
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.decisions import Decision
from six6_bot.rules import rule_of


def archive_decisions(context: Context, settled_before: datetime) -> int:
    """Archives what is spent, and returns how many decisions that was."""
    queue = DecisionQueue.load(context)
    open_ids = {finding.id for finding in queue.findings.open}
    return queue.archive(lambda decision: _is_spent(decision, settled_before) and decision.id not in open_ids)


def _is_spent(decision: Decision, settled_before: datetime) -> bool:
    """Says whether a decision can no longer matter. A no, a mute, and what can come back in other words always can."""
    if decision.muted or decision.settled_at is None or decision.settled_at >= settled_before:
        return False
    if decision.status in ("approved", "expired"):
        return rule_of(decision.finding).matter.cannot_recur
    return decision.status in ("withdrawn", "dismissed", "remembered")
