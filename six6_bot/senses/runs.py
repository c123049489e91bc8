"""Reads the results of the default branch's workflows. Only a failure and the first success after one are signals."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from six6_bot.protocol.errors import Gone
from six6_bot.protocol.forge import WorkflowRun
from six6_bot.protocol.ports import Forge
from six6_bot.protocol.signals import Cursor, Signal
from six6_bot.senses.kind import SignalKind, label_by_number
from six6_bot.senses.reading import Reading
from six6_bot.text.inert import one_line

RUN = SignalKind(name="run", noun="CI result", label=label_by_number, seen_by=("watcher",), lasting_state="failure")
KINDS = (RUN,)

# A pull request from a fork's own `main` is listed under the default branch's name, and is not its CI.
_CI_EVENTS = {"push", "schedule", "workflow_dispatch", "workflow_run", "repository_dispatch"}
_FAILED = {"failure", "timed_out", "startup_failure"}
_LONGEST_RUN = timedelta(hours=6)
_LONGEST_SILENCE = timedelta(days=7)
"""After this long without a result, GitHub is asked whether a failing workflow still exists."""
_MOST_KEPT_RESULTS = 20


class _KnownResults(NamedTuple):
    """What the cursor holds for one workflow. Each result is a key from `_result_key`."""

    settled: str
    """The result up to which nothing matters any more, which is usually the last success."""
    failures: list[str]
    """The failures since then, oldest first."""

    def is_new(self, run: WorkflowRun) -> bool:
        key = _result_key(run)
        return key > self.settled and key not in self.failures


@dataclass(frozen=True)
class CiReader:
    """Reads the workflow runs of one branch."""

    forge: Forge
    repo: str
    branch: str
    own_workflow: str
    """The path of the workflow that runs the bot, whose results are not the project's CI."""

    def read(self, reading: Reading) -> list[WorkflowRun]:
        """Adds the new results, and returns the newest runs, which show whether the bot's own schedule holds."""
        cursor = reading.cursor(self.repo, "runs")
        reading.count_request()
        page = self.forge.runs(self.repo, self.branch)
        results = self._group_by_workflow(reading, page.items)
        if page.next and page.items:
            page_start = page.items[-1].created_at
            for workflow in self._workflows_to_fetch(reading, cursor, results, page_start):
                reading.count_request()
                with suppress(Gone):
                    workflow_page = self.forge.runs(self.repo, self.branch, workflow)
                    results.update(self._group_by_workflow(reading, workflow_page.items))
        for workflow, runs in results.items():
            for run in runs:
                self._add_result(reading, cursor, workflow, run)
        for workflow in list(cursor.seen):
            self._retire_if_gone(reading, cursor, workflow)
        if page.items:
            cursor.since = max(run.created_at for run in page.items)
        cursor.backfilling = False
        return page.items

    def _group_by_workflow(self, reading: Reading, runs: list[WorkflowRun]) -> dict[str, list[WorkflowRun]]:
        """Returns each workflow's recent CI results, oldest first."""
        results = defaultdict(list)
        for run in sorted(runs, key=_result_key):
            if self._is_ci_result(run) and run.created_at >= reading.history_start(self.repo):
                results[str(run.workflow_id or run.name)].append(run)
        return dict(results)

    def _is_ci_result(self, run: WorkflowRun) -> bool:
        if run.name.lower().startswith("six6"):
            return False
        if run.path and run.path == self.own_workflow:
            return False
        has_result = run.conclusion == "success" or run.conclusion in _FAILED
        return has_result and run.head_branch == self.branch and run.event in _CI_EVENTS

    def _workflows_to_fetch(
        self, reading: Reading, cursor: Cursor, first_page: dict[str, list[WorkflowRun]], page_start: datetime
    ) -> list[str]:
        """Returns the workflows that may have a result that matters before `page_start`, where the first page ends.

        Reading further pages instead would make an idle run dearer with every green run, since it saves no cursor.
        """
        failing = {workflow for workflow in cursor.seen if _known_results(cursor, workflow).failures}
        workflows = failing - first_page.keys()
        may_have_missed_runs = cursor.since is None or page_start > cursor.since - _LONGEST_RUN
        if may_have_missed_runs:
            reading.count_request()
            failed_page = self.forge.runs(self.repo, self.branch, status="failure")
            for workflow, failed_runs in self._group_by_workflow(reading, failed_page.items).items():
                known = _known_results(cursor, workflow)
                has_recovered = any(run.conclusion == "success" for run in first_page.get(workflow, []))
                has_missed_failure = any(run.created_at <= page_start and known.is_new(run) for run in failed_runs)
                if has_missed_failure and not has_recovered:
                    workflows.add(workflow)
        return sorted(workflows)

    def _add_result(self, reading: Reading, cursor: Cursor, workflow: str, run: WorkflowRun) -> None:
        """Notes one result, and adds a signal if it is a failure or ends one.

        Runs finish in any order, so a result may fall between two that are known.
        """
        known = _known_results(cursor, workflow)
        if not known.is_new(run):
            return
        key = _result_key(run)
        has_failed = run.conclusion in _FAILED
        follows_failure = any(failure < key for failure in known.failures)
        if has_failed or follows_failure:
            reading.signals.append(self._signal(run, workflow, background=cursor.backfilling))
        if has_failed:
            keys = [known.settled, *sorted([*known.failures, key])]
        else:
            later_failures = [failure for failure in known.failures if failure > key]
            keys = [key, *later_failures]
        cursor.seen[workflow] = " ".join(keys[-_MOST_KEPT_RESULTS:])

    def _retire_if_gone(self, reading: Reading, cursor: Cursor, workflow: str) -> None:
        """Ends the failure of a workflow that was deleted or switched off, since it will never be green again."""
        failures = _known_results(cursor, workflow).failures
        if not failures:
            return
        last_failure = failures[-1]
        created, run_id, attempt = last_failure.split(".")
        created_at = datetime.strptime(created, "%Y%m%d%H%M%S").replace(tzinfo=UTC)
        if reading.now - created_at < _LONGEST_SILENCE:
            return
        reading.count_request()
        if not self.forge.is_active(self.repo, workflow):
            cursor.seen[workflow] = last_failure
            reading.add_ending(self._signal_id(int(run_id), int(attempt)), "retired")

    def _signal_id(self, run_id: int, attempt: int) -> str:
        return f"{self.repo}:run:{run_id}:{attempt}"

    def _signal(self, run: WorkflowRun, workflow: str, *, background: bool) -> Signal:
        return Signal(
            id=self._signal_id(run.id, run.run_attempt),
            kind=RUN.name,
            at=run.created_at,
            repo=self.repo,
            subject=f"{self.repo}:workflow:{workflow}",
            number=run.id,
            trust="bot",
            url=run.html_url,
            title=one_line(run.name) or "CI",
            excerpt=one_line(run.display_title),
            state="failure" if run.conclusion in _FAILED else "success",
            facts={"sha": run.head_sha, "attempt": run.run_attempt, "branch": one_line(self.branch)},
            background=background,
        )


def _result_key(run: WorkflowRun) -> str:
    """Returns a text that sorts in the order in which results count: a re-run comes after its earlier attempts."""
    return f"{run.created_at:%Y%m%d%H%M%S}.{run.id:014}.{run.run_attempt:03}"


def _known_results(cursor: Cursor, workflow: str) -> _KnownResults:
    """Reads a workflow's entry in the cursor. "0" sorts before every key, so all results of a new workflow are new."""
    stored = cursor.seen.get(workflow) or "0"
    settled, *failures = stored.split()
    return _KnownResults(settled, failures)
