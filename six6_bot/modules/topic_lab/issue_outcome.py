"""Follows a planted seed's Issue, and records what became of it. The seed stores that as its `fate`."""

from datetime import datetime, timedelta

from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.outbox import Action, Write
from six6_bot.protocol.seeds import Fate, Planting, Seed
from six6_bot.protocol.signals import Signal, thread_subject
from six6_bot.text.inert import one_line
from six6_bot.threads.event import News

_IGNORED_AFTER = timedelta(days=30)
_TOO_OLD_TO_JUDGE = timedelta(days=90)
_FATE_IN_WORDS: dict[Fate, str] = {"done": "Done", "declined": "Declined", "closed": "Closed with no verdict"}


def follow(lab: Lab, seed: Seed) -> None:
    """Records the votes on a seed's Issue, and whether it was ignored, rejected, closed or reopened.

    It reads all of the Issue's signals and not only the new ones, since a close may be read before the receipt.
    """
    planting = seed.planting
    if planting is None:
        return
    signals = lab.context.world.happened_on(thread_subject(planting.repo, planting.number))
    _record_if_ignored(lab, seed, planting, signals)
    _record_votes(lab, seed, planting, signals)
    for signal in sorted(signals, key=_in_order_of_events):
        if planting.fate_at is None or signal.at > planting.fate_at:
            _apply_signal(lab, seed, planting, signal)


def _in_order_of_events(signal: News) -> tuple[datetime, bool, int]:
    """Returns a sort key. "Close with comment" gives two signals in one second, and the command says more."""
    return signal.at, signal.kind != "command", signal.seq


def _record_if_ignored(lab: Lab, seed: Seed, planting: Planting, signals: list[News]) -> None:
    """Reports, once, that no maintainer has reacted for a long time to an Issue that was the bot's own idea."""
    context = lab.context
    age = context.now - planting.at
    if not context.settings.attention.learn or not _IGNORED_AFTER <= age < _TOO_OLD_TO_JUDGE:
        return
    if planting.fate or planting.ignored or seed.by_hand:
        return
    if any(signal.by_maintainer or (isinstance(signal, Signal) and signal.facts.get("swing")) for signal in signals):
        return
    if context.repos_with_backlog():
        return  # A reply may be among the comments that are not read yet.
    planting.ignored = True
    lab.add_thought(seed, f"No maintainer has reacted in {_IGNORED_AFTER.days} days")
    lab.emit_event(seed, "seed-ignored")


def _record_votes(lab: Lab, seed: Seed, planting: Planting, signals: list[News]) -> None:
    """Copies the latest count of thumbs up and down, if it has changed."""
    counts = [signal for signal in signals if isinstance(signal, Signal) and signal.kind == "reactions"]
    if not counts:
        return
    latest = counts[-1]
    up = int(latest.facts["up"])
    down = int(latest.facts["down"])
    if up != planting.up or down != planting.down:
        planting.up = up
        planting.down = down
        lab.add_thought(seed, f"Thumbs are {up} up and {down} down")


def _apply_signal(lab: Lab, seed: Seed, planting: Planting, signal: News) -> None:
    """Changes the seed's fate if the signal rejects, closes or reopens its Issue."""
    cause = Evidence.of(signal, f"#{planting.number}")
    is_rejection = signal.kind == "command" and signal.state == "reject"
    if is_rejection and planting.fate != "declined":
        decline(lab, seed, comment=cause, reason=signal.excerpt)
    elif signal.kind == "closed" and not planting.fate:
        fate = _fate_from_closing(signal)
        reason = "closed as not planned" if fate == "declined" else ""
        record_fate(lab, seed, fate, cause=cause, reason=reason)
    elif signal.kind == "reopened" and planting.fate:
        planting.fate = None
        planting.fate_at = signal.at
        lab.add_thought(seed, "Reopened", [cause])
        lab.emit_event(seed, "seed-reopened", cause=cause)


def decline(lab: Lab, seed: Seed, *, comment: Evidence | None, reason: str) -> None:
    """Records that a maintainer declined a seed. Closes its Issue, or composts it if it has none."""
    record_fate(lab, seed, "declined", cause=comment, reason=one_line(reason))
    if seed.planting is None:
        seed.status = "composted"
    elif seed.planting.repo == lab.context.access.home:
        _queue_closing(lab, seed, seed.planting, comment)


def _queue_closing(lab: Lab, seed: Seed, planting: Planting, comment: Evidence | None) -> None:
    """Queues the write that closes a seed's Issue. If a comment asked for it, the reply to that goes first."""
    context = lab.context
    reply_ids = []
    if comment:
        has_pull = bool(planting.pull) or any(write.status != "failed" for write in pull_writes(lab, seed))
        reply_ids.append(context.reply(comment, "rejected_after_yes" if has_pull else "rejected", pull=planting.pull))
    close = Action(verb="close", repo=planting.repo, number=planting.number, reason="not_planned")
    write_id = digest(comment.id if comment else context.now, seed.id, "close")
    context.outbox.add(Write(id=write_id, action=close, queued_at=context.now, cause_at=context.now, after=reply_ids))


def pull_writes(lab: Lab, seed: Seed) -> list[Write]:
    """Returns the writes that open the pull request for a seed's change."""
    change = seed.growth.change if seed.growth else None
    branch = change.actions[0].branch if change else None
    return [write for write in lab.context.outbox.writes() if write.action.branch == branch]


def _fate_from_closing(closing: News) -> Fate:
    """Returns what a close means. It is a verdict only from someone with write access, and not for a duplicate."""
    if closing.trust != "writer" or closing.state == "duplicate":
        return "closed"
    if closing.state == "not_planned":
        return "declined"
    return "done"


def record_fate(lab: Lab, seed: Seed, fate: Fate, *, cause: Evidence | None, reason: str) -> None:
    if seed.planting:
        seed.planting.fate = fate
        seed.planting.fate_at = cause.at if cause else lab.context.now
    text = _FATE_IN_WORDS[fate]
    if reason:
        text += f" ({reason})"
    lab.add_thought(seed, text, [cause] if cause else [])
    lab.emit_event(seed, f"seed-{fate}", reason=reason, cause=cause)
