"""Reads what explains a failure of CI, once for each failure, so that an idle run makes no request here."""

from dataclasses import dataclass
from functools import cached_property

from six6_bot.ci.commit_range import read_commit_range
from six6_bot.ci.failed_jobs import FailedJobReader
from six6_bot.ci.job_lookup import JobLookup
from six6_bot.ci.known_results import KnownResults, workflow_subject
from six6_bot.ci.runs import RUN, CiReader
from six6_bot.ci.workflows import Streak, WorkflowHistory
from six6_bot.github.forge import Forge
from six6_bot.protocol.ports import Web
from six6_bot.protocol.signals import Signal
from six6_bot.reading.reading import Reading

_SHARE_OF_TIME_FOR_LOGS = 0.25


@dataclass(frozen=True)
class RedRunReader:
    """Reads the failed jobs and the commits of one repository's red workflows."""

    forge: Forge
    web: Web
    ci: CiReader
    jobs: JobLookup
    reading: Reading

    @cached_property
    def _job_reader(self) -> FailedJobReader:
        return FailedJobReader(self.forge, self.web, self.jobs, self.reading.deadline.share(_SHARE_OF_TIME_FOR_LOGS))

    def read(self) -> None:
        """Reads the workflows with the most failures first, since those raise questions and the requests may run out.

        The cursor keeps the latest failure that was explained of each, so the next run goes on where this one stops.
        Failures that are over already come last. They serve only to recognise a later one.
        """
        explained = self.reading.cursor(self.ci.repo, "failed jobs").seen
        for workflow, failures in self._standing_failures():
            state = f"{len(failures)} {failures[-1]}"
            if explained.get(workflow) == state:
                continue
            with self.reading.without_a_break():
                self._explain(workflow)
            explained[workflow] = state
            self.reading.cursor_advanced = True
        seen_live = {run.subject: run for run in self._new_results() if run.state == "failure" and not run.background}
        for run in seen_live.values():
            self._job_reader.read(self.reading, run)

    def _standing_failures(self) -> list[tuple[str, list[str]]]:
        """Returns each red workflow with the keys of its failures, the one with the most first."""
        cursor = self.reading.cursor(self.ci.repo, "runs")
        failures = {workflow: KnownResults.of(cursor, workflow).failures for workflow in cursor.seen}
        red = [(workflow, keys) for workflow, keys in failures.items() if keys]
        return sorted(red, key=lambda entry: len(entry[1]), reverse=True)

    def _explain(self, workflow: str) -> None:
        """Reads the latest failure and the first, which may have been a different one."""
        streak = self._streak(workflow)
        if not streak:
            return
        self._job_reader.read(self.reading, streak[-1])
        self._job_reader.read(self.reading, streak[0])
        if len(streak) >= self.reading.settings.rules.ci_failures:
            read_commit_range(self.forge, self.reading, streak, self.ci.recent_results(self.reading, workflow))

    def _streak(self, workflow: str) -> Streak:
        """Returns the failures of a workflow that stand, now that the new results are in."""
        subject = workflow_subject(self.ci.repo, workflow)
        stored = [run for history in self.reading.world.journal.histories(RUN.name) for run in history]
        results = [run for run in stored + self._new_results() if run.subject == subject]
        return WorkflowHistory.of(results).streak if results else []

    def _new_results(self) -> list[Signal]:
        results = [signal for signal in self.reading.signals if signal.kind == RUN.name]
        return [run for run in results if run.repo == self.ci.repo and self.reading.journal.get(run.id) is None]
