"""Runs the senses and stores what is new."""

from collections import Counter
from collections.abc import Sequence

from six6_bot.modules import Context
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.ports import Deadline
from six6_bot.protocol.signals import LOCAL, Signal
from six6_bot.senses.observations import observation_signal
from six6_bot.senses.reading import Reading, Sense
from six6_bot.senses.registry import kind_of
from six6_bot.senses.workflows import WORKFLOWS
from six6_bot.store.files import CURSORS, DECISIONS, OUTBOX, SEEDS
from six6_bot.text.phrases import count, listing


def sense(context: Context, senses: Sequence[Sense], deadline: Deadline) -> list[Thought]:
    store, log = context.store, context.world.log
    ideas = [seed.planting for seed in SEEDS.view(store) if seed.planting]
    reading = Reading(context.now, context.settings, deadline, CURSORS.load(store), log, OUTBOX.view(store), ideas)
    reading.questions = {d.issue_number for d in DECISIONS.view(store) if d.status == "open" and d.on_own_issue}
    reading.checks = {WORKFLOWS} if context.wants_check(WORKFLOWS) else set()
    for one in senses:
        try:
            one.read(reading)
        except Exception as error:
            message = f"A sense failed ({type(error).__name__}: {error})"
            reading.notices.append(Notice("senses", "error", message, "Please report this as a bug."))
    told = context.process_inbox("senses", lambda task: _observe(reading, task))
    context.notices += reading.notices
    context.caught_up |= reading.caught_up
    new = log.add(reading.signals, context.now) if reading.signals else []
    reading.cursors.head = log.head
    CURSORS.save(store, reading.cursors)
    return _news(context, reading, new) + told


def _observe(reading: Reading, task: Task) -> list[Thought]:
    reading.signals.append(observation_signal(task, reading.now))
    return []


def _news(context: Context, reading: Reading, new: list[Signal]) -> list[Thought]:
    watched = [repo for repo in reading.started if repo != LOCAL]
    if watched:
        return [Thought(f"Began to watch {listing(watched)}" + (f", and read {_tally(new)}" if new else ""))]
    if len(new) == 1 and new[0].title:
        return [Thought(f"Read {_tally(new)}: {new[0].title}", [context.world.cite(new[0])])]
    if new:
        return [Thought(f"Read {_tally(new)}", [context.world.cite(signal, signal.kind) for signal in new[:10]])]
    return [Thought("Read on, and found nothing new")] if reading.progressed else _first_look(reading)


def _first_look(reading: Reading) -> list[Thought]:
    """The local tracker's cursor must be saved, or its first comment would pass for background."""
    return [Thought("Began to watch the local tracker")] if reading.started else []


def _tally(signals: list[Signal]) -> str:
    kinds = Counter(kind_of(signal).noun for signal in signals)
    return listing(count(number, noun) for noun, number in kinds.most_common())
