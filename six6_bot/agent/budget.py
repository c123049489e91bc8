"""The budget of calls and tokens, which every model call counts against and which holds across runs."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from six6_bot.agent.ledger import MODEL_STATE, USAGE, Reservation, Usage
from six6_bot.protocol.errors import NoCall, NotRecorded
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store

# Enough for a tick and its escalations with one push, and little enough to lose to a killed run.
_RESERVED_CALLS = 8
_RESERVED_TOKENS = 24_000
_SHARE_KEPT_FOR_COMMANDS = 0.15


class _Amount(NamedTuple):
    """A number of calls and of tokens."""

    calls: int
    tokens: int

    def exceeds(self, limit: "_Amount | Reservation") -> bool:
        return self.calls > limit.calls or self.tokens > limit.tokens


def spent(store: Store, since: datetime, *, without_run: str = "") -> Reservation:
    """Returns the usage from `since` on. A reservation that was never settled counts as spent."""
    usages = [usage for usage in USAGE.view(store) if usage.at >= since and usage.run != without_run]
    total = Reservation(at=since, calls=len(usages), tokens=sum(usage.tokens for usage in usages))
    for run, reservation in MODEL_STATE.view(store).reservations.items():
        if reservation.at >= since and run != without_run:
            total.calls += reservation.calls
            total.tokens += reservation.tokens
    return total


def day_and_month_starts(now: datetime, settings: Settings) -> tuple[datetime, datetime]:
    """Returns when the current day and the current month began, in the owner's time zone."""
    day_start = now.astimezone(settings.zone).replace(hour=0, minute=0, second=0, microsecond=0)
    return day_start, day_start.replace(day=1)


class RunBudget:
    """Admits or refuses each model call of one run.

    It keeps the run's usage in memory, so that the usage survives a module's rollback and a lost race.
    """

    def __init__(self, settings: Settings, now: datetime, run_id: str) -> None:
        self.run_id = run_id
        self.usages: list[Usage] = []
        """This run's usage, one entry for each request."""
        self._limits = settings.budget
        self._now = now
        self._day_start, self._month_start = day_and_month_starts(now, settings)
        self._lock = threading.Lock()
        self._in_flight: list[int] = []
        """For each call that is under way, the most tokens that it can cost."""

    def begin_attempt(self, store: Store, publish: Callable[[], None]) -> None:
        """Starts an attempt of the run. `publish` must push what is staged, or raise."""
        self._store = store
        self._publish = publish
        self._other_runs: list[Reservation] = []
        """What other runs have spent today and this month, once that has been looked up."""
        self._push_error: NotRecorded | None = None
        self._reservation = MODEL_STATE.load(store).reservations.get(self.run_id)

    @property
    def more_than_half_left(self) -> bool:
        """Whether more than half of the day's budget is left. Work that can wait leaves the rest to what cannot."""
        allowance = self._allowance(may_use_reserve=True)
        used = self._used()
        calls_left = allowance.calls - used.calls
        tokens_left = allowance.tokens - used.tokens
        return 2 * calls_left > self._limits.daily_calls and 2 * tokens_left > self._limits.daily_tokens

    @contextmanager
    def spending(self, model: str, most_tokens: int, *, may_use_reserve: bool) -> Iterator[Usage]:
        """Admits one call that can cost up to `most_tokens`, or raises NoCall. Gives the usage for the block to fill.

        Work that a maintainer asked for `may_use_reserve`.
        """
        with self._lock:
            self._admit(most_tokens, may_use_reserve=may_use_reserve)
            self._in_flight.append(most_tokens)
        usage = Usage(ts=int(self._now.timestamp()), model=model, input_tokens=0, output_tokens=0, run=self.run_id)
        try:
            yield usage
        finally:
            with self._lock:
                self.usages.append(usage)
                self._in_flight.remove(most_tokens)

    def _admit(self, most_tokens: int, *, may_use_reserve: bool) -> None:
        """Checks that one more call fits the budget, and enlarges the reservation if that does not cover it."""
        used = self._used()
        committed = _Amount(used.calls + len(self._in_flight), used.tokens + sum(self._in_flight))
        needed = _Amount(committed.calls + 1, committed.tokens + most_tokens)
        allowance = self._allowance(may_use_reserve=may_use_reserve)
        if needed.exceeds(allowance):
            raise NoCall("The model budget is spent, so rules work alone", "`six6 usage` shows the `budget` limits.")
        if self._reservation is None or needed.exceeds(self._reservation):
            calls = committed.calls + _RESERVED_CALLS
            tokens = committed.tokens + max(most_tokens, _RESERVED_TOKENS)
            self._reserve(min(calls, allowance.calls), min(tokens, allowance.tokens))

    def _used(self) -> _Amount:
        """Returns what this run's finished calls have cost."""
        return _Amount(len(self.usages), sum(usage.tokens for usage in self.usages))

    def _allowance(self, *, may_use_reserve: bool) -> _Amount:
        """Returns the calls and tokens that other runs have left for this one.

        Anyone can give the threads something to think about, so a share is kept for what maintainers command.
        """
        if not self._other_runs:
            starts = (self._day_start, self._month_start)
            self._other_runs = [spent(self._store, start, without_run=self.run_id) for start in starts]
        today, this_month = self._other_runs
        kept_share = 0 if may_use_reserve else _SHARE_KEPT_FOR_COMMANDS

        def usable(limit: int) -> int:
            return limit - int(limit * kept_share)

        calls_today = usable(self._limits.daily_calls) - today.calls
        tokens_today = usable(self._limits.daily_tokens) - today.tokens
        tokens_this_month = usable(self._limits.monthly_tokens) - this_month.tokens
        return _Amount(calls_today, min(tokens_today, tokens_this_month))

    def _reserve(self, calls: int, tokens: int) -> None:
        """Pushes the reservation. Models are called only after it lands, so that a killed run's spending counts."""
        if self._push_error:
            raise self._push_error
        reservation = Reservation(at=self._now, calls=calls, tokens=tokens)
        with self._store.staged_set_aside():
            state = MODEL_STATE.load(self._store)
            state.reservations[self.run_id] = reservation
            MODEL_STATE.save(self._store, state)
            try:
                self._publish()
            except NotRecorded as error:
                self._push_error = error
                raise
        self._reservation = reservation

    def save_usage(self, store: Store) -> None:
        """Replaces this run's reservation with its usage, and moves the usage of earlier months to the archive."""
        state = MODEL_STATE.load(store)
        state.reservations = {
            run: reservation
            for run, reservation in state.reservations.items()
            if run != self.run_id and reservation.at >= self._month_start
        }
        MODEL_STATE.save(store, state)

        of_other_runs = [usage for usage in USAGE.load(store) if usage.run != self.run_id]
        _archive(store, [usage for usage in of_other_runs if usage.at < self._month_start])
        this_month = [usage for usage in of_other_runs if usage.at >= self._month_start]
        USAGE.save(store, this_month + self.usages)


def _archive(store: Store, usages: list[Usage]) -> None:
    """Appends each entry to the archive of its month."""
    by_month: dict[str, list[Usage]] = defaultdict(list)
    for usage in usages:
        by_month[f"{usage.at:%Y-%m}"].append(usage)
    for month in sorted(by_month):
        USAGE.archive(month).append(store, *by_month[month])
