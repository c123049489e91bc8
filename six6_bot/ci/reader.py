"""Brings the histories of one repository's workflows up to date."""

from datetime import timedelta
from typing import Literal

from six6_bot.ci import news
from six6_bot.ci.causes import CauseReader
from six6_bot.ci.flakes import read_flakes
from six6_bot.ci.history import CI, RepoCi, Run, WorkflowHistory
from six6_bot.ci.listing import Listing, as_run, key_of
from six6_bot.github.ci import GitHubCi, WorkflowRun
from six6_bot.protocol.base import digest
from six6_bot.protocol.ports import Web
from six6_bot.reading import Reading
from six6_bot.store.files import DECISIONS

_LONGEST_SILENCE = timedelta(days=7)
"""After this long without a result, a failing workflow is looked up in every run, and a 404 means that it is gone."""


class CiReader:
    """Reads the results first, and what explains them later, so that a slow log cannot keep a command waiting."""

    def __init__(self, github: GitHubCi, reading: Reading, repo: str, branch: str, own_workflow: str) -> None:
        self._reading = reading
        self._repo = repo
        self._known = CI.view(reading.world.store).repos.get(repo, RepoCi()).model_copy(deep=True)
        self._listing = Listing(github, reading, repo, branch, own_workflow, self._known)
        self._new_failures: dict[str, Run] = {}

    def read_results(self, own_run: int, *, keeps_them: bool = True) -> list[WorkflowRun]:
        """Takes in the new results, and returns the newest finished runs, which show whether the bot's schedule holds.

        It returns none if GitHub has served an old page: one from before the bot's `own_run`, or its last reading.
        Unless it `keeps_them`, the runs are listed only for that check.
        """
        cursor = self._reading.cursor(self._repo, "runs")
        if not keeps_them:
            self._known.workflows.clear()
        self._follow_default_branch()
        try:
            page = self._listing.read() if keeps_them else self._listing.first_page().items
            for workflow in self._listing.runs:
                for listed in self._listing.results(workflow):
                    self._take(self._listing.history(workflow), listed, background=cursor.backfilling)
        finally:
            self._save()
        cursor.backfilling = False
        if not page:
            return []
        newest = max(run.created_at for run in page)
        self._known.listed_until = max(newest, self._known.listed_until or newest)
        is_stale = newest < self._known.listed_until or all(run.id < own_run for run in page)
        return [] if is_stale else [run for run in page if run.status == "completed"]

    def finish(self, web: Web) -> None:
        """Reads the failed jobs, the commits and the flakes. `web` fetches the logs."""
        reading = self._reading
        with reading.source(self._repo, "workflow runs"):
            self._retire_workflows()
        with reading.source(self._repo, "failed jobs", on_failure="info"):
            CauseReader(self._listing, web).read(self._new_failures)
        with reading.source(self._repo, "flaky jobs", on_failure="info"):
            read_flakes(self._listing)
        self._save()

    def _save(self) -> None:
        store = self._reading.world.store
        self._known.trim({anchor for decision in DECISIONS.view(store) for anchor in decision.finding.anchors})
        stored = CI.view(store)
        if self._known != stored.repos.get(self._repo, RepoCi()):
            CI.save(store, stored.model_copy(update={"repos": stored.repos | {self._repo: self._known}}))

    def _take(self, history: WorkflowHistory, listed: WorkflowRun, *, background: bool) -> None:
        if not history.is_new(key_of(listed)):
            return
        run = as_run(listed, background=background)
        if history.is_news(run):
            history.name = self._listing.name_of(history.id, listed)
            self._reading.signals.append(news.of_run(history, run))
            self._reading.cursor_advanced = True  # The journal may have the signal, if the history was damaged.
        if run.result != "passed" and not background:
            self._new_failures[history.id] = run
        history.take(run)

    def _follow_default_branch(self) -> None:
        """Starts the reading anew if the default branch was renamed, or another has taken its place."""
        branch = self._listing.branch
        for history in self._known.workflows.values():
            if history.branch != branch:
                self._cut_off(history, "moved")
                history.branch = branch
                self._known.listed_until = None

    def _retire_workflows(self) -> None:
        """Ends the failures of the workflows that were deleted or switched off.

        Of those that ran lately, each run looks at one, so that idling stays cheap.
        """
        now = self._reading.now
        needed = self._reading.settings.rules.ci_failures
        failing = [history for history in self._known.workflows.values() if history.streak.failures]
        silent = [history for history in failing if now - history.streak.latest.at >= _LONGEST_SILENCE]
        red = [history for history in failing if history not in silent and history.streak.length >= needed]
        red.sort(key=lambda history: digest(history.id, now.isoformat()))
        for history in silent + red[:1]:
            details = self._listing.workflow(history.id)
            is_retired = details.is_retired if details else history in silent
            if is_retired:
                self._cut_off(history, "retired")

    def _cut_off(self, history: WorkflowHistory, reason: Literal["retired", "moved"]) -> None:
        if history.streak.failures:
            self._reading.signals.append(news.of_cut_off(history, reason, self._reading.now))
        history.cut_off(reason)
        self._reading.cursor_advanced = True
