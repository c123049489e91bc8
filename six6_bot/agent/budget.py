"""The budget of calls and tokens, which every model call counts against and which holds across runs."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from six6_bot.agent.ledger import MODEL_STATE, USAGE, Reservation, Share, Usage
from six6_bot.protocol.errors import NoCall, NotRecorded
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store

# Enough for a tick and its escalations with one push, and little enough to lose to a killed run.
_RESERVED_CALLS = 8
_RESERVED_TOKENS = 24_000
_WHERE_TO_LOOK = "`six6 usage` shows the `budget` limits."
SHARES: dict[Share, float] = {"routines": 0.25, "thinking": 0.5}
"""The most of the budget that each may use. Anyone can give the bot something to think about, and talk needs room."""


class Amount(NamedTuple):
    """A number of calls and of tokens."""

    calls: int
    tokens: int

    def exceeds(self, limit: "Amount | Reservation") -> bool:
        return self.calls > limit.calls or self.tokens > limit.tokens


class _Call(NamedTuple):
    share: Share
    likely_tokens: int
    most_tokens: int


def all_spent() -> NoCall:
    """Returns the refusal of a call for which the whole budget has no room."""
    return NoCall("The model budget is spent, so rules work alone", _WHERE_TO_LOOK)


def spent(store: Store, since: datetime) -> Amount:
    """Returns the usage from `since` on. A reservation that was never settled counts as spent."""
    return _total([*USAGE.view(store), *MODEL_STATE.view(store).reservations.values()], since)


def _total(spending: list[Usage | Reservation], since: datetime) -> Amount:
    recent = [each for each in spending if each.at >= since]
    calls = sum(each.calls if isinstance(each, Reservation) else 1 for each in recent)
    return Amount(calls, sum(each.tokens for each in recent))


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
        self._in_flight: list[_Call] = []

    def begin_attempt(self, store: Store, publish: Callable[[], None]) -> None:
        """Starts an attempt of the run. `publish` must push what is staged, or raise."""
        self._store = store
        self._publish = publish
        self._other_runs: tuple[list[Usage], list[Reservation]] | None = None
        """What other runs have spent and reserved, once that has been looked up."""
        self._push_error: NotRecorded | None = None
        self._reservation = MODEL_STATE.load(store).reservations.get(self.run_id)

    @property
    def more_than_half_left(self) -> bool:
        """Whether thinking has more than half of the day's share left. What can wait leaves the rest to what cannot."""
        left = self.left("thinking")
        half = SHARES["thinking"] / 2
        return left.calls > half * self._limits.daily_calls and left.tokens > half * self._limits.daily_tokens

    def left(self, share: Share) -> Amount:
        """Returns what this kind of work may still spend today.

        Nobody knows what a killed run's reservation went on. It uses up no one share, but never takes talk's room.
        """
        if self._other_runs is None:
            usages = [usage for usage in USAGE.view(self._store) if usage.run != self.run_id]
            reservations = MODEL_STATE.view(self._store).reservations
            self._other_runs = usages, [each for run, each in reservations.items() if run != self.run_id]
        earlier, reserved = self._other_runs
        usages = earlier + self.usages
        bounds = [self._left_of(1, [*usages, *reserved])]
        if share != "talk":
            without_talk = [usage for usage in usages if usage.paid_from != "talk"]
            bounds.append(self._left_of(sum(SHARES.values()), [*without_talk, *reserved]))
            bounds.append(self._left_of(SHARES[share], [usage for usage in usages if usage.paid_from == share]))
        return Amount(min(bound.calls for bound in bounds), min(bound.tokens for bound in bounds))

    def _left_of(self, part: float, spending: list[Usage | Reservation]) -> Amount:
        """Returns what remains of a part of the budget after this spending."""
        this_month = _total(spending, self._month_start)
        today = _total(spending, self._day_start)
        limits = self._limits
        tokens_left = min(part * limits.daily_tokens - today.tokens, part * limits.monthly_tokens - this_month.tokens)
        return Amount(math.ceil(part * limits.daily_calls) - today.calls, int(tokens_left))

    @contextmanager
    def spending(self, model: str, share: Share, prompt_tokens: int, output_limit: int) -> Iterator[Usage]:
        """Admits one call, or raises NoCall. Gives the usage for the block to fill."""
        # The whole budget must hold at twice the estimate, since hashes, code and other scripts take more tokens.
        call = _Call(share, prompt_tokens + output_limit, 2 * prompt_tokens + output_limit)
        with self._lock:
            self._admit(call)
            self._in_flight.append(call)
        usage = Usage(ts=int(self._now.timestamp()), model=model, input_tokens=0, output_tokens=0, run=self.run_id)
        usage.share = share
        try:
            yield usage
        finally:
            with self._lock:
                self.usages.append(usage)
                self._in_flight.remove(call)

    def _admit(self, call: _Call) -> None:
        """Checks that one more call fits the budget, and enlarges the reservation if that does not cover it."""
        calls = [*self._in_flight, call]
        of_its_share = [each.likely_tokens for each in calls if each.share == call.share]
        needed = Amount(len(calls), sum(each.most_tokens for each in calls))
        if needed.exceeds(self.left("talk")):
            raise all_spent()
        left = self.left(call.share)
        if Amount(len(of_its_share), sum(of_its_share)).exceeds(left):
            raise NoCall(f"The model budget is spent for {call.share}, and the rest is kept for talk", _WHERE_TO_LOOK)
        used = Amount(len(self.usages), sum(usage.tokens for usage in self.usages))
        total = Amount(used.calls + needed.calls, used.tokens + needed.tokens)
        if self._reservation is None or total.exceeds(self._reservation):
            more_calls = max(needed.calls, min(len(self._in_flight) + _RESERVED_CALLS, left.calls))
            more_tokens = max(needed.tokens, min(needed.tokens - call.most_tokens + _RESERVED_TOKENS, left.tokens))
            self._reserve(used.calls + more_calls, used.tokens + more_tokens)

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
        old = [usage for usage in of_other_runs if usage.at < self._month_start]
        for month, usages in groupby(old, key=lambda usage: f"{usage.at:%Y-%m}"):
            USAGE.archive(month).append(store, *usages)
        this_month = [usage for usage in of_other_runs if usage.at >= self._month_start]
        USAGE.save(store, this_month + self.usages)
