"""One meditation, over the days that are due."""

from six6_bot.modules import Context
from six6_bot.modules.meditation import days, model_pass, synthesis, without_model
from six6_bot.protocol.findings import Thought
from six6_bot.store.files import EVOLUTION, MEDITATION, MEMORY
from six6_bot.store.unreadable import unreadable_among


def run(context: Context) -> list[Thought]:
    """Has the rules take the days that are due, and then the model those that wait for it."""
    store = context.store
    today = context.today
    if unreadable_among(store, [MEMORY, EVOLUTION]):
        return []  # The days stay due, and the monitor names the file.
    state = MEDITATION.load(store)
    memory_file = context.open_memory()
    due_days = days.take_due(context, state, today)
    with_notes = {day.date for day in due_days if day.notes} | {day for day, left in state.waiting.items() if left.logs}

    thoughts = without_model.keep_facts(context, memory_file, due_days, today)
    thoughts += model_pass.read_days(context, memory_file, state, due_days, today)
    thoughts += synthesis.clear_what_is_over(context, memory_file, state, today)
    if any(thought.id for thought in thoughts):  # A thought that changed a fact carries that fact's id.
        state.barren = 0
    else:
        state.barren += len([day for day in due_days if day.signals or day.notes])
        quiet_days = sorted(with_notes - state.waiting.keys())
        for day in quiet_days:
            memory_file.note_quiet(day)
        if quiet_days and not thoughts:
            thoughts.append(model_pass.nothing_to_keep(quiet_days[0]))

    # If no day can be tried again today, today's later runs skip meditation.
    state.checked = None if any(left.on <= today for left in state.waiting.values()) else today
    memory_file.save(context.settings.memory.max_characters)
    MEDITATION.save(store, state)
    return sorted(thoughts, key=lambda thought: not thought.id)
