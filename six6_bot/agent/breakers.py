"""Stops calling what keeps failing, and tries it again at growing intervals."""

from datetime import datetime, timedelta

from six6_bot.protocol.errors import ModelError, Notice
from six6_bot.protocol.ledger import Breaker
from six6_bot.protocol.ports import Endpoint

_FAILED_RUNS_TO_OPEN = 3
_FIRST_PAUSE = {"auth": timedelta(hours=6), "quota": timedelta(hours=6)}
_LONGEST_PAUSE = timedelta(days=1)


def breaker_keys(endpoint: Endpoint, persona: str) -> tuple[str, str]:
    """A dead endpoint stops every persona on it. Unusable replies stop only the persona that got them."""
    return endpoint.id, f"{endpoint.id}/{persona}"


class Breakers:
    def __init__(self, now: datetime) -> None:
        self._now = now
        self._stored: dict[str, Breaker] = {}
        self._changed: dict[str, Breaker | None] = {}

    def load(self, stored: dict[str, Breaker]) -> None:
        self._stored = stored

    def current(self) -> dict[str, Breaker]:
        return {key: breaker for key, breaker in {**self._stored, **self._changed}.items() if breaker}

    def is_open(self, endpoint: Endpoint, persona: str) -> bool:
        breakers = [self.current().get(key) for key in breaker_keys(endpoint, persona)]
        return any(breaker and breaker.open_until and breaker.open_until > self._now for breaker in breakers)

    def succeeded(self, endpoint: Endpoint, persona: str) -> None:
        for key in breaker_keys(endpoint, persona):
            self._changed[key] = None

    def failed(self, endpoint: Endpoint, persona: str, error: ModelError) -> None:
        """Counts once a run, however many threads met the fault."""
        own_fault = error.fault in ("unreadable", "too_large")
        key = breaker_keys(endpoint, persona)[own_fault]
        failures = (self._stored[key].failures if key in self._stored else 0) + 1
        overdue = failures - (1 if error.fault in _FIRST_PAUSE else _FAILED_RUNS_TO_OPEN)
        pause = min(_LONGEST_PAUSE, _FIRST_PAUSE.get(error.fault, timedelta(hours=1)) * 2 ** min(max(overdue, 0), 5))
        self._changed[key] = Breaker(
            failures=failures,
            open_until=self._now + pause if overdue >= 0 else None,
            message=f"{persona if own_fault else endpoint.model}: {error.message}",
            remedy=error.remedy,
        )

    def notices(self, in_use: set[str]) -> list[Notice]:
        """An error in the run in which something breaks, and a warning from then until it recovers."""
        return [
            Notice("model", "warn" if key in self._stored else "error", breaker.message, breaker.remedy)
            for key, breaker in sorted(self.current().items())
            if key in in_use
        ]
