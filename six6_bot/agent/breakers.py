"""Circuit breakers: stops calling a model that keeps failing, and tries it again at growing intervals."""

from datetime import datetime, timedelta
from typing import NamedTuple

from six6_bot.protocol.errors import Fault, ModelError, Notice
from six6_bot.protocol.ledger import Breaker
from six6_bot.protocol.ports import Endpoint

PERSONA_FAULTS: tuple[Fault, ...] = ("unreadable", "too_large")
"""Faults that come from what one persona sent or got back. Any other is the fault of the whole endpoint."""
_LASTING_FAULTS: tuple[Fault, ...] = ("auth", "quota")
"""Faults that will not pass soon, so the breaker opens on the first of them."""

_FAILED_RUNS_TO_OPEN = 3
_FIRST_PAUSE = timedelta(hours=1)
_FIRST_PAUSE_FOR_LASTING_FAULT = timedelta(hours=6)
_LONGEST_PAUSE = timedelta(days=1)
_MOST_DOUBLINGS = 5


class BreakerKeys(NamedTuple):
    """The two breakers that can stop a persona: one for all who use its endpoint, and one for it alone."""

    endpoint: str
    persona: str


def breaker_keys(endpoint: Endpoint, persona: str) -> BreakerKeys:
    """Returns the keys under which the persona's breakers are stored."""
    return BreakerKeys(endpoint=endpoint.id, persona=f"{endpoint.id}/{persona}")


class Breakers:
    """The breakers that earlier runs stored, with this run's changes on top."""

    def __init__(self, now: datetime) -> None:
        self._now = now
        self._stored: dict[str, Breaker] = {}
        self._changed: dict[str, Breaker | None] = {}
        """None stands for a breaker that a success has cleared."""

    def load(self, stored: dict[str, Breaker]) -> None:
        """Takes the breakers of earlier runs. This run's changes are kept."""
        self._stored = stored

    def current(self) -> dict[str, Breaker]:
        """Returns the breaker of everything that has failed and not yet recovered."""
        merged = {**self._stored, **self._changed}
        return {key: breaker for key, breaker in merged.items() if breaker}

    def is_tripped(self, endpoint: Endpoint, persona: str) -> bool:
        """Returns whether calls of this persona to this endpoint are paused."""
        current = self.current()
        for key in breaker_keys(endpoint, persona):
            breaker = current.get(key)
            if breaker and breaker.open_until and breaker.open_until > self._now:
                return True
        return False

    def record_success(self, endpoint: Endpoint, persona: str) -> None:
        """Clears both breakers of the persona."""
        for key in breaker_keys(endpoint, persona):
            self._changed[key] = None

    def record_failure(self, endpoint: Endpoint, persona: str, error: ModelError) -> None:
        """Counts a failure, and opens the breaker if there are enough. A run counts once, however many calls failed."""
        keys = breaker_keys(endpoint, persona)
        if error.fault in PERSONA_FAULTS:
            key = keys.persona
            message = f"{persona}: {error.message}"
        else:
            key = keys.endpoint
            message = f"{endpoint.model}: {error.message}"
        earlier_failures = self._stored[key].failures if key in self._stored else 0
        failures = earlier_failures + 1
        self._changed[key] = Breaker(
            failures=failures,
            open_until=self._end_of_pause(error.fault, failures),
            message=message,
            remedy=error.remedy,
        )

    def _end_of_pause(self, fault: Fault, failures: int) -> datetime | None:
        """Returns when to try again, or None if it is too early to pause. Each further failure doubles the pause."""
        if fault in _LASTING_FAULTS:
            failures_to_open = 1
            first_pause = _FIRST_PAUSE_FOR_LASTING_FAULT
        else:
            failures_to_open = _FAILED_RUNS_TO_OPEN
            first_pause = _FIRST_PAUSE
        if failures < failures_to_open:
            return None
        doublings = min(failures - failures_to_open, _MOST_DOUBLINGS)
        pause: timedelta = first_pause * 2**doublings
        return self._now + min(pause, _LONGEST_PAUSE)

    def notices(self, keys: set[str]) -> list[Notice]:
        """Returns a notice for each of these breakers that has a failure: an error at first, and then a warning."""
        return [
            Notice("model", "warn" if key in self._stored else "error", breaker.message, breaker.remedy)
            for key, breaker in sorted(self.current().items())
            if key in keys
        ]
