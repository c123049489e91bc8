"""Topic-lab: waters seeds from outside evidence, lets the neglected ones decay, and plants the ripe ones as Issues."""

from six6_bot.modules import Context
from six6_bot.modules.topic_lab import fate, growth, planting, requests
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.findings import Thought
from six6_bot.store.files import SEEDS, advance_reader, reader_position


def run(context: Context) -> list[Thought]:
    store, log = context.store, context.world.log
    lab = Lab(context, SEEDS.load(store))
    new = log.after(reader_position(store, "topic-lab")) if lab.seeds else []
    planting.take_receipts(lab)
    for seed in lab.living():
        growth.tend(lab, seed, new)
    asked = context.process_inbox("topic-lab", lambda task: requests.serve(lab, task))
    for seed in lab.living():
        growth.compost_if_spent(lab, seed)
    if new or asked or lab.thoughts or context.jobs_with_thoughts or context.requested_job == "topic-lab":
        for seed in lab.living():
            planting.consider(lab, seed)
        for seed in lab.seeds:
            planting.adopt(lab, seed)
            fate.follow(lab, seed)
    advance_reader(store, "topic-lab", log.head)
    lab.save()
    return lab.thoughts + asked


def take_receipts(context: Context) -> list[Thought]:
    """After delivery, so that a seed is planted in the run that opened its Issue."""
    lab = Lab(context, SEEDS.load(context.store))
    planting.take_receipts(lab)
    for seed in lab.seeds if lab.thoughts else []:
        fate.follow(lab, seed)  # After a rollback, the Issue that was found again may have its answer already.
    lab.save()
    return lab.thoughts
