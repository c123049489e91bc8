"""Adds a workflow's signals up: the failures that stand now, and the times that it passed with nothing changed."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Self

from six6_bot.protocol.findings import Finding
from six6_bot.protocol.signals import Signal
from six6_bot.threads.world import World

FAILED_JOB_KIND = "failed_job"
COMMIT_RANGE_KIND = "commit_range"

Streak = list[Signal]
"""One workflow's failed runs with no success among them, oldest first."""

_CUT_OFFS = ("retired", "moved")
"""The workflow was deleted or switched off, or the default branch is another now. All that was read before is over."""
_FACTS = {"sha", "attempt", "branch"}


@dataclass(frozen=True)
class Flap:
    """Failures that ended with a success on the very commit that had just failed."""

    failures: Streak
    success: Signal

    @property
    def length(self) -> timedelta:
        return self.success.at - self.failures[0].at


@dataclass
class WorkflowHistory:
    """What is known of one workflow. A signal that a hand has damaged counts as neither a failure nor a success."""

    subject: str
    streak: Streak = field(default_factory=list)
    """The failures that stand now."""
    flaps: list[Flap] = field(default_factory=list)
    endings: list[Signal] = field(default_factory=list)
    """The successes and cut-offs, oldest first."""

    @classmethod
    def of(cls, signals: list[Signal]) -> Self:
        """Builds the history from one workflow's signals, in arrival order."""
        history = cls(signals[0].subject)
        results: list[Signal] = []
        for signal in signals:
            if signal.state in _CUT_OFFS:
                history._take(results)
                history.streak = []
                history.endings.append(signal)
                results = []
            elif signal.facts.keys() >= _FACTS and isinstance(signal.facts["attempt"], int):
                results.append(signal)
        history._take(results)
        return history

    def ending_of(self, finding: Finding) -> Signal | None:
        """Returns the signal that has ended this workflow's part in a finding, if there is one."""
        later = [signal for signal in self.endings if signal.seq > finding.newest]
        endings = [signal for signal in later if signal.at >= finding.since]
        return endings[-1] if endings else None

    def _take(self, results: list[Signal]) -> None:
        for run in sorted(results, key=_order):
            if run.state == "failure":
                self.streak.append(run)
            elif run.state == "success":
                if self.streak and commit_of(self.streak[-1]) == commit_of(run):
                    self.flaps.append(Flap(self.streak, run))
                self.streak = []
                self.endings.append(run)


def workflow_histories(world: World) -> dict[str, WorkflowHistory]:
    """Returns the history of each workflow that has ever failed, by its subject."""
    return {signals[0].subject: WorkflowHistory.of(signals) for signals in world.journal.histories("run")}


def failed_jobs_of(run: Signal, world: World) -> list[Signal]:
    """Returns the failed jobs that were read of this attempt of the run."""
    jobs = [job for history in world.journal.histories(FAILED_JOB_KIND) for job in history]
    return [job for job in jobs if job.number == run.number and job.facts.get("attempt") == run.facts["attempt"]]


def commit_range_of(run: Signal, world: World) -> Signal | None:
    """Returns the commits from the last green run up to this one, if they were read."""
    return next((found for found in world.journal.latest(COMMIT_RANGE_KIND) if found.number == run.number), None)


def commit_of(run: Signal) -> str:
    return str(run.facts["sha"])


def _order(run: Signal) -> tuple[datetime, int, int]:
    """Sorts runs as they were started, and a re-run after its earlier attempts."""
    return run.at, run.number, int(run.facts["attempt"])
