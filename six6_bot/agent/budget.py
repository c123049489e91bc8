"""One budget for every model call, holding across runs."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime

from six6_bot.protocol.errors import NoCall, NotRecorded
from six6_bot.protocol.ledger import Reservation, Usage
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.store.files import MODEL_STATE, USAGE

# Enough for a tick and its escalations with one push, and little enough to lose to a killed run.
_RESERVED_CALLS = 8
_RESERVED_TOKENS = 24_000
_KEPT_FOR_COMMANDS = 0.15


def spent(store: Store, since: datetime, *, without_run: str = "") -> Reservation:
    """Usage from `since` on, with every reservation that was never settled."""
    lines = [line for line in USAGE.view(store) if line.at >= since and line.run != without_run]
    reservations = MODEL_STATE.view(store).reservations
    held = [item for run, item in reservations.items() if item.at >= since and run != without_run]
    return Reservation(
        at=since,
        calls=len(lines) + sum(item.calls for item in held),
        tokens=sum(line.tokens for line in lines) + sum(item.tokens for item in held),
    )


def day_and_month(now: datetime, settings: Settings) -> tuple[datetime, datetime]:
    day = now.astimezone(settings.zone).replace(hour=0, minute=0, second=0, microsecond=0)
    return day, day.replace(day=1)


class Budget:
    """Keeps this run's usage in memory, so that it survives a module's rollback and a lost race."""

    def __init__(self, settings: Settings, now: datetime, run: str) -> None:
        self.run = run
        self.lines: list[Usage] = []
        self._limits = settings.budget
        self._now = now
        self._day, self._month = day_and_month(now, settings)
        self._lock = threading.Lock()
        self._in_flight: list[int] = []

    def open(self, store: Store, publish: Callable[[], None]) -> None:
        """Starts an attempt. `publish` must push what is staged, or raise."""
        self._store, self._publish = store, publish
        self._spent: list[Reservation] | None = None
        self._not_recorded: NotRecorded | None = None
        self._reserved = MODEL_STATE.load(store).reservations.get(self.run)

    def _allowance(self, *, commanded: bool = True) -> tuple[int, int]:
        """The calls and tokens that other runs have left for this one."""
        if self._spent is None:
            self._spent = [spent(self._store, since, without_run=self.run) for since in (self._day, self._month)]
        limits, kept = self._limits, 0 if commanded else _KEPT_FOR_COMMANDS
        calls, daily, monthly = (
            n - int(n * kept) for n in (limits.daily_calls, limits.daily_tokens, limits.monthly_tokens)
        )
        today, month = self._spent
        return calls - today.calls, min(daily - today.tokens, monthly - month.tokens)

    @property
    def half_left(self) -> bool:
        """Work that can wait stops here, and leaves the rest of the day's budget to what cannot."""
        calls, tokens = self._allowance()
        calls, tokens = calls - len(self.lines), tokens - sum(line.tokens for line in self.lines)
        return 2 * calls > self._limits.daily_calls and 2 * tokens > self._limits.daily_tokens

    @contextmanager
    def spending(self, most_tokens: int, *, commanded: bool) -> Iterator[None]:
        """Admits one call that can cost up to `most_tokens`. The caller adds its usage to `lines` inside.

        Anyone can give the threads something to think about, so a share is kept for what maintainers command.
        """
        with self._lock:
            calls = len(self.lines) + len(self._in_flight) + 1
            tokens = sum(line.tokens for line in self.lines) + sum(self._in_flight) + most_tokens
            room_for_calls, room_for_tokens = self._allowance(commanded=commanded)
            if calls > room_for_calls or tokens > room_for_tokens:
                raise NoCall(
                    "The model budget is spent, so rules work alone", "`six6 usage` shows the `budget` limits."
                )
            if self._reserved is None or calls > self._reserved.calls or tokens > self._reserved.tokens:
                self._reserve(
                    min(room_for_calls, calls - 1 + _RESERVED_CALLS),
                    min(room_for_tokens, max(tokens, tokens - most_tokens + _RESERVED_TOKENS)),
                )
            self._in_flight.append(most_tokens)
        try:
            yield
        finally:
            with self._lock:
                self._in_flight.remove(most_tokens)

    def _reserve(self, calls: int, tokens: int) -> None:
        if self._not_recorded:
            raise self._not_recorded
        reservation = Reservation(at=self._now, calls=calls, tokens=tokens)
        with self._store.aside():
            state = MODEL_STATE.load(self._store)
            state.reservations[self.run] = reservation
            MODEL_STATE.save(self._store, state)
            try:
                self._publish()
            except NotRecorded as error:
                self._not_recorded = error
                raise
        self._reserved = reservation

    def settle(self, store: Store) -> None:
        """Replaces this run's reservation with its usage, and rolls earlier months into the archive."""
        state = MODEL_STATE.load(store)
        state.reservations = {
            run: item for run, item in state.reservations.items() if run != self.run and item.at >= self._month
        }
        MODEL_STATE.save(store, state)
        lines = [line for line in USAGE.load(store) if line.run != self.run]
        old = [line for line in lines if line.at < self._month]
        for month in sorted({f"{line.at:%Y-%m}" for line in old}):
            USAGE.archive(month).append(store, *(line for line in old if f"{line.at:%Y-%m}" == month))
        USAGE.save(store, [line for line in lines if line.at >= self._month] + self.lines)
