"""A maintainer's word on a seed: water it, or decline it."""

from six6_bot.modules.topic_lab import fate, growth
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import item_subject
from six6_bot.text.inert import one_line
from six6_bot.text.phrases import listing
from six6_bot.text.wording import key_terms


def serve(lab: Lab, task: Task) -> list[Thought]:
    seed = _meant(lab, task)
    if task.type == "topic-lab-water":
        _water(lab, seed, task)
    else:
        fate.decline(lab, seed, None, task.reason or "")
    return []


def _meant(lab: Lab, task: Task) -> Seed:
    """By its id, by words of its topic that fit no other, or by the thread that the comment is in."""
    wanted = (task.seed_id or task.topic or "").strip("`[] ")
    living_first = sorted(lab.seeds, key=lambda seed: seed.status != "active")
    if seed := next((seed for seed in living_first if seed.id == wanted), None):
        return seed
    if task.cause and not wanted and (here := [s for s in living_first if task.cause.subject in _threads(s)]):
        return next((seed for seed in reversed(here) if seed.status == "active"), here[0])
    fitting = [seed for seed in lab.living() if key_terms(wanted) and key_terms(wanted) <= key_terms(seed.topic)]
    if len(fitting) == 1:
        return fitting[0]
    growing = listing(f'{seed.id} ("{seed.topic}")' for seed in (fitting or lab.living())[-5:])
    fault = (
        f'{"Several seeds fit" if fitting else "No seed fits"} "{one_line(wanted)}"' if wanted else "No seed was named"
    )
    raise Invalid(fault, f"Give an id, such as {growing}." if growing else "None is growing.")


def _threads(seed: Seed) -> set[str]:
    own = [item_subject(seed.planting.repo, seed.planting.number)] if seed.planting else []
    return {*own, *(item.subject for item in seed.evidence)}


def _water(lab: Lab, seed: Seed, task: Task) -> None:
    context = lab.context
    if seed.status == "planted":
        lab.think(seed, "Needs no water, being planted")
    else:
        if seed.status == "composted":
            seed.status, seed.maturity = "active", max(seed.maturity, context.settings.ideas.compost_at)
        lab.growth(seed).by_hand += 1
        growth.add_water(lab, seed, context.now)
        lab.think(seed, f"Watered to {seed.maturity} on request", [task.cause] if task.cause else [])
        lab.emit(seed, "seed-watered")
    context.reply_to_task(task, "watered", seed=seed, ideas=context.settings.ideas)
