"""Decides which writes go out in this run: the attention budget, and the claim that makes each happen once."""

from collections.abc import Callable
from datetime import datetime, timedelta

from six6_bot.protocol.outbox import Write
from six6_bot.protocol.settings import Attention, Settings

_WEEK = timedelta(days=7)
_IDEA_WAITS = timedelta(days=14)
_CLAIM_MARGIN = timedelta(minutes=15)


def claim(
    outbox: list[Write],
    settings: Settings,
    now: datetime,
    run: str,
    is_ready: Callable[[Write], bool],
    weights: dict[str, float],
) -> list[Write]:
    """Marks the writes as claimed, and returns them in the order of delivery.

    `weights` is by decision or seed. Among equals, the kind that maintainers have welcomed goes first.
    """
    claimed: list[Write] = []
    for write in sorted(outbox, key=lambda write: (_turn(write, now), -weights.get(write.decision or write.seed, 0))):
        unsettled = {other.id for other in outbox if not other.settled and other not in claimed}
        if write.status != "pending" or not unsettled.isdisjoint(write.after):
            continue
        if not is_ready(write) or (write.attention and not _has_room(write, outbox, settings.attention, now)):
            continue
        write.status, write.claimed_by, write.claimed_at = "claimed", run, now
        write.claimed_until = now + settings.deadline + _CLAIM_MARGIN
        write.expires_at = now + settings.questions.expire_after if write.decision else None
        claimed.append(write)
    return claimed


def _turn(write: Write, now: datetime) -> int:
    """Answers, urgent questions, ideas that have waited long, other questions, other ideas."""
    if write.seed:
        return 2 if now - write.queued_at >= _IDEA_WAITS else 4
    return {None: 0, "urgent": 1, "ordinary": 3}[write.attention]


def is_resting(write: Write, now: datetime) -> bool:
    """A write that is refused again and again would otherwise cost every idle run two commits."""
    return write.refusals > 1 and write.refused_at is not None and now - write.refused_at < timedelta(days=1)


def _has_room(write: Write, outbox: list[Write], limits: Attention, now: datetime) -> bool:
    """A claim counts as an Issue, since it may have become one."""
    opened = [
        other.attention
        for other in outbox
        if other.attention
        and (other.status == "claimed" or (other.receipt is not None and now - other.receipt.at <= _WEEK))
    ]
    if not limits.issues_per_week or len(opened) >= limits.issues_per_week + limits.urgent_extra:
        return False
    return write.attention == "urgent" or opened.count("ordinary") < limits.issues_per_week
