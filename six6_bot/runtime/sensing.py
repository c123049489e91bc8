"""Runs the senses and stores what is new."""

from collections import Counter
from collections.abc import Sequence

from six6_bot.modules import Context
from six6_bot.modules.autoloop.commands import paragraph_commands
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.ports import Deadline
from six6_bot.protocol.signals import LOCAL, Signal
from six6_bot.senses.observations import observation_signal
from six6_bot.senses.reading import Reading, Sense
from six6_bot.senses.registry import kind_of
from six6_bot.senses.workflows import WORKFLOWS
from six6_bot.store.files import CURSORS, DECISIONS, SEEDS
from six6_bot.text.phrases import count, listing

_MOST_CITED_SIGNALS = 10


def sense(context: Context, senses: Sequence[Sense], deadline: Deadline) -> list[Thought]:
    """Reads every sense and the inbox's observations, stores the new signals, and returns what to say about them."""
    reading = _start_reading(context, deadline)
    for each_sense in senses:
        try:
            each_sense.read(reading)
        except Exception as error:
            message = f"A sense failed ({type(error).__name__}: {error})"
            reading.notices.append(Notice("senses", "error", message, "Please report this as a bug."))
    inbox_thoughts = context.process_inbox("senses", lambda task: _add_observation(reading, task))
    context.notices += reading.notices
    context.caught_up |= reading.caught_up
    log = context.world.log
    # Adding to the log loads the whole working set, which an idle run need not pay for.
    new = log.add(reading.signals, context.now) if reading.signals else []
    reading.cursors.head = log.head
    CURSORS.save(context.store, reading.cursors)
    access_thoughts = [Thought(line) for line in reading.access_news]
    return access_thoughts + _describe_reading(context, reading, new) + inbox_thoughts


def _start_reading(context: Context, deadline: Deadline) -> Reading:
    store = context.store
    open_decisions = [decision for decision in DECISIONS.view(store) if decision.status == "open"]
    return Reading(
        now=context.now,
        settings=context.settings,
        deadline=deadline,
        cursors=CURSORS.load(store),
        world=context.world,
        bot_writes=context.outbox.writes(),
        idea_issues=[seed.planting for seed in SEEDS.view(store) if seed.planting],
        open_questions={decision.issue_number for decision in open_decisions if decision.on_own_issue},
        health_checks={WORKFLOWS} if context.wants_check(WORKFLOWS) else set(),
        paragraph_commands=paragraph_commands(),
    )


def _add_observation(reading: Reading, task: Task) -> list[Thought]:
    """Adds the task's signal. It needs no thought of its own, since it is counted with the other signals."""
    reading.signals.append(observation_signal(task, reading.now))
    return []


def _describe_reading(context: Context, reading: Reading, new: list[Signal]) -> list[Thought]:
    """Returns a thought if the reading is worth a commit. Without one, the cursors are not saved."""
    newly_watched = [repo for repo in reading.new_repos if repo != LOCAL]
    if newly_watched:
        message = f"Began to watch {listing(newly_watched)}"
        if new:
            message += f", and read {_count_by_kind(new)}"
        return [Thought(message)]
    if len(new) == 1 and new[0].title:
        return [Thought(f"Read {_count_by_kind(new)}: {new[0].title}", [context.world.cite(new[0])])]
    if new:
        evidence = [context.world.cite(signal, signal.kind) for signal in new[:_MOST_CITED_SIGNALS]]
        return [Thought(f"Read {_count_by_kind(new)}", evidence)]
    if reading.cursor_advanced:
        return [Thought("Read on, and found nothing new")]
    if LOCAL in reading.new_repos:
        # Its cursor must be saved, or its first comment would pass for background.
        return [Thought("Began to watch the local tracker")]
    return []


def _count_by_kind(signals: list[Signal]) -> str:
    """Returns a phrase such as "3 comments and 1 pull request"."""
    counts = Counter(kind_of(signal).noun for signal in signals)
    return listing(count(number, noun) for noun, number in counts.most_common())
