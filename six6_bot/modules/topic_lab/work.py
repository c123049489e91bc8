"""One round of the seeds, from their maturity to their Issues."""

from functools import partial

from six6_bot.modules import Context
from six6_bot.modules.topic_lab import growth, issue_outcome, matching, planting, tasks
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import NOTE
from six6_bot.store.files import SEEDS, advance_reader, reader_position
from six6_bot.threads.event import News

_READER = "topic-lab"


def run(context: Context) -> list[Thought]:
    """Brings each seed's maturity up to date, carries out the inbox's tasks, and plants what is ripe."""
    store = context.store
    lab = Lab(context, SEEDS.load(store))
    new_signals = context.world.news(reader_position(store, _READER)) if lab.seeds else []

    planting.mark_planted(lab)
    context.each_alone(lab.active_seeds(), "grow the seed", lambda seed: _grow(lab, seed, new_signals))
    context.alone("compare the news with the seeds", partial(matching.water_with_news, lab, new_signals))
    inbox_thoughts = context.process_inbox(partial(tasks.handle, lab))
    context.each_alone(lab.active_seeds(), "compost the seed", partial(growth.compost_if_neglected, lab))

    # An idle run saves nothing, so only a run that will be saved looks at planting.
    if any([new_signals, inbox_thoughts, lab.thoughts, not context.is_idle, context.is_requested]):
        context.each_alone(lab.active_seeds(), "check the sources of", partial(planting.drop_if_unfounded, lab))
        context.each_alone(lab.active_seeds(), "look for a fix of", partial(planting.end_if_fixed, lab))
        context.each_alone(lab.active_seeds(), "plant the seed", partial(planting.queue_if_ripe, lab))
        context.each_alone(lab.seeds, "follow the seed", partial(issue_outcome.follow, lab))
    advance_reader(store, _READER, context.world.journal.head)
    SEEDS.save(store, lab.seeds)
    return lab.thoughts + inbox_thoughts


def _grow(lab: Lab, seed: Seed, new_signals: list[News]) -> None:
    is_brought_in = seed.growth is None and seed.origin is None
    growth.update_maturity(lab, seed, new_signals)
    if is_brought_in:
        # Notes may have spoken of a seed between the day on which it was written and the run that first sees it.
        matching.water_by_words(lab, [seed], lab.context.world.journal.latest(NOTE))


def mark_planted_after_delivery(context: Context) -> list[Thought]:
    """Marks the seeds whose Issues this run has just opened as planted, so that they need not wait for the next."""
    lab = Lab(context, SEEDS.load(context.store))
    planting.mark_planted(lab)
    if lab.thoughts:
        # If the state branch was reset, delivery has found the existing Issue, which may be answered already.
        context.each_alone(lab.seeds, "follow the seed", partial(issue_outcome.follow, lab))
    SEEDS.save(context.store, lab.seeds)
    return lab.thoughts
