"""Meditation: takes each finished day once, and keeps what will still matter in `MEMORY.md`."""

from datetime import date

from six6_bot.modules import Context
from six6_bot.modules.meditation import days, reflection, rules
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.memory import Meditation
from six6_bot.store.book import Book
from six6_bot.store.files import DECISIONS, FINDINGS, MEDITATION
from six6_bot.text.phrases import count
from six6_bot.text.phrases import day as in_words

_MOST_MISSES = 3
_MOST_DAYS_A_RUN = 7


def run(context: Context) -> list[Thought]:
    store, settings = context.store, context.settings
    state, today = MEDITATION.load(store), context.now.astimezone(settings.zone).date()
    if state.checked == today and context.forced != "meditate":
        return []
    book = Book(store, settings.zone, context.now)
    due = days.due(context, state, today)
    kept = [thought for day in due for thought in rules.from_day(context, book, day)]
    kept += rules.from_decisions(context, book, DECISIONS.load(store), today)
    kept += rules.from_patterns(context, book, FINDINGS.load(store).open, today)
    taken, thoughts = _reflect(context, book, state, due, today)
    kept += [thought for thought in thoughts if thought.id]
    asides = [thought for thought in thoughts if not thought.id]
    for day in taken:
        if day.notes and not kept and not asides:
            asides.append(Thought(f"Nothing of {in_words(day.date)} needs keeping"))
        if day.notes and not kept:
            book.note_quiet(day.date)
    state.barren = 0 if kept else state.barren + sum(bool(day.signals or day.notes) for day in taken)
    state.due = [day.date for day in due[len(taken) :]]
    state.checked = None if state.due else today
    days.mark_taken(context, state, due, len(taken))
    book.save(settings.memory.max_characters)
    MEDITATION.save(store, state)
    return kept + asides


def _reflect(
    context: Context, book: Book, state: Meditation, due: list[days.Day], today: date
) -> tuple[list[days.Day], list[Thought]]:
    """The days that are finished with, oldest first. The first that the model fails on stays due, with the rest."""
    if not context.agent.has_model(reflection.PERSONA):
        return due, []
    thoughts: list[Thought] = []
    asked = 0
    for place, day in enumerate(due):
        if not (batches := reflection.batches(context, book, day)):
            continue
        if not _may_ask(context, state, asked, today):
            return due[:place], thoughts
        asked += 1
        outcome = reflection.reflect(context, book, day, batches)
        thoughts += outcome.thoughts
        if not outcome.answered:
            return due[:place], thoughts
        if outcome.unfounded and not outcome.founded:
            state.misses, state.missed_on = state.misses + 1, today
            dropped = f"Dropped {count(outcome.unfounded, 'operation')} with no evidence from {in_words(day.date)}"
            if state.misses < _MOST_MISSES:
                return due[:place], [*thoughts, Thought(f"{dropped}, so that day stays due")]
            thoughts.append(Thought(f"{dropped} once more, so that day is left to the rules"))
        elif not outcome.thoughts:
            thoughts.append(Thought(f"Nothing of {in_words(day.date)} needs keeping"))
        state.misses, state.missed_on = 0, None
    return due, thoughts


def _may_ask(context: Context, state: Meditation, asked: int, today: date) -> bool:
    """Catching up can wait, so it leaves half of each day's budget to the rest."""
    agent, forced = context.agent, context.forced == "meditate"
    if not agent.ready(reflection.PERSONA) or (state.missed_on == today and not forced):
        return False
    return asked < _MOST_DAYS_A_RUN and ((not asked and (forced or not state.due)) or agent.budget.half_left)
