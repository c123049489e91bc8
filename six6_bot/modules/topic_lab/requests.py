"""A maintainer's word on a seed: water it, or decline it."""

from six6_bot.modules.topic_lab import fate, growth
from six6_bot.modules.topic_lab.garden import Garden
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.outbox import Action, Write
from six6_bot.protocol.seeds import Seed
from six6_bot.recall.wording import gist
from six6_bot.store.files import enqueue
from six6_bot.store.inbox import answer
from six6_bot.text.inert import one_line
from six6_bot.text.phrases import listing


def serve(garden: Garden, task: Task) -> list[Thought]:
    seed = _meant(garden, task)
    if task.type == "topic-lab-water":
        _water(garden, seed, task)
    else:
        _decline(garden, seed, task)
    return []


def _meant(garden: Garden, task: Task) -> Seed:
    """By its id, or by words of its topic that fit no other."""
    wanted = (task.seed_id or task.topic or "").strip("`[] ")
    living_first = sorted(garden.seeds, key=lambda seed: seed.status != "active")
    if seed := next((seed for seed in living_first if seed.id == wanted), None):
        return seed
    fitting = [seed for seed in garden.living() if gist(wanted) and gist(wanted) <= gist(seed.topic)]
    if len(fitting) == 1:
        return fitting[0]
    growing = listing(f'{seed.id} ("{seed.topic}")' for seed in (fitting or garden.living())[-5:])
    fault = (
        f'{"Several seeds fit" if fitting else "No seed fits"} "{one_line(wanted)}"' if wanted else "No seed was named"
    )
    raise Invalid(fault, f"Give an id, such as {growing}." if growing else "None is growing.")


def _water(garden: Garden, seed: Seed, task: Task) -> None:
    context = garden.context
    if seed.status == "planted":
        garden.think(seed, "Needs no water, being planted")
    else:
        if seed.status == "composted":
            seed.status, seed.maturity = "active", max(seed.maturity, context.settings.ideas.compost_at)
        garden.growth(seed).by_hand += 1
        growth.add_water(garden, seed, context.now)
        garden.think(seed, f"Watered to {seed.maturity} on request", [task.cause] if task.cause else [])
        garden.emit(seed, "seed-watered")
    answer(context.store, context.now, task, "watered", seed=seed, ideas=context.settings.ideas)


def _decline(garden: Garden, seed: Seed, task: Task) -> None:
    store, now, planting = garden.context.store, garden.context.now, seed.planting
    if planting is None:
        seed.status = "composted"
    fate.settle(garden, seed, "declined", task.cause, one_line(task.reason or ""))
    said = answer(store, now, task, "rejected")
    if planting and planting.repo == garden.context.reach.home:
        close = Action(verb="close", repo=planting.repo, number=planting.number, reason="not_planned")
        key = digest(task.cause.id if task.cause else now, seed.id, "close")
        enqueue(store, Write(id=key, action=close, queued_at=now, cause_at=now, after=[said.id] if said else []))
