"""Works out how often each job of a workflow has failed and then passed on one commit."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from six6_bot.protocol.signals import Signal
from six6_bot.threads.world import World

FLAKE_KIND = "flake"
COUNTED_FOR = timedelta(days=30)
_COUNTS = ("runs", "counted_from", "counted_to")


@dataclass(frozen=True)
class FlakeRate:
    """One job's flakes among the runs of its workflow, as they were counted when the workflow last flaked."""

    flakes: list[Signal]
    """One for each run in which it failed, oldest first."""
    runs: int
    counted_from: datetime
    counted_to: datetime

    @property
    def job(self) -> str:
        return self.flakes[-1].title

    @property
    def percent(self) -> int:
        return round(100 * len(self.flakes) / self.runs)


def flake_rates(world: World) -> dict[str, list[FlakeRate]]:
    """Returns the rates of each workflow's flaky jobs, the highest first, by the workflow's subject."""
    rates = {history[0].subject: _rates(history) for history in world.journal.histories(FLAKE_KIND)}
    return {subject: found for subject, found in rates.items() if found}


def _rates(history: list[Signal]) -> list[FlakeRate]:
    intact = [flake for flake in history if all(isinstance(flake.facts.get(name), int) for name in _COUNTS)]
    if not intact:
        return []
    counts = intact[-1].facts
    counted_from = datetime.fromtimestamp(int(counts["counted_from"]), UTC)
    counted_to = datetime.fromtimestamp(int(counts["counted_to"]), UTC)
    by_job_and_run: dict[str, dict[int, Signal]] = defaultdict(dict)
    for flake in sorted(intact, key=lambda flake: flake.at):
        if flake.at >= counted_from:
            by_job_and_run[flake.title][flake.number] = flake
    rates = [
        FlakeRate(list(by_run.values()), max(int(counts["runs"]), len(by_run)), counted_from, counted_to)
        for by_run in by_job_and_run.values()
    ]
    return sorted(rates, key=lambda rate: len(rate.flakes), reverse=True)
