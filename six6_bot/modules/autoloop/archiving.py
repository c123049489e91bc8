"""Moves old decisions that can no longer matter to the archive."""

from datetime import datetime

from six6_bot.modules import Context
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.decisions import Decision
from six6_bot.rules import rule_of
from six6_bot.store.files import DECISIONS, FINDINGS


def archive_decisions(context: Context, settled_before: datetime) -> int:
    """Archives what is spent, and returns how many decisions that was."""
    open_ids = {finding.id for finding in FINDINGS.view(context.store).open}
    spent: list[Decision] = []
    kept: list[Decision] = []
    for decision in DECISIONS.view(context.store):
        is_spent = _is_spent(decision, settled_before) and decision.id not in open_ids
        (spent if is_spent else kept).append(decision)
    DecisionQueue(context, kept).save(archived=spent)
    return len(spent)


def _is_spent(decision: Decision, settled_before: datetime) -> bool:
    """Says whether a decision can no longer matter. A no, a mute, and what can come back in other words always can."""
    if decision.muted or decision.settled_at is None or decision.settled_at >= settled_before:
        return False
    if decision.status in ("approved", "expired"):
        return rule_of(decision.finding).matter.cannot_recur
    return decision.status in ("withdrawn", "dismissed", "remembered")
