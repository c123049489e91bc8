"""Meditation: takes each finished day once, and keeps what will still matter in `MEMORY.md`."""

from collections.abc import Iterator
from datetime import date

from six6_bot.modules import Context
from six6_bot.modules.meditation import days, without_model
from six6_bot.modules.meditation.days import Day
from six6_bot.modules.meditation.model_pass import ModelPass, nothing_to_keep
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.memory import Meditation
from six6_bot.store.files import DECISIONS, EVOLUTION, FINDINGS, MEDITATION, MEMORY
from six6_bot.store.memory_file import MemoryFile
from six6_bot.store.unreadable import unreadable_among


def run(context: Context) -> list[Thought]:
    """Takes the days that are due, first by the rules and then with the model, and records how far it came."""
    store = context.store
    today = context.now.astimezone(context.settings.zone).date()
    if MEDITATION.view(store).checked == today and not context.is_requested:
        return []
    if unreadable_among(store, [MEMORY, EVOLUTION]):
        return []  # The days stay due, and the monitor names the file.
    state = MEDITATION.load(store)
    memory_file = MemoryFile(store, context.settings.zone, context.now)
    due_days = days.due(context, state, today)

    fact_thoughts = _apply_rules(context, memory_file, due_days, today)
    model_pass = ModelPass(context=context, memory_file=memory_file, state=state, today=today)
    taken_days = model_pass.take_in_order(due_days)
    waiting_days = due_days[len(taken_days) :]
    if not waiting_days:
        model_pass.retry_postponed_days()

    # A thought that changed a fact carries that fact's id.
    fact_thoughts += [thought for thought in model_pass.thoughts if thought.id]
    other_thoughts = [thought for thought in model_pass.thoughts if not thought.id]
    if fact_thoughts:
        state.barren = 0
    else:
        state.barren += len([day for day in taken_days if day.signals or day.notes])
        quiet_days = _record_quiet_days(memory_file, state, taken_days)
        if quiet_days and not other_thoughts:
            other_thoughts.append(nothing_to_keep(quiet_days[0]))

    _record_what_is_left(state, waiting_days, today)
    days.mark_taken(context, state, taken_days)
    memory_file.save(context.settings.memory.max_characters)
    MEDITATION.save(store, state)
    return fact_thoughts + other_thoughts


def _apply_rules(context: Context, memory_file: MemoryFile, due_days: list[Day], today: date) -> list[Thought]:
    """Keeps the facts that need no model, and returns a thought for each."""
    thoughts: list[Thought] = []

    def keep(source: str, facts: Iterator[Thought]) -> None:
        context.alone(f"keep facts from {source}", lambda: thoughts.extend(facts))

    for day in due_days:
        keep(f"the events and notes of {day.date}", without_model.from_day(context, memory_file, day))
        keep(f"maintainers' words of {day.date}", without_model.from_maintainers(context, memory_file, day))
    keep("the decisions", without_model.from_decisions(context, memory_file, DECISIONS.view(context.store), today))
    keep("the findings", without_model.from_patterns(context, memory_file, FINDINGS.view(context.store).open, today))
    return thoughts


def _record_quiet_days(memory_file: MemoryFile, state: Meditation, taken_days: list[Day]) -> list[Day]:
    """Records that people's notes on these days gave no fact, and returns the days that this applies to."""
    quiet_days = [day for day in taken_days if day.notes and day.date not in state.retries]
    for day in quiet_days:
        memory_file.note_quiet(day.date)
    return quiet_days


def _record_what_is_left(state: Meditation, waiting_days: list[Day], today: date) -> None:
    """Records the days that are still due. If none can be taken today, today's later runs skip meditation."""
    waiting_dates = {day.date for day in waiting_days}
    state.due = sorted(waiting_dates | state.retries.keys())
    has_retry_due = any(retry.on <= today for retry in state.retries.values())
    if waiting_days or has_retry_due:
        state.checked = None
    else:
        state.checked = today
