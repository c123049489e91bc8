"""Meditation: takes each finished day once, and keeps what will still matter in `MEMORY.md`."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import takewhile

from six6_bot.modules import Context
from six6_bot.modules.meditation import days, reflection, rules
from six6_bot.protocol.errors import ModelError
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.memory import Meditation, Retry
from six6_bot.store.files import DECISIONS, FINDINGS, MEDITATION
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.phrases import count
from six6_bot.text.phrases import day as in_words

_MOST_TRIES = 7
_MOST_DAYS_A_RUN = 7
_ABOUT_THE_DAY = ("unreadable", "rejected", "too_large")
"""Faults that one day's text can cause every time, as by a provider's content filter."""


def run(context: Context) -> list[Thought]:
    store, settings = context.store, context.settings
    today = context.now.astimezone(settings.zone).date()
    if MEDITATION.view(store).checked == today and context.requested_job != "meditate":
        return []
    state, memory_file = MEDITATION.load(store), MemoryFile(store, settings.zone, context.now)
    due = days.due(context, state, today)
    kept = [thought for day in due for thought in rules.from_day(context, memory_file, day)]
    kept += rules.from_decisions(context, memory_file, DECISIONS.view(store), today)
    kept += rules.from_patterns(context, memory_file, FINDINGS.view(store).open, today)
    meditation_run = MeditationRun(context, memory_file, state, today)
    taken = list(takewhile(meditation_run.take, due))
    for day in days.to_retry(context, state, today) if len(taken) == len(due) else []:
        if day.date not in meditation_run.asked:
            meditation_run.take(day)
    kept += [thought for thought in meditation_run.thoughts if thought.id]
    asides = [thought for thought in meditation_run.thoughts if not thought.id]
    for day in (day for day in taken if day.notes and not kept and day.date not in state.retries):
        memory_file.note_quiet(day.date)
        asides = asides or [_quiet(day)]
    state.barren = 0 if kept else state.barren + sum(bool(day.signals or day.notes) for day in taken)
    state.due = sorted({*(day.date for day in due[len(taken) :]), *state.retries})
    is_done = len(taken) == len(due) and all(retry.on > today for retry in state.retries.values())
    state.checked = today if is_done else None
    days.mark_taken(context, state, taken)
    memory_file.save(settings.memory.max_characters)
    MEDITATION.save(store, state)
    return kept + asides


def _quiet(day: days.Day) -> Thought:
    return Thought(f"Nothing of {in_words(day.date)} needs keeping")


@dataclass
class MeditationRun:
    """The model's share of one run."""

    context: Context
    memory_file: MemoryFile
    state: Meditation
    today: date
    asked: list[date] = field(default_factory=list)
    thoughts: list[Thought] = field(default_factory=list)

    def take(self, day: days.Day) -> bool:
        """Whether later days can go ahead."""
        context, agent = self.context, self.context.agent
        batches = reflection.batches(context, self.memory_file, day) if agent.has_model(reflection.PERSONA) else []
        if not batches:
            self.state.retries.pop(day.date, None)
            return True
        if not self._may_ask():
            return False
        self.asked.append(day.date)
        outcome = reflection.reflect(context, self.memory_file, day, batches)
        self.thoughts += outcome.thoughts
        if not outcome.answered:
            why = agent.stopped.get(reflection.PERSONA)
            if not (isinstance(why, ModelError) and why.fault in _ABOUT_THE_DAY):
                return False
            self._set_aside(day, "The model gave no usable reply")
        elif outcome.unfounded and not outcome.founded:
            self._set_aside(day, f"Dropped {count(outcome.unfounded, 'operation')} with no evidence")
        else:
            self.state.retries.pop(day.date, None)
            self.thoughts += [] if outcome.thoughts else [_quiet(day)]
        return True

    def _may_ask(self) -> bool:
        """Catching up can wait, so it leaves half of each day's budget to the rest."""
        agent = self.context.agent
        if not agent.ready(reflection.PERSONA) or len(self.asked) >= _MOST_DAYS_A_RUN:
            return False
        is_behind = bool(set(self.state.due) - self.state.retries.keys())
        return (
            not self.asked and (self.context.requested_job == "meditate" or not is_behind)
        ) or agent.budget.half_left

    def _set_aside(self, day: days.Day, why: str) -> None:
        """It is tried again in the next run, and then after 1, 2, 4, 8 and 16 days."""
        retry = self.state.retries.setdefault(day.date, Retry(on=self.today))
        retry.signals = list(dict.fromkeys([*retry.signals, *(signal.id for signal in day.signals)]))
        retry.logs = sorted({*retry.logs, *(note.file for note in day.notes)})
        if retry.on <= self.today:
            retry.tries, retry.on = retry.tries + 1, self.today + timedelta(days=2**retry.tries // 2)
        if retry.tries >= _MOST_TRIES:
            del self.state.retries[day.date]
        fate = "stays due" if day.date in self.state.retries else "is left to the rules"
        self.thoughts.append(Thought(f"{why}, so {in_words(day.date)} {fate}"))
