"""Looks up the jobs of a run's attempt, with no request made twice."""

from dataclasses import dataclass, field
from functools import partial

from six6_bot.github.ci import Job
from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import ForgeError, RateLimited
from six6_bot.reading.pages import first_pages
from six6_bot.reading.reading import Reading

_MOST_PAGES = 3


@dataclass(frozen=True)
class JobLookup:
    forge: Forge
    repo: str
    _answers: dict[tuple[int, int], list[Job]] = field(default_factory=dict)

    def get(self, reading: Reading, run: int, attempt: int) -> list[Job]:
        """Returns the jobs, or none if GitHub does not give them. Red CI is then reported without its jobs."""
        if (run, attempt) not in self._answers:
            try:
                self._answers[run, attempt] = self._fetch(reading, run, attempt)
            except RateLimited:
                raise
            except ForgeError:
                self._answers[run, attempt] = []
        return self._answers[run, attempt]

    def _fetch(self, reading: Reading, run: int, attempt: int) -> list[Job]:
        fetch = partial(self.forge.ci.jobs, self.repo, run, attempt)
        return first_pages(fetch, _MOST_PAGES, reading.count_request)
