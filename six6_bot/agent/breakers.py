"""Circuit breakers: stops calling a model that keeps failing, and tries it again at growing intervals.

A refused key, a missing model or a spent quota gives a rest of 6 hours. Failures in three runs running give one of an
hour. A rest doubles with each further failure, up to a day.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from six6_bot.agent.ledger import Breaker
from six6_bot.agent.model import Endpoint
from six6_bot.protocol.errors import Fault, Level, ModelError, Notice

PERSONA_FAULTS: tuple[Fault, ...] = ("unreadable", "too_large", "flagged")
"""Faults that come from what one persona sent or got back. Any other is the fault of the whole endpoint."""
_LASTING_FAULTS: tuple[Fault, ...] = ("auth", "quota")
"""Faults that will not pass soon, so the breaker opens on the first of them."""

_FAILED_RUNS_TO_OPEN = 3
_SHORTEST_LASTING_OUTAGE = timedelta(hours=1)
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
        self._answered: set[str] = set()
        """The breakers that a success has cleared at any time in this run."""
        self._flagged: set[str] = set()
        """The breakers whose failure in this run was a refused text, which is no fault of the set-up."""
        self._retried: set[str] = set()
        """The failing endpoints that have had their one retry of this run."""

    def load(self, stored: dict[str, Breaker]) -> None:
        """Takes the breakers of earlier runs. This run's changes are kept."""
        self._stored = stored

    def current(self) -> dict[str, Breaker]:
        """Returns the breaker of everything that has failed and not yet recovered."""
        merged = {**self._stored, **self._changed}
        return {key: breaker for key, breaker in merged.items() if breaker}

    def tripped(self, endpoint: Endpoint, persona: str) -> Breaker | None:
        """Returns the breaker that pauses calls of this persona to this endpoint, if one does."""
        current = self.current()
        for key in breaker_keys(endpoint, persona):
            breaker = current.get(key)
            if breaker and breaker.open_until and breaker.open_until > self._now:
                return breaker
        return None

    def has_passing_outage(self, endpoint: Endpoint) -> bool:
        """Returns whether the endpoint is busy or down, and it is too early to call that lasting."""
        breaker = self.current().get(endpoint.id)
        return breaker is not None and breaker.passing_since is not None

    def is_flagged_again(self, endpoint: Endpoint, persona: str) -> bool:
        """Returns whether the persona's text was refused in this run, and its last request before that failed too."""
        key = breaker_keys(endpoint, persona).persona
        return key in self._flagged and key in self._stored

    def claim_retry(self, endpoint: Endpoint) -> bool:
        """Returns whether a request may be repeated.

        An endpoint that is known to fail gets one retry a run, so that an outage leaves budget for after it.
        """
        if endpoint.id not in self.current():
            return True
        is_first_retry = endpoint.id not in self._retried
        self._retried.add(endpoint.id)
        return is_first_retry

    def record_success(self, endpoint: Endpoint, persona: str) -> None:
        """Clears both breakers of the persona."""
        for key in breaker_keys(endpoint, persona):
            self._changed[key] = None
            self._answered.add(key)

    def record_failure(self, endpoint: Endpoint, persona: str, error: ModelError) -> None:
        """Counts a failure, and opens the breaker if there are enough. A run counts once, however many calls failed."""
        keys = breaker_keys(endpoint, persona)
        if error.fault in PERSONA_FAULTS:
            key = keys.persona
            message = f"{persona}: {error.message}"
        else:
            key = keys.endpoint
            message = f"{endpoint.model}: {error.message}"
        if error.fault == "flagged":
            self._flagged.add(key)
        earlier = self._stored.get(key)
        if error.may_pass and key in self._answered:
            earlier = None  # That outage has ended, and this is a new one.
        failures = earlier.failures + 1 if earlier else 1
        self._changed[key] = Breaker(
            failures=failures,
            open_until=self._end_of_pause(error.fault, failures),
            passing_since=self._passing_since(earlier, failures) if error.may_pass else None,
            message=message,
            remedy=error.remedy,
        )

    def _passing_since(self, earlier: Breaker | None, failures: int) -> datetime | None:
        """Returns when an outage began, or None once it has lasted for both enough runs and enough time."""
        since = earlier.passing_since if earlier else self._now
        if since and failures >= _FAILED_RUNS_TO_OPEN and self._now - since >= _SHORTEST_LASTING_OUTAGE:
            return None
        return since

    def _end_of_pause(self, fault: Fault, failures: int) -> datetime | None:
        """Returns when to try again, or None if it is too early to pause. Each further failure doubles the pause."""
        is_lasting = fault in _LASTING_FAULTS
        failures_to_open = 1 if is_lasting else _FAILED_RUNS_TO_OPEN
        first_pause = _FIRST_PAUSE_FOR_LASTING_FAULT if is_lasting else _FIRST_PAUSE
        if failures < failures_to_open:
            return None
        doublings = min(failures - failures_to_open, _MOST_DOUBLINGS)
        pause: timedelta = first_pause * 2**doublings
        return self._now + min(pause, _LONGEST_PAUSE)

    def notices(self, keys: set[str]) -> list[Notice]:
        """Returns a notice for each of these breakers that has a failure."""
        return [
            Notice("model", self._level(key, breaker), breaker.message, breaker.remedy)
            for key, breaker in sorted(self.current().items())
            if key in keys
        ]

    def _level(self, key: str, breaker: Breaker) -> Level:
        """Returns `info` while a fault may pass, `error` in the run that finds it real, and `warn` from then on."""
        if breaker.passing_since:
            return "info"
        if key in self._flagged:
            return "warn"
        was_reported = key in self._stored and not self._stored[key].passing_since
        return "warn" if was_reported else "error"
