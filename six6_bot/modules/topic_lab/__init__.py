"""Topic-lab: waters seeds from outside evidence, lets the neglected ones decay, and plants the ripe ones as Issues."""

from six6_bot.modules import Context
from six6_bot.modules.topic_lab import fate, growth, planting, requests
from six6_bot.modules.topic_lab.garden import Garden
from six6_bot.protocol.findings import Thought
from six6_bot.store.files import SEEDS, advance, position
from six6_bot.store.inbox import work_off


def run(context: Context) -> list[Thought]:
    store, log = context.store, context.world.log
    garden = Garden(context, SEEDS.load(store))
    new = log.after(position(store, "topic-lab")) if garden.seeds else []
    planting.take_receipts(garden)
    for seed in garden.living():
        growth.tend(garden, seed, new)
    asked = work_off(store, context.now, "topic-lab", lambda task: requests.serve(garden, task))
    for seed in garden.living():
        growth.compost_if_spent(garden, seed)
    if new or asked or garden.thoughts or context.worked or context.forced == "topic-lab":
        for seed in garden.living():
            planting.consider(garden, seed)
        for seed in garden.seeds:
            planting.adopt(garden, seed)
            fate.follow(garden, seed)
    advance(store, "topic-lab", log.head)
    garden.save()
    return garden.thoughts + asked


def take_receipts(context: Context) -> list[Thought]:
    """After delivery, so that a seed is planted in the run that opened its Issue."""
    garden = Garden(context, SEEDS.load(context.store))
    planting.take_receipts(garden)
    for seed in garden.seeds if garden.thoughts else []:
        fate.follow(garden, seed)  # After a rollback, the Issue that was found again may have its answer already.
    garden.save()
    return garden.thoughts
