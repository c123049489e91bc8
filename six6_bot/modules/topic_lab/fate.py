"""What became of a planted idea's Issue."""

from datetime import timedelta

from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.outbox import Action, Write
from six6_bot.protocol.seeds import Fate, Planting, Seed
from six6_bot.protocol.signals import Signal, item_subject
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

_LONG_SILENCE = timedelta(days=30)
_TOLD: dict[Fate, str] = {"done": "Done", "declined": "Declined", "closed": "Closed with no verdict"}


def follow(lab: Lab, seed: Seed) -> None:
    """Works from the thread and not from a position, so a close is found even if it was read before the receipt."""
    planting = seed.planting
    item = lab.context.world.item(item_subject(planting.repo, planting.number)) if planting else None
    if planting is None:
        return
    _note_silence(lab, seed, planting, item.signals if item else [])
    if item is None:
        return
    for votes in [signal for signal in item.signals if signal.kind == "reactions"][-1:]:
        counts = int(votes.facts["up"]), int(votes.facts["down"])
        if counts != (planting.up, planting.down):
            planting.up, planting.down = counts
            lab.think(seed, f"Thumbs are {planting.up} up and {planting.down} down")
    # A comment and a close in the same second are "Close with comment", and the comment says more.
    for signal in sorted(item.signals, key=lambda signal: (signal.at, signal.kind != "command", signal.seq)):
        if planting.fate_at is None or signal.at > planting.fate_at:
            _take(lab, seed, planting, signal)


def _note_silence(lab: Lab, seed: Seed, planting: Planting, heard: list[Signal]) -> None:
    context = lab.context
    is_due = _LONG_SILENCE <= context.now - planting.at < 3 * _LONG_SILENCE and context.settings.attention.learn
    was_heard = planting.fate or planting.ignored or any(s.by_maintainer or s.facts.get("swing") for s in heard)
    if is_due and not (was_heard or seed.by_hand or context.repos_with_backlog()):
        planting.ignored = True
        lab.think(seed, f"No maintainer has reacted in {_LONG_SILENCE.days} days")
        lab.emit(seed, "seed-ignored")


def _take(lab: Lab, seed: Seed, planting: Planting, signal: Signal) -> None:
    cause = Evidence.of(signal, f"#{planting.number}")
    if signal.kind == "command" and signal.state == "reject" and planting.fate != "declined":
        decline(lab, seed, cause, signal.excerpt)
    elif signal.kind == "closed" and not planting.fate:
        fate = _fate(signal)
        _settle(lab, seed, fate, cause, "closed as not planned" * (fate == "declined"))
    elif signal.kind == "reopened" and planting.fate:
        planting.fate, planting.fate_at = None, signal.at
        lab.think(seed, "Reopened", [cause])
        lab.emit(seed, "seed-reopened", cause=cause)


def decline(lab: Lab, seed: Seed, comment: Evidence | None, why: str) -> None:
    now, planting = lab.context.now, seed.planting
    _settle(lab, seed, "declined", comment, shorten(one_line(why), 300))
    if planting is None:
        seed.status = "composted"
    elif planting.repo == lab.context.access.home:
        replies = [lab.context.reply(comment, "rejected")] if comment else []
        close = Action(verb="close", repo=planting.repo, number=planting.number, reason="not_planned")
        key = digest(comment.id if comment else now, seed.id, "close")
        lab.context.outbox.add(Write(id=key, action=close, queued_at=now, cause_at=now, after=replies))


def _fate(closing: Signal) -> Fate:
    if closing.trust != "writer" or closing.state == "duplicate":
        return "closed"
    return "declined" if closing.state == "not_planned" else "done"


def _settle(lab: Lab, seed: Seed, fate: Fate, cause: Evidence | None, why: str) -> None:
    if seed.planting:
        seed.planting.fate, seed.planting.fate_at = fate, cause.at if cause else lab.context.now
    lab.think(seed, _TOLD[fate] + f" ({why})" * bool(why), [cause] if cause else [])
    lab.emit(seed, f"seed-{fate}", why, cause)
