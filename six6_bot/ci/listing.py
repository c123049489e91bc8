"""Asks GitHub for one branch's runs, their workflows and their jobs, with as few requests as will do."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from pathlib import PurePosixPath
from typing import ParamSpec, TypeVar

from six6_bot.ci import time_outs
from six6_bot.ci.history import RepoCi, Run, RunKey, WorkflowHistory
from six6_bot.github.ci import GitHubCi, Job, Workflow, WorkflowRun
from six6_bot.protocol.errors import ForgeError, Gone, RateLimited, Six6Error
from six6_bot.protocol.forge import Page
from six6_bot.reading import Reading
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line, outside_line

P = ParamSpec("P")
T = TypeVar("T")
# A pull request from a fork's own `main` is listed under the default branch's name, and is not its CI.
_CI_EVENTS = {"push", "schedule", "workflow_dispatch", "workflow_run", "repository_dispatch"}
_RESULTS = {"success", "failure", "timed_out", "startup_failure"}
_LONGEST_RUN = timedelta(hours=6)
_MOST_PAGES_OF_JOBS = 3
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Listing:
    """What one reading has seen of a repository's CI, beside what is known of it. No request is made twice."""

    github: GitHubCi
    reading: Reading
    repo: str
    branch: str
    own_workflow: str
    """The path of the workflow that runs the bot, whose results are not the project's CI."""
    known: RepoCi
    runs: dict[str, list[WorkflowRun]] = field(default_factory=dict)
    """By workflow, oldest first. Those under way are among them, since one may be why another was cancelled."""
    _fully_listed: set[str] = field(default_factory=set)
    _workflows: dict[str, Workflow | None] = field(default_factory=dict)
    _jobs: dict[tuple[int, int], list[Job]] = field(default_factory=dict)

    def history(self, workflow: str) -> WorkflowHistory:
        """Returns what is known of a workflow, and begins its history if it has none."""
        new = WorkflowHistory(repo=self.repo, id=workflow, branch=self.branch)
        return self.known.workflows.setdefault(workflow, new)

    def first_page(self) -> Page[WorkflowRun]:
        self.reading.count_request()
        return self.github.runs(self.repo, self.branch)

    def read(self) -> list[WorkflowRun]:
        """Lists every run that may be news, and returns the first page.

        Past that page it lists single workflows. Further pages would make an idle run dearer with every green run.
        """
        page = self.first_page()
        self.runs.update(self._by_workflow(page.items))
        if not page.next:
            self._fully_listed.update(self.runs)
        elif page.items:
            cancelled = self._newly_cancelled()
            for workflow in sorted(cancelled.keys() | self._may_have_results_before(page.items[-1].created_at)):
                self.list_fully(workflow)
            for workflow, key in cancelled.items():
                self.history(workflow).last_cancelled = key
                self.reading.cursor_advanced = True
        return page.items

    def list_fully(self, workflow: str) -> None:
        """Adds the workflow's own listing, if other workflows filled the first page."""
        if workflow in self._fully_listed:
            return
        self.reading.count_request()
        with suppress(Gone):
            listed = self.github.runs(self.repo, self.branch, workflow).items
            by_id = {run.id: run for run in self.runs.get(workflow, []) + listed}
            self.runs.update(self._by_workflow(list(by_id.values())))
        self._fully_listed.add(workflow)

    def results(self, workflow: str) -> list[WorkflowRun]:
        """Returns those of a workflow's listed runs that passed, failed or timed out."""
        runs = self.runs.get(workflow, [])
        timed_out = time_outs.timed_out(runs)
        return [run for run in runs if run.conclusion in _RESULTS or run.id in timed_out]

    def workflow(self, workflow: str) -> Workflow | None:
        """Returns the workflow with this id, or None if GitHub does not know it."""
        if workflow not in self._workflows:
            self.reading.count_request()
            try:
                self._workflows[workflow] = self.github.workflow(self.repo, workflow)
            except Gone:
                self._workflows[workflow] = None
            except RateLimited:
                raise
            except ForgeError:
                # Nothing is known of it then, which must not keep its failures from being reported.
                self._workflows[workflow] = Workflow()
        return self._workflows[workflow]

    def name_of(self, workflow: str, run: WorkflowRun) -> str:
        """Returns the name of a run's workflow. The run's own `name` is its `run-name`, if the workflow sets one.

        Where GitHub gives no name and the run's cannot be the workflow's, the file's name stands in.
        """
        details = self.workflow(workflow) if run.workflow_id else None
        if details and details.name:
            return one_line(details.name)
        names_vary = any(other.name != run.name for other in self.results(workflow))
        if run.path and (names_vary or _has_run_name(run)):
            return one_line(_file_name(run))
        return one_line(run.name) or "CI"

    def jobs(self, run_id: int, attempt: int) -> list[Job]:
        """Returns an attempt's jobs, or none if GitHub does not give them."""
        if (run_id, attempt) not in self._jobs:
            fetch = partial(self.github.jobs, self.repo, run_id, attempt)
            self._jobs[run_id, attempt] = if_given(self.reading.all_pages, fetch, _MOST_PAGES_OF_JOBS) or []
        return self._jobs[run_id, attempt]

    def _by_workflow(self, runs: list[WorkflowRun]) -> dict[str, list[WorkflowRun]]:
        grouped = defaultdict(list)
        for run in sorted(runs, key=key_of):
            if self._is_ci(run) and run.created_at >= self.reading.history_start(self.repo):
                grouped[str(run.workflow_id or run.name)].append(run)
        return dict(grouped)

    def _is_ci(self, run: WorkflowRun) -> bool:
        name = _file_name(run) if _has_run_name(run) and run.path else run.name
        if name.lower().startswith("six6") or (run.path and run.path == self.own_workflow):
            return False
        return run.head_branch == self.branch and run.event in _CI_EVENTS

    def _has_success(self, workflow: str) -> bool:
        return any(run.conclusion == "success" for run in self.runs.get(workflow, []))

    def _newly_cancelled(self) -> dict[str, RunKey]:
        """Returns the newest possible time-out of each workflow whose row of them may go on past the first page."""
        newest = {}
        for workflow, runs in self.runs.items():
            suspects = [] if self._has_success(workflow) else time_outs.suspects(runs)
            if suspects and key_of(suspects[-1]) != self.history(workflow).last_cancelled:
                newest[workflow] = key_of(suspects[-1])
        return newest

    def _may_have_results_before(self, page_start: datetime) -> set[str]:
        """Returns the workflows that may have failed, or recovered, before the first page begins."""
        failing = [history.id for history in self.known.workflows.values() if history.streak.failures]
        workflows = {workflow for workflow in failing if not self.results(workflow)}
        listed_until = self.known.listed_until
        if listed_until and page_start <= listed_until - _LONGEST_RUN:
            return workflows
        self.reading.count_request()
        failed = self.github.runs(self.repo, self.branch, status="failure").items
        for workflow, runs in self._by_workflow(failed).items():
            earlier = [key_of(run) for run in runs if run.created_at <= page_start]
            if any(map(self.history(workflow).is_new, earlier)) and not self._has_success(workflow):
                workflows.add(workflow)
        return workflows


