"""Decides which days the model reads in one run, and postpones a day that it cannot handle.

A day takes at most three calls of about 6,000 characters. Catching up takes at most seven days a run, and stops when
half of the day's budget is spent. A day with no usable reply holds up no later one: it is tried seven times in a month,
and is then left to the rules.
"""

from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import partial

from six6_bot.modules import Context
from six6_bot.modules.meditation import days, passages, reflection
from six6_bot.modules.meditation.days import Day
from six6_bot.protocol.errors import ModelError
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.memory import Meditation, Retry
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text import phrases

_MOST_TRIES = 7
_MOST_DAYS_PER_RUN = 7
_FAULTS_CAUSED_BY_TEXT = ("unreadable", "rejected", "too_large", "flagged")
"""Faults that one day's text can cause every time, for example by tripping a provider's content filter."""


def nothing_to_keep(day: Day) -> Thought:
    """Returns the thought for a day that gave no fact."""
    return Thought(f"Nothing of {phrases.day(day.date)} needs keeping").as_bookkeeping()


@dataclass
class ModelPass:
    """The model's share of one meditation. It collects its thoughts in `thoughts`."""

    context: Context
    memory_file: MemoryFile
    state: Meditation
    today: date
    asked_about: list[date] = field(default_factory=list)
    thoughts: list[Thought] = field(default_factory=list)

    def take_in_order(self, due_days: list[Day]) -> list[Day]:
        """Takes days until one has to wait, and returns those that were taken."""
        taken_days = []
        for day in due_days:
            if not self._take(day):
                break
            taken_days.append(day)
        return taken_days

    def retry_postponed_days(self) -> None:
        """Tries again the postponed days whose time has come, except those that this run has just asked about."""
        for day in days.to_retry(self.context, self.state, self.today):
            if day.date not in self.asked_about:
                self._take(day)

    def _take(self, day: Day) -> bool:
        """Has the model read one day. Returns False if the day, and so every later one, must wait for another run."""
        batches = []
        if self.context.agent.has_model(reflection.PERSONA):
            batches = passages.in_batches(self.context, self.memory_file, day)
        if not batches:
            self.state.retries.pop(day.date, None)
            return True
        if not self._may_ask():
            return False

        self.asked_about.append(day.date)
        reflect = partial(reflection.reflect, self.context, self.memory_file, day, batches)
        result = self.context.alone(f"meditate on {day.date}", reflect)
        if result is None:
            self._postpone(day, "The model's reply could not be applied")
            return True
        self.thoughts += result.thoughts
        if not result.answered:
            if not self._failed_because_of_the_text():
                return False
            self._postpone(day, "The model gave no usable reply")
        elif result.unsupported and not result.supported:
            self._postpone(day, f"The model gave {phrases.count(result.unsupported, 'operation')} with no evidence")
        else:
            self.state.retries.pop(day.date, None)
            if not result.thoughts:
                self.thoughts.append(nothing_to_keep(day))
        return True

    def _may_ask(self) -> bool:
        """Says whether the model may be asked about one more day.

        Catching up can wait, so it leaves half of each day's budget to the other modules.
        """
        agent = self.context.agent
        if not agent.ready(reflection.PERSONA) or len(self.asked_about) >= _MOST_DAYS_PER_RUN:
            return False
        is_first_day = not self.asked_about
        was_requested = self.context.is_requested
        is_behind = any(due_date not in self.state.retries for due_date in self.state.due)
        if is_first_day and (was_requested or not is_behind):
            return True
        return agent.budget.more_than_half_left

    def _failed_because_of_the_text(self) -> bool:
        """Says whether the last call may have failed for this day's text, and not for an outage or the budget."""
        error = self.context.agent.stopped.get(reflection.PERSONA)
        return isinstance(error, ModelError) and error.fault in _FAULTS_CAUSED_BY_TEXT

    def _postpone(self, day: Day, reason: str) -> None:
        """Schedules a day to be tried again: in the next run, and then after 1, 2, 4, 8 and 16 days."""
        retry = self.state.retries.setdefault(day.date, Retry(on=self.today))
        signal_ids = retry.signals + [signal.id for signal in day.signals]
        retry.signals = list(dict.fromkeys(signal_ids))
        log_names = retry.logs + [note.file for note in day.notes]
        retry.logs = sorted(set(log_names))
        if retry.on <= self.today:
            days_to_wait = 2**retry.tries // 2
            retry.on = self.today + timedelta(days=days_to_wait)
            retry.tries += 1

        if retry.tries >= _MOST_TRIES:
            del self.state.retries[day.date]
            consequence = "is left to the rules"
        else:
            consequence = "stays due"
        self.thoughts.append(Thought(f"{reason}, so {phrases.day(day.date)} {consequence}"))
