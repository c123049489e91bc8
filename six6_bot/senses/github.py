"""Everything that the bot reads of one repository on GitHub: at most ten requests when nothing has happened."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar, get_args

from six6_bot.protocol.errors import Forbidden, Gone, Notice
from six6_bot.protocol.forge import Page
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.ports import AlertSource, Forge
from six6_bot.protocol.seeds import IDEA
from six6_bot.protocol.signals import Signal
from six6_bot.senses import payloads, workflows
from six6_bot.senses.conversation import Conversation
from six6_bot.senses.kind import SignalKind, label_by_number
from six6_bot.senses.reading import Reading
from six6_bot.senses.runs import Runs
from six6_bot.senses.thumbs import Thumbs
from six6_bot.text.inert import one_line

MILESTONE = SignalKind(name="milestone", noun="milestone", seen_by=("oracle",), lasting_state="open")
RELEASE = SignalKind(
    name="release",
    noun="release",
    seen_by=("watcher", "oracle"),
    read_by_daydream=True,
    read_by_meditation=True,
)
ALERT = SignalKind(
    name="alert",
    noun="security alert",
    label=label_by_number,
    seen_by=("watcher",),
    lasting_state="open",
)
KINDS = (MILESTONE, RELEASE, ALERT)

T = TypeVar("T")
_IDLE_REQUESTS = 10


@dataclass(frozen=True)
class GitHubSense:
    forge: Forge
    repo: str
    obeyed: bool
    public_state: bool
    own_workflow: str = ""

    def read(self, reading: Reading) -> None:
        about, spent = None, reading.spent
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
            self._read_runs(reading, about.default_branch)
        Conversation(self.forge, self.repo, obeyed=self.obeyed).read(reading)
        with reading.source(self.repo, "milestones"):
            self._read_milestones(reading)
        with reading.source(self.repo, "releases"):
            self._read_releases(reading)
        if not self.public_state:
            for source in get_args(AlertSource):
                with reading.source(self.repo, f"{source} alerts"):
                    self._read_alerts(reading, source)
        ideas = {idea.number for idea in reading.ideas if idea.repo == self.repo and not idea.fate}
        for label, numbers in ((IDEA, ideas), (NEEDS_DECISION, reading.questions)) if self.obeyed else ():
            if numbers and (reading.signals or reading.spent - spent < _IDLE_REQUESTS):
                with reading.source(self.repo, "reactions"):
                    Thumbs(self.forge, self.repo).read(reading, label, numbers)

    def _read_runs(self, reading: Reading, branch: str) -> None:
        runs = Runs(self.forge, self.repo, branch, self.own_workflow if self.obeyed else "").read(reading)
        if self.obeyed and self.own_workflow:
            reading.notices += workflows.gaps(runs, reading.now)
        if self.obeyed and workflows.WORKFLOWS in reading.checks:
            reading.spend()
            with suppress(Gone):
                reading.notices += workflows.disabled(self.forge.workflows(self.repo))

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


def _whole(reading: Reading, fetch: Callable[[str], Page[T]]) -> list[T]:
    items: list[T] = []
    link = ""
    while True:
        reading.spend()
        page = fetch(link)
        items, link = items + page.items, page.next
        if not link:
            return items
