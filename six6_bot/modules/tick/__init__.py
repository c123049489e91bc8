"""The tick: four thinking threads look at what is new, by rules and by model, and an aggregator keeps what matters."""

from six6_bot import __version__
from six6_bot.modules import Context
from six6_bot.protocol.base import digest
from six6_bot.protocol.jobs import THINKING_THREADS, TICK
from six6_bot.protocol.subconscious import Subconscious
from six6_bot.rules.policy.feedback import feedback_kinds
from six6_bot.store.files import DECISIONS, FINDINGS, REMINDERS, SUBCONSCIOUS, reader_position
from six6_bot.threads.readings import READINGS

BATCHES_TO_WAIT = {"watcher": 1, "librarian": 2, "oracle": 1, "dreamer": 2}
"""Patterns and ideas can wait, and show better in a larger batch."""


def is_due(context: Context) -> bool:
    """Says whether the rules could find something other than last time, or a model should look."""
    stored = FINDINGS.view(context.store)
    if context.is_requested or stored.basis != current_basis(context):
        return True
    if reader_position(context.store, TICK.name) < context.world.journal.head:
        return True
    if stored.wake_at is not None and context.now >= stored.wake_at:
        return True
    subconscious = SUBCONSCIOUS.view(context.store)
    return any(is_persona_due(context, subconscious, thread) for thread in THINKING_THREADS)


def is_persona_due(context: Context, subconscious: Subconscious, persona: str, *, urgent: bool = False) -> bool:
    """Says whether to ask the persona's model now. Signals gather into batches, unless there is cause to hurry."""
    if not context.agent.ready(persona):
        return False
    state = subconscious.thread_state.get(persona)
    if state is None:
        return True
    if state.position >= context.world.journal.head:
        return False
    if urgent or context.is_requested or state.looked_at is None:
        return True
    return context.now >= state.looked_at + BATCHES_TO_WAIT[persona] * context.settings.tick.batch_every


def current_basis(context: Context) -> str:
    """Returns a digest of all that the rules' answers depend on, apart from the signals and the time."""
    feedback = context.feedback()
    adjustments = [feedback.importance_adjustment(kind.name) for kind in feedback_kinds()]
    backlog = sorted(context.partly_read_repos())
    unwatched = sorted(context.unwatched_repos())
    settings = context.settings.model_dump_json()
    reminders = [reminder.as_line() for reminder in REMINDERS.view(context.store).reminders]
    muted = [topic for decision in DECISIONS.view(context.store) for topic in decision.muted]
    project = context.access.project
    owed = [reading.of for reading in READINGS.view(context.store).threads.values() if reading.owes == "maintainers"]
    return digest(__version__, settings, project, backlog, adjustments, *unwatched, *muted, *reminders, *owed)
