"""What became of a planted idea's Issue."""

from six6_bot.modules.topic_lab.garden import Garden
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.seeds import Fate, Seed
from six6_bot.protocol.signals import Signal, thread_subject

_TOLD: dict[Fate, str] = {"done": "Done", "declined": "Declined", "closed": "Closed with no verdict"}


def follow(garden: Garden, seed: Seed) -> None:
    """Works from the thread and not from a position, so a close is found even if it was read before the receipt."""
    planting = seed.planting
    item = garden.context.world.item(thread_subject(planting.repo, planting.number)) if planting else None
    if planting is None or item is None:
        return
    for votes in [signal for signal in item.signals if signal.kind == "reactions"][-1:]:
        counts = int(votes.facts["up"]), int(votes.facts["down"])
        if counts != (planting.up, planting.down):
            planting.up, planting.down = counts
            garden.think(seed, f"Thumbs are {planting.up} up and {planting.down} down")
    change = item.last_state
    if change is None or (planting.fate_at and change.at <= planting.fate_at):
        return
    cause = Evidence.of(change, f"#{planting.number}")
    if change.kind == "closed":
        fate = _fate(change)
        settle(garden, seed, fate, cause, "closed as not planned" * (fate == "declined"))
    elif planting.fate:
        planting.fate, planting.fate_at = None, change.at
        garden.think(seed, "Reopened", [cause])
        garden.emit(seed, "seed-reopened", cause=cause)


def _fate(closing: Signal) -> Fate:
    if closing.trust != "writer" or closing.state == "duplicate":
        return "closed"
    return "declined" if closing.state == "not_planned" else "done"


def settle(garden: Garden, seed: Seed, fate: Fate, cause: Evidence | None, why: str) -> None:
    if seed.planting:
        seed.planting.fate, seed.planting.fate_at = fate, cause.at if cause else garden.context.now
    garden.think(seed, _TOLD[fate] + f" ({why})" * bool(why), [cause] if cause else [])
    garden.emit(seed, f"seed-{fate}", why, cause)
