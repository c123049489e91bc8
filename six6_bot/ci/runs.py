"""Reads the results of the default branch's workflows. Only a failure and the first success after one are signals."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from six6_bot.ci import time_outs
from six6_bot.ci.known_results import KnownResults, result_key, signal_id, workflow_subject
from six6_bot.ci.run_endings import RunEndings
from six6_bot.ci.workflow_lookup import WorkflowLookup, file_name, has_run_name
from six6_bot.github.ci import WorkflowRun
from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import Gone
from six6_bot.protocol.signals import Cursor, Signal
from six6_bot.reading.kinds import SignalKind, label_by_number
from six6_bot.reading.reading import Reading
from six6_bot.text.inert import one_line, outside_line

RUN = SignalKind(name="run", noun="CI result", label=label_by_number, seen_by=("watcher",), lasting_state="failure")
KINDS = (RUN,)

# A pull request from a fork's own `main` is listed under the default branch's name, and is not its CI.
_CI_EVENTS = {"push", "schedule", "workflow_dispatch", "workflow_run", "repository_dispatch"}
_FAILED = {"failure", "timed_out", "startup_failure"}
_ANY_STATUS = ""
"""Runs that are under way are listed too, since one of them may be why another was cancelled."""
_LONGEST_RUN = timedelta(hours=6)
_MOST_KEPT_RESULTS = 20

RunsByWorkflow = dict[str, list[WorkflowRun]]


@dataclass(frozen=True)
class CiReader:
    """Reads the workflow runs of one branch."""

    forge: Forge
    repo: str
    branch: str
    own_workflow: str
    """The path of the workflow that runs the bot, whose results are not the project's CI."""
    own_run: int = 0
    """The id of the run on Actions in which the bot is working."""
    results: RunsByWorkflow = field(default_factory=dict)
    """The runs that `read` has seen pass, fail or time out."""
    _fully_listed: set[str] = field(default_factory=set)
    """The workflows of which a listing of their own would give no more runs than `results` has."""

    @cached_property
    def _lookup(self) -> WorkflowLookup:
        return WorkflowLookup(self.forge, self.repo)

    def read(self, reading: Reading) -> list[WorkflowRun]:
        """Adds the new results, and returns the newest finished runs, which show whether the bot's schedule holds."""
        cursor = reading.cursor(self.repo, "runs")
        RunEndings(self.repo, self._lookup).follow_default_branch(reading, self.branch)
        reading.count_request()
        page = self.forge.ci.runs(self.repo, self.branch, status=_ANY_STATUS)
        is_stale = self._is_stale(page.items, cursor)
        runs = self._group_by_workflow(reading, page.items)
        if not page.next:
            self._fully_listed.update(runs)
        elif page.items:
            runs |= self._read_past_first_page(reading, cursor, runs, page.items[-1].created_at)
        for workflow, workflow_runs in runs.items():
            self.results[workflow] = _with_a_result(workflow_runs)
            for run in self.results[workflow]:
                self._add_result(reading, cursor, workflow, run)
        if page.items:
            newest = max(run.created_at for run in page.items)
            cursor.since = max(newest, cursor.since or newest)
        cursor.backfilling = False
        return [] if is_stale else [run for run in page.items if run.status == "completed"]

    def _is_stale(self, listed: list[WorkflowRun], cursor: Cursor) -> bool:
        """Says whether GitHub has served an old page: one from before this very run, or before the last reading."""
        if all(run.id < self.own_run for run in listed):
            return True
        return cursor.since is not None and all(run.created_at < cursor.since for run in listed)

    def recent_results(self, reading: Reading, workflow: str) -> list[WorkflowRun]:
        """Returns a workflow's results, oldest first. That takes a request if other workflows filled the first page."""
        if workflow not in self._fully_listed:
            reading.count_request()
            with suppress(Gone):
                page = self.forge.ci.runs(self.repo, self.branch, workflow, _ANY_STATUS)
                listed = _with_a_result(self._group_by_workflow(reading, page.items).get(workflow, []))
                by_id = {run.id: run for run in [*self.results.get(workflow, []), *listed]}
                self.results[workflow] = sorted(by_id.values(), key=result_key)
            self._fully_listed.add(workflow)
        return self.results.get(workflow, [])

    def name_of(self, reading: Reading, workflow: str, run: WorkflowRun) -> str:
        """Returns the name of the workflow that this is a run of."""
        return self._lookup.name(reading, run, self.results[workflow])

    def tidy_up(self, reading: Reading) -> None:
        """Adds again the results whose signals were lost, and ends the failures of workflows that are gone."""
        # Looking for lost signals loads the whole working set, which an idle run need not pay for.
        if reading.signals:
            self._restore_lost_signals(reading)
        RunEndings(self.repo, self._lookup).retire_workflows(reading)

    def _group_by_workflow(self, reading: Reading, runs: list[WorkflowRun]) -> RunsByWorkflow:
        """Returns each workflow's recent CI runs, oldest first."""
        grouped = defaultdict(list)
        for run in sorted(runs, key=result_key):
            if self._is_ci(run) and run.created_at >= reading.history_start(self.repo):
                grouped[str(run.workflow_id or run.name)].append(run)
        return dict(grouped)

    def _is_ci(self, run: WorkflowRun) -> bool:
        name = file_name(run) if has_run_name(run) and run.path else run.name
        if name.lower().startswith("six6"):
            return False
        if run.path and run.path == self.own_workflow:
            return False
        return run.head_branch == self.branch and run.event in _CI_EVENTS

    def _read_past_first_page(
        self, reading: Reading, cursor: Cursor, first_page: RunsByWorkflow, page_start: datetime
    ) -> RunsByWorkflow:
        """Returns the runs of each workflow that may have a result that matters before the first page ends.

        Reading further pages instead would make an idle run dearer with every green run, since it saves no cursor.
        """
        examined = reading.cursor(self.repo, "cancelled runs").seen
        suspects = _newest_suspects(first_page)
        unexamined = {workflow for workflow in suspects if suspects[workflow] > examined.get(workflow, "")}
        runs: RunsByWorkflow = {}
        for workflow in sorted(unexamined | self._may_have_earlier_failures(reading, cursor, first_page, page_start)):
            reading.count_request()
            with suppress(Gone):
                page = self.forge.ci.runs(self.repo, self.branch, workflow, _ANY_STATUS)
                runs |= self._group_by_workflow(reading, page.items)
            self._fully_listed.add(workflow)
        for workflow in unexamined:
            examined[workflow] = suspects[workflow]
            reading.cursor_advanced = True
        return runs

    def _may_have_earlier_failures(
        self, reading: Reading, cursor: Cursor, first_page: RunsByWorkflow, page_start: datetime
    ) -> set[str]:
        """Returns the workflows that may have failed, or recovered, before `page_start`."""
        failing = {workflow for workflow in cursor.seen if KnownResults.of(cursor, workflow).failures}
        with_a_result = {workflow for workflow, runs in first_page.items() if _with_a_result(runs)}
        workflows = failing - with_a_result
        may_have_missed_runs = cursor.since is None or page_start > cursor.since - _LONGEST_RUN
        if may_have_missed_runs:
            reading.count_request()
            failed_page = self.forge.ci.runs(self.repo, self.branch, status="failure")
            for workflow, failed_runs in self._group_by_workflow(reading, failed_page.items).items():
                known = KnownResults.of(cursor, workflow)
                has_missed_failure = any(run.created_at <= page_start and known.is_new(run) for run in failed_runs)
                if has_missed_failure and not _has_success(first_page.get(workflow, [])):
                    workflows.add(workflow)
        return workflows

    def _add_result(self, reading: Reading, cursor: Cursor, workflow: str, run: WorkflowRun) -> None:
        """Notes one result, and adds a signal if it is a failure or ends one.

        Runs finish in any order, so a result may fall between two that are known.
        """
        known = KnownResults.of(cursor, workflow)
        if not known.is_new(run):
            return
        key = result_key(run)
        has_failed = run.conclusion != "success"
        follows_failure = any(failure < key for failure in known.failures)
        if has_failed or follows_failure:
            reading.signals.append(self._signal(reading, run, workflow, background=cursor.backfilling))
        if has_failed:
            keys = [known.settled, *sorted([*known.failures, key])]
        else:
            later_failures = [failure for failure in known.failures if failure > key]
            keys = [key, *later_failures]
        cursor.seen[workflow] = " ".join(keys[-_MOST_KEPT_RESULTS:])

    def _restore_lost_signals(self, reading: Reading) -> None:
        """Adds the signals that the cursor says were stored, and that are missing or no longer say what they did."""
        cursor = reading.cursor(self.repo, "runs")
        signals = [signal for signal in [*reading.journal.after(0), *reading.signals] if signal.kind == RUN.name]
        intact = {
            (signal.subject, signal.number, signal.facts.get("attempt"), signal.state)
            for signal in signals
            if "sha" in signal.facts
        }
        last_states = {signal.subject: signal.state for signal in signals}
        for workflow, runs in self.results.items():
            known = KnownResults.of(cursor, workflow)
            subject = workflow_subject(self.repo, workflow)
            is_wrongly_red = last_states.get(subject, "success") != "success" and not known.failures
            for run in runs:
                key = result_key(run)
                is_missed_success = is_wrongly_red and key == known.settled and run.conclusion == "success"
                is_needed = key in known.failures or is_missed_success
                if is_needed and (subject, run.id, run.run_attempt, _state(run)) not in intact:
                    signal = self._signal(reading, run, workflow, background=False)
                    if reading.journal.get(signal.id):
                        signal.id += ":restored"
                    reading.signals.append(signal)

    def _signal(self, reading: Reading, run: WorkflowRun, workflow: str, *, background: bool) -> Signal:
        signal = Signal(
            id=signal_id(self.repo, result_key(run)),
            kind=RUN.name,
            at=run.created_at,
            repo=self.repo,
            subject=workflow_subject(self.repo, workflow),
            number=run.id,
            trust="bot",
            url=run.html_url,
            title=self.name_of(reading, workflow, run),
            excerpt=outside_line(run.display_title),
            state=_state(run),
            facts={"sha": run.head_sha, "attempt": run.run_attempt, "branch": one_line(self.branch)},
            background=background,
        )
        if run.conclusion in ("cancelled", "timed_out"):
            signal.facts["timed_out"] = True
        return signal


def _state(run: WorkflowRun) -> str:
    return "success" if run.conclusion == "success" else "failure"


def _has_success(runs: list[WorkflowRun]) -> bool:
    return any(run.conclusion == "success" for run in runs)


def _with_a_result(runs: list[WorkflowRun]) -> list[WorkflowRun]:
    """Returns those of a workflow's runs that passed, failed or timed out."""
    timed_out = {run.id for run in time_outs.timed_out(runs)}
    return [run for run in runs if run.conclusion == "success" or run.conclusion in _FAILED or run.id in timed_out]


def _newest_suspects(first_page: RunsByWorkflow) -> dict[str, str]:
    """Returns the key of the newest possible time-out of each workflow whose row of them may go on past the page."""
    suspects = {workflow: time_outs.suspects(runs) for workflow, runs in first_page.items() if not _has_success(runs)}
    return {workflow: result_key(runs[-1]) for workflow, runs in suspects.items() if runs}
