"""Everything that the bot reads of one repository on GitHub: nine requests when nothing has happened."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar, get_args

from six6_bot.protocol.errors import Forbidden, Gone, Notice
from six6_bot.protocol.forge import Page, Repository, Run
from six6_bot.protocol.ports import AlertSource, Forge
from six6_bot.protocol.signals import Signal
from six6_bot.senses import payloads
from six6_bot.senses.conversation import Conversation
from six6_bot.senses.reading import Reading
from six6_bot.text.inert import one_line

T = TypeVar("T")

# A pull request from a fork's own `main` is listed under the default branch's name, and is not its CI.
_CI_EVENTS = {"push", "schedule", "workflow_dispatch", "workflow_run", "repository_dispatch"}
_RED = {"failure", "timed_out", "startup_failure"}
_RUN_LOOKBACK = timedelta(days=3)
_RUN_PAGES = 5


@dataclass(frozen=True)
class GitHubSense:
    forge: Forge
    repo: str
    obeyed: bool
    public_state: bool
    own_workflow: str = ""

    def read(self, reading: Reading) -> None:
        about = None
        with reading.source(self.repo, "repository"):
            reading.spend()
            about = self.forge.repository(self.repo)
        if about is None:
            return
        if about.private and self.public_state:
            message = f"{self.repo} is private, so it is not read into this public repository"
            reading.notices.append(Notice(self.repo, "warn", message, "Watch it from a private repository."))
            return
        reading.cursors.holds_private |= about.private
        with reading.source(self.repo, "workflow runs"):
            self._read_runs(reading, about)
        Conversation(self.forge, self.repo, obeyed=self.obeyed).read(reading)
        with reading.source(self.repo, "milestones"):
            self._read_milestones(reading)
        with reading.source(self.repo, "releases"):
            self._read_releases(reading)
        if not self.public_state:
            for source in get_args(AlertSource):
                with reading.source(self.repo, f"{source} alerts"):
                    self._read_alerts(reading, source)

    def _read_runs(self, reading: Reading, about: Repository) -> None:
        """Only a failure and the first success after one are signals, so a green schedule leaves the bot idle."""
        cursor = reading.cursor(self.repo, "runs")
        oldest_wanted = max(cursor.since or reading.horizon(self.repo), reading.now - _RUN_LOOKBACK)
        runs: list[Run] = []
        link = ""
        for _ in range(_RUN_PAGES):
            reading.spend()
            page = self.forge.runs(self.repo, about.default_branch, link)
            runs, link = runs + page.items, page.next
            if not link or not runs or runs[-1].created_at < oldest_wanted:
                break
        for run in sorted(runs, key=_order):
            workflow = str(run.workflow_id or run.name)
            last = cursor.seen.get(workflow, "")
            if self._is_ci(run, about) and run.created_at >= reading.horizon(self.repo) and _order(run) > last[:-1]:
                red = run.conclusion in _RED
                cursor.seen[workflow] = _order(run) + ("-" if red else "+")
                if red or last.endswith("-"):
                    reading.signals.append(self._run_signal(run, workflow, about, cursor.backfilling))
        cursor.since = max((run.created_at for run in runs), default=cursor.since)
        cursor.backfilling = False

    def _is_ci(self, run: Run, about: Repository) -> bool:
        own = run.name.lower().startswith("six6") or (self.obeyed and bool(run.path) and run.path == self.own_workflow)
        on_branch = run.head_branch == about.default_branch and run.event in _CI_EVENTS
        return on_branch and not own and run.conclusion in {"success", *_RED}

    def _run_signal(self, run: Run, workflow: str, about: Repository, background: bool) -> Signal:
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
            facts={"sha": run.head_sha, "attempt": run.run_attempt, "branch": one_line(about.default_branch)},
            background=background,
        )

    def _read_milestones(self, reading: Reading) -> None:
        milestones = _whole(reading, lambda page: self.forge.milestones(self.repo, page))
        dated = [item for item in milestones if item.due_on and item.state == "open"]
        present = {str(item.number): payloads.milestone_signal(self.repo, item, reading.now) for item in dated}
        reading.compare(reading.cursor(self.repo, "milestones"), present)

    def _read_releases(self, reading: Reading) -> None:
        cursor = reading.cursor(self.repo, "releases")
        reading.spend()
        signals = [payloads.release_signal(self.repo, item) for item in self.forge.releases(self.repo).items]
        recent = [signal for signal in signals if signal and signal.at >= reading.horizon(self.repo)]
        for signal in sorted(recent, key=lambda signal: signal.at):
            if signal.id not in cursor.seen:
                signal.background = cursor.backfilling
                reading.signals.append(signal)
        cursor.seen, cursor.backfilling = {signal.id: "" for signal in recent}, False

    def _read_alerts(self, reading: Reading, source: AlertSource) -> None:
        alerts = None
        # GitHub answers the same whether the feature is off or the token lacks the permission.
        with suppress(Forbidden, Gone):
            alerts = _whole(reading, lambda page: self.forge.alerts(self.repo, source, page))
        if alerts is None:
            permission = "vulnerability-alerts" if source == "dependabot" else "security-events"
            remedy = f"If they are switched on, give the token `{permission}: read`."
            reading.notices.append(Notice(f"{self.repo} {source}", "info", f"{self.repo}: no {source} alerts", remedy))
            return
        reading.cursors.holds_private |= bool(alerts)
        present = {
            str(alert.number): Signal(
                id="",
                kind="alert",
                at=alert.created_at,
                repo=self.repo,
                subject=f"{self.repo}:{source}:{alert.number}",
                number=alert.number,
                trust="bot",
                url=alert.html_url,
                title=one_line(alert.summary),
                excerpt=alert.severity.lower(),
                state="open",
                facts={"read_at": reading.now.isoformat()},
            )
            for alert in alerts
        }
        reading.compare(reading.cursor(self.repo, source), present)


def _order(run: Run) -> str:
    """Sorts as text in the order in which results count: a re-run comes after its earlier attempts."""
    return f"{run.created_at:%Y%m%d%H%M%S}.{run.id:020}.{run.run_attempt:03}"


def _whole(reading: Reading, fetch: Callable[[str], Page[T]]) -> list[T]:
    items: list[T] = []
    link = ""
    while True:
        reading.spend()
        page = fetch(link)
        items, link = items + page.items, page.next
        if not link:
            return items
