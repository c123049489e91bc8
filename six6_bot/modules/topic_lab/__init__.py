"""Topic-lab: grows seeds, and opens an Issue for each one that enough people want.

A seed has a maturity from 0 to 100. Outside evidence *waters* it, which raises the maturity, and time lowers it.
A seed that falls too low is *composted*. One that rises high enough is *ripe*, and is *planted* as an Issue.
"""

from functools import partial

from six6_bot.modules import Context
from six6_bot.modules.topic_lab import growth, issue_outcome, matching, planting, pull_outcome, tasks
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import NOTE
from six6_bot.store.files import SEEDS, advance_reader, reader_position
from six6_bot.threads.event import News

_JOB = "topic-lab"


def run(context: Context) -> list[Thought]:
    """Brings each seed's maturity up to date, carries out the inbox's tasks, and plants what is ripe."""
    store = context.store
    log = context.world.journal
    lab = Lab(context, SEEDS.load(store))
    new_signals = []
    if lab.seeds:
        new_signals = context.world.news(reader_position(store, _JOB))

    planting.mark_planted(lab)
    brought_in = [seed for seed in lab.active_seeds() if seed.growth is None and seed.origin is None]
    context.each_alone(lab.active_seeds(), "grow the seed", lambda seed: growth.update_maturity(lab, seed, new_signals))
    context.alone("compare the news with the seeds", lambda: _match(lab, new_signals, brought_in))
    inbox_thoughts = context.process_inbox(lambda task: tasks.handle(lab, task))
    context.each_alone(lab.active_seeds(), "compost the seed", partial(growth.compost_if_neglected, lab))

    # An idle run saves nothing, so only a run that will be saved looks at planting.
    has_news = any([new_signals, inbox_thoughts, lab.thoughts, context.jobs_with_thoughts])
    if has_news or context.is_requested:
        _plant_and_follow(lab)
    advance_reader(store, _JOB, log.head)
    lab.save()
    return lab.thoughts + inbox_thoughts


def _match(lab: Lab, new_signals: list[News], brought_in: list[Seed]) -> None:
    """Waters the seeds of which new reports and notes speak."""
    matching.find_candidates(lab, lab.active_seeds(), new_signals)
    matching.find_likely_candidates(lab)
    if brought_in:
        # Notes may have spoken of a seed between the day on which it was written and the run that first sees it.
        matching.find_candidates(lab, brought_in, [*lab.context.world.journal.latest(NOTE)])
    matching.confirm(lab)


def _plant_and_follow(lab: Lab) -> None:
    """Queues the Issues of ripe seeds, and reads what has happened in the Issues of planted ones."""
    lab.context.each_alone(lab.active_seeds(), "plant the seed", partial(planting.queue_if_ripe, lab))
    lab.context.each_alone(lab.seeds, "follow the seed", partial(_follow, lab))


def _follow(lab: Lab, seed: Seed) -> None:
    planting.adopt_existing_issue(lab, seed)
    pull_outcome.follow(lab, seed)
    issue_outcome.follow(lab, seed)


def mark_planted_after_delivery(context: Context) -> list[Thought]:
    """Marks the seeds whose Issues this run has just opened as planted, so that they need not wait for the next."""
    lab = Lab(context, SEEDS.load(context.store))
    planting.mark_planted(lab)
    if lab.thoughts:
        # If the state branch was reset, delivery has found the existing Issue, which may be answered already.
        context.each_alone(lab.seeds, "follow the seed", partial(issue_outcome.follow, lab))
    lab.save()
    return lab.thoughts