def if_given(request: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T | None:
    """Makes a request for a detail that red CI is reported without. Only a rate limit stops the reading."""
    try:
        return request(*arguments, **options)
    except RateLimited:
        raise
    except Six6Error:
        return None


def key_of(run: WorkflowRun) -> RunKey:
    return RunKey(run.created_at, run.id, run.run_attempt)


def as_run(listed: WorkflowRun, *, background: bool = False) -> Run:
    """Returns a result as it is stored. A cancelled run is a result only if it timed out."""
    has_timed_out = listed.conclusion in ("cancelled", "timed_out")
    return Run(
        id=listed.id,
        attempt=listed.run_attempt,
        at=listed.created_at,
        result="passed" if listed.conclusion == "success" else "timed_out" if has_timed_out else "failed",
        commit=listed.head_sha,
        title=outside_line(listed.display_title),
        url=listed.html_url,
        background=background,
    )


def stored_name(name: str) -> str:
    """Returns the name of a job or a step as it is stored and shown."""
    return shorten(outside_line(name), _LONGEST_NAME)


def _has_run_name(run: WorkflowRun) -> bool:
    """Says whether a run is evidently named by `run-name`. Otherwise a push's title is its commit's message."""
    return run.event == "push" and run.name == run.display_title


def _file_name(run: WorkflowRun) -> str:
    """Returns the name of the workflow's file, such as "deploy.yml"."""
    return PurePosixPath(run.path.partition("@")[0]).name
