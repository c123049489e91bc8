"""Keeps the queue of days that wait for the model, and decides which of them it reads in one run.

Catching up takes at most seven days a run, and stops when half of the day's budget is spent. A day with no usable reply
holds up no later one: it is tried seven times in a month, and is then left to the rules.
"""

from datetime import date, timedelta
from functools import partial

from six6_bot.modules import Context
from six6_bot.modules.meditation import passages, reflection
from six6_bot.modules.meditation.days import Day
from six6_bot.modules.meditation.operations import PERSONA
from six6_bot.protocol.errors import ModelError
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.memory import Meditation, WaitingDay
from six6_bot.store import daily_log
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text import phrases

_MOST_TRIES = 7
_MOST_DAYS_PER_RUN = 7
_FAULTS_CAUSED_BY_TEXT = ("unreadable", "rejected", "too_large", "flagged")
"""Faults that one day's text can cause every time, for example by tripping a provider's content filter."""


def read_days(
    context: Context, memory_file: MemoryFile, state: Meditation, new_days: list[Day], today: date
) -> list[Thought]:
    """Adds the new days to the queue, and has the model read as many as it may: first those that have never failed."""
    agent = context.agent
    was_behind = any(not left.tries for left in state.waiting.values())
    if not agent.has_model(PERSONA):
        state.waiting = {}
        return []
    for day in new_days:
        _enqueue(context, memory_file, state, day, today)
    due = [day for day, left in state.waiting.items() if left.on <= today or context.is_requested]
    due.sort(key=lambda day: (state.waiting[day].tries > 0, day))

    thoughts: list[Thought] = []
    for place, waiting_date in enumerate(due[:_MOST_DAYS_PER_RUN]):
        is_catching_up = place > 0 or (was_behind and not context.is_requested)
        if not agent.ready(PERSONA) or (is_catching_up and not agent.budget.more_than_half_left):
            break
        thoughts += _read(context, memory_file, state, waiting_date, today)
    return thoughts


def nothing_to_keep(day: date) -> Thought:
    """Returns the thought for a day that gave no fact."""
    return Thought(f"Nothing of {phrases.day(day)} needs keeping").as_bookkeeping()


def _enqueue(context: Context, memory_file: MemoryFile, state: Meditation, day: Day, today: date) -> None:
    """Notes what the model is to read of a day, if there is anything."""
    sources = [passage.evidence for passage in passages.of_day(context, memory_file, day)]
    if sources:
        left = state.waiting.setdefault(day.date, WaitingDay(on=today))
        left.signals = list(dict.fromkeys(left.signals + [source.id for source in sources if not source.is_note]))
        left.logs = sorted({*left.logs, *(note.file for note in day.notes)})


def _read(context: Context, memory_file: MemoryFile, state: Meditation, when: date, today: date) -> list[Thought]:
    """Has the model read one day, which then leaves the queue. After an outage it keeps its place there."""
    left = state.waiting[when]
    day = Day(when, signals=list(filter(None, map(context.world.find, left.signals))))
    day.notes = [note for log_name in left.logs for note in daily_log.notes(context.store, log_name)]
    result = context.alone(f"meditate on {when}", partial(reflection.reflect, context, memory_file, state, day))
    if result is None:
        return [_postpone(state, when, today, "The model's reply could not be applied")]
    if error := context.agent.stopped.get(PERSONA):
        is_caused_by_text = isinstance(error, ModelError) and error.fault in _FAULTS_CAUSED_BY_TEXT
        if not is_caused_by_text and not result.thoughts:
            return []
        return [*result.thoughts, _postpone(state, when, today, "The model gave no usable reply")]
    if result.unfounded and not result.has_ground:
        reason = f"The model gave {phrases.count(result.unfounded, 'operation')} with no evidence"
        return [*result.thoughts, _postpone(state, when, today, reason)]
    del state.waiting[when]
    return result.thoughts or [nothing_to_keep(when)]


def _postpone(state: Meditation, day: date, today: date, reason: str) -> Thought:
    """Schedules a day to be tried again: in the next run, and then after 1, 2, 4, 8 and 16 days."""
    left = state.waiting[day]
    if left.on <= today:
        left.on = today + timedelta(days=2**left.tries // 2)
        left.tries += 1
    if left.tries < _MOST_TRIES:
        return Thought(f"{reason}, so {phrases.day(day)} stays due")
    del state.waiting[day]
    return Thought(f"{reason}, so {phrases.day(day)} is left to the rules")
