"""A fleet: how its repositories are shared out among jobs, and how their briefs are put together."""

from collections.abc import Sequence

from pydantic import Field

from six6_bot.protocol.base import Record
from six6_bot.text.templates import render

MOST_JOBS = 256
_LONGEST_SUMMARY = 900_000
_LINES_EACH = 6


class Line(Record):
    heading: str
    text: str
    link: str = ""


class Outcome(Record):
    """One repository's run."""

    repo: str
    page: str = ""
    failure: str = ""
    tally: str = Field(default="", description="The brief's headline, without its name and date.")
    lines: list[Line] = []

    @property
    def decisions(self) -> int:
        return sum(line.heading == "Decide" for line in self.lines)


def shards(repos: Sequence[str], per_job: int) -> list[dict[str, object]]:
    """A matrix takes 256 jobs, so past that each job gets more."""
    jobs = min(MOST_JOBS, -(-len(repos) // per_job))
    return [{"index": index, "repos": " ".join(repos[index::jobs])} for index in range(jobs)]


def combined(outcomes: list[Outcome], planned: Sequence[str]) -> str:
    """A job that died reported nothing, which is a failure of each of its repositories."""
    heard = {outcome.repo for outcome in outcomes}
    outcomes = outcomes + [
        Outcome(repo=repo, failure="Its job did not report back.") for repo in planned if repo not in heard
    ]
    outcomes.sort(key=lambda outcome: (-outcome.decisions, -len(outcome.lines), outcome.repo))
    for each in (_LINES_EACH, 1, 0):
        # A job's summary holds 1 MiB.
        if len((text := render("fleet", outcomes=outcomes, each=each)).encode()) <= _LONGEST_SUMMARY:
            break
    return text
