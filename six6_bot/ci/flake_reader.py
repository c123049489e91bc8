"""Finds the jobs that failed and then passed on one commit.

GitHub lists only a run's latest attempt, so a failure that was re-run between two ticks shows nowhere but in the jobs.
"""

from dataclasses import dataclass
from itertools import takewhile

from six6_bot.ci.failed_jobs import job_name
from six6_bot.ci.flakes import COUNTED_FOR, FLAKE_KIND
from six6_bot.ci.job_lookup import JobLookup
from six6_bot.ci.known_results import created_at, result_key, workflow_subject
from six6_bot.ci.runs import CiReader
from six6_bot.github.ci import Job, WorkflowRun
from six6_bot.protocol.signals import Signal
from six6_bot.reading.kinds import SignalKind
from six6_bot.reading.reading import Reading

FLAKE = SignalKind(name=FLAKE_KIND, noun="flaky job", label=lambda flake: f"run {flake.number}")
KINDS = (FLAKE,)

_MOST_EARLIER_TRIES = 3
_MOST_JOBS_OF_A_RUN = 20


@dataclass(frozen=True)
class _Try:
    """One attempt of a run."""

    run: WorkflowRun
    attempt: int


@dataclass(frozen=True)
class FlakeReader:
    ci: CiReader
    jobs: JobLookup

    def read(self, reading: Reading) -> None:
        """Looks once at each run that tried a commit again. With no new one, it makes no request."""
        examined = reading.cursor(self.ci.repo, "second tries").seen
        for key in [key for key in examined if created_at(key) < reading.now - COUNTED_FOR]:
            del examined[key]
        for workflow, listed in list(self.ci.results.items()):
            if not _second_tries(_counted(reading, listed), examined):
                continue
            runs = _counted(reading, self.ci.recent_results(reading, workflow))
            for run, earlier in _second_tries(runs, examined):
                reading.signals += self._flakes(reading, workflow, runs, run, earlier)
                examined[result_key(run)] = ""
                reading.cursor_advanced = True

    def _flakes(
        self, reading: Reading, workflow: str, counted: list[WorkflowRun], run: WorkflowRun, earlier: list[_Try]
    ) -> list[Signal]:
        """Returns a signal for each job that failed in an earlier try, and passed in `run`."""
        passed = {job.name for job in self.jobs.get(reading, run.id, run.run_attempt) if job.conclusion == "success"}
        if not passed:
            return []
        signals = []
        for tried in earlier:
            jobs = self.jobs.get(reading, tried.run.id, tried.attempt)
            flaked = [job for job in jobs if job.has_failed and job.name in passed][:_MOST_JOBS_OF_A_RUN]
            signals += [self._signal(reading, workflow, counted, tried.run, job) for job in flaked]
        return signals

    def _signal(
        self, reading: Reading, workflow: str, counted: list[WorkflowRun], failed: WorkflowRun, job: Job
    ) -> Signal:
        """Runs that pass are no signals, so this one keeps how many runs there have been."""
        repo = self.ci.repo
        return Signal(
            id=f"{repo}:flake:{job.id}",
            kind=FLAKE.name,
            at=failed.created_at,
            repo=repo,
            subject=workflow_subject(repo, workflow),
            number=failed.id,
            trust="bot",
            url=job.html_url,
            title=job_name(job),
            facts={
                "workflow": self.ci.name_of(reading, workflow, failed),
                "runs": len(counted),
                "counted_from": int(counted[0].created_at.timestamp()),
                "counted_to": int(counted[-1].created_at.timestamp()),
            },
            background=repo in reading.new_repos,
        )


def _counted(reading: Reading, runs: list[WorkflowRun]) -> list[WorkflowRun]:
    return [run for run in runs if run.created_at >= reading.now - COUNTED_FOR]


def _second_tries(runs: list[WorkflowRun], examined: dict[str, str]) -> list[tuple[WorkflowRun, list[_Try]]]:
    """Returns each unexamined run, with the earlier tries of its commit in which a job may have failed."""
    unexamined = [(run, runs[:index]) for index, run in enumerate(runs) if result_key(run) not in examined]
    with_tries = [(run, _earlier_tries(run, before)) for run, before in unexamined]
    return [(run, tries) for run, tries in with_tries if tries]


def _earlier_tries(run: WorkflowRun, before: list[WorkflowRun]) -> list[_Try]:
    """Returns the run's own earlier attempts and, if it passed, the failed runs of its commit just before it."""
    tries = [_Try(run, attempt) for attempt in range(run.run_attempt - 1, 0, -1)]
    if run.conclusion == "success":
        same_commit = [other for other in reversed(before) if other.head_sha == run.head_sha]
        failed = takewhile(lambda other: other.conclusion != "success", same_commit)
        tries += [_Try(other, other.run_attempt) for other in failed]
    return tries[:_MOST_EARLIER_TRIES]
