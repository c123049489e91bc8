"""The results of the default branch's workflows. Only a failure and the first success after one are signals."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from six6_bot.protocol.errors import Gone
from six6_bot.protocol.forge import Run
from six6_bot.protocol.ports import Forge
from six6_bot.protocol.signals import Cursor, Signal
from six6_bot.senses.kind import SignalKind, label_by_number
from six6_bot.senses.reading import Reading
from six6_bot.text.inert import one_line

RUN = SignalKind(name="run", noun="CI result", label=label_by_number, seen_by=("watcher",), lasting_state="failure")
KINDS = (RUN,)

# A pull request from a fork's own `main` is listed under the default branch's name, and is not its CI.
_CI_EVENTS = {"push", "schedule", "workflow_dispatch", "workflow_run", "repository_dispatch"}
_RED = {"failure", "timed_out", "startup_failure"}
_LONGEST_RUN = timedelta(hours=6)
_SILENT = timedelta(days=7)
_KEPT_FAILURES = 20


@dataclass(frozen=True)
class Runs:
    """For each workflow the cursor holds the result up to which all is settled, then the failures since."""

    forge: Forge
    repo: str
    branch: str
    own_workflow: str

    def read(self, reading: Reading) -> list[Run]:
        """Gives the newest runs, which show whether the bot's own schedule holds."""
        cursor = reading.cursor(self.repo, "runs")
        reading.spend()
        page = self.forge.runs(self.repo, self.branch)
        results = self._by_workflow(reading, page.items)
        if page.next and page.items:
            for workflow in self._in_doubt(reading, cursor, results, page.items[-1].created_at):
                reading.spend()
                with suppress(Gone):
                    results |= self._by_workflow(reading, self.forge.runs(self.repo, self.branch, workflow).items)
        for workflow, runs in results.items():
            self._take(reading, cursor, workflow, runs)
        for workflow in list(cursor.seen):
            self._retire_if_gone(reading, cursor, workflow)
        cursor.since = max((run.created_at for run in page.items), default=cursor.since)
        cursor.backfilling = False
        return page.items

    def _by_workflow(self, reading: Reading, runs: list[Run]) -> dict[str, list[Run]]:
        results = defaultdict(list)
        for run in sorted(runs, key=_order):
            own = run.name.lower().startswith("six6") or (bool(run.path) and run.path == self.own_workflow)
            counts = run.head_branch == self.branch and run.event in _CI_EVENTS and run.conclusion in {"success", *_RED}
            if counts and not own and run.created_at >= reading.horizon(self.repo):
                results[str(run.workflow_id or run.name)].append(run)
        return dict(results)

    def _in_doubt(self, reading: Reading, cursor: Cursor, listed: dict[str, list[Run]], reach: datetime) -> list[str]:
        """The workflows that may have a result that matters beyond the first page, which goes back to `reach`.

        Paging instead would make an idle run dearer with every green run, since it saves no cursor.
        """
        doubtful = {workflow for workflow in cursor.seen if _failures(cursor, workflow) and workflow not in listed}
        if cursor.since is None or reach > cursor.since - _LONGEST_RUN:
            reading.spend()
            failed = self._by_workflow(reading, self.forge.runs(self.repo, self.branch, status="failure").items)
            for workflow, runs in failed.items():
                recovered = any(run.conclusion == "success" for run in listed.get(workflow, []))
                if not recovered and any(run.created_at <= reach and _is_new(cursor, workflow, run) for run in runs):
                    doubtful.add(workflow)
        return sorted(doubtful)

    def _take(self, reading: Reading, cursor: Cursor, workflow: str, runs: list[Run]) -> None:
        """Runs finish in any order, so a result may fall between two that are known."""
        for run in runs:
            if not _is_new(cursor, workflow, run):
                continue
            settled, *failures = cursor.seen.get(workflow, "0").split()
            red = run.conclusion in _RED
            if red or any(failure < _order(run) for failure in failures):
                reading.signals.append(self._signal(run, workflow, cursor.backfilling))
            later = [failure for failure in failures if failure > _order(run)]
            known = [settled, *sorted([*failures, _order(run)])] if red else [_order(run), *later]
            cursor.seen[workflow] = " ".join(known[-_KEPT_FAILURES:])

    def _retire_if_gone(self, reading: Reading, cursor: Cursor, workflow: str) -> None:
        """A workflow that was deleted or switched off will never be green again."""
        if not (failures := _failures(cursor, workflow)):
            return
        started, run, attempt = failures[-1].split(".")
        if reading.now - datetime.strptime(started, "%Y%m%d%H%M%S").replace(tzinfo=UTC) < _SILENT:
            return
        reading.spend()
        if not self.forge.is_active(self.repo, workflow):
            cursor.seen[workflow] = failures[-1]
            if last := reading.log.get(f"{self.repo}:run:{int(run)}:{int(attempt)}"):
                ended = {"id": f"{last.id}:retired", "state": "retired", "at": reading.now, "background": False}
                reading.signals.append(last.model_copy(update=ended))

    def _signal(self, run: Run, workflow: str, background: bool) -> Signal:
        return Signal(
            id=f"{self.repo}:run:{run.id}:{run.run_attempt}",
            kind="run",
            at=run.created_at,
            repo=self.repo,
            subject=f"{self.repo}:workflow:{workflow}",
            number=run.id,
            trust="bot",
            url=run.html_url,
            title=one_line(run.name) or "CI",
            excerpt=one_line(run.display_title),
            state="failure" if run.conclusion in _RED else "success",
            facts={"sha": run.head_sha, "attempt": run.run_attempt, "branch": one_line(self.branch)},
            background=background,
        )


def _order(run: Run) -> str:
    """Sorts as text in the order in which results count: a re-run comes after its earlier attempts."""
    return f"{run.created_at:%Y%m%d%H%M%S}.{run.id:014}.{run.run_attempt:03}"


def _failures(cursor: Cursor, workflow: str) -> list[str]:
    return cursor.seen.get(workflow, "").split()[1:]


def _is_new(cursor: Cursor, workflow: str, run: Run) -> bool:
    settled, *failures = cursor.seen.get(workflow, "0").split()
    return _order(run) > settled and _order(run) not in failures
