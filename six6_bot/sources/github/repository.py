"""Reads one repository on GitHub."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from six6_bot.ci.reader import CiReader
from six6_bot.github.forge import AlertSource, Forge
from six6_bot.protocol.errors import BadToken, Forbidden, Gone, Notice, RateLimited, Refused
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.forge import Alert, Repository
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.ports import Web
from six6_bot.protocol.seeds import IDEA
from six6_bot.protocol.signals import Signal, thread_subject
from six6_bot.reading.kinds import SignalKind, label_by_number
from six6_bot.reading.reading import Reading
from six6_bot.sources import payloads
from six6_bot.sources.github import lost_access, own_workflows
from six6_bot.sources.github.comments import CommentReader
from six6_bot.sources.github.commit_comments import CommitCommentReader
from six6_bot.sources.github.issue_templates import read_templates
from six6_bot.sources.github.threads import ThreadSense
from six6_bot.sources.github.thumbs import ThumbsReader
from six6_bot.sources.github.trust import TrustLookup
from six6_bot.text.inert import one_line
from six6_bot.threads.reader import OVERLAP

MILESTONE = SignalKind(name="milestone", noun="milestone", seen_by=("oracle",), lasting_state="open")
RELEASE = SignalKind(
    name="release",
    noun="release",
    seen_by=("watcher", "oracle"),
    read_by_daydream=True,
    read_by_meditation=True,
    lasting_state="published",
)
ALERT = SignalKind(
    name="alert",
    noun="security alert",
    label=label_by_number,
    seen_by=("watcher",),
    lasting_state="open",
)
KINDS = (MILESTONE, RELEASE, ALERT)


@dataclass(frozen=True)
class GitHubSense:
    """Reads a repository's CI, threads, Discussions, milestones, releases, security alerts and thumbs."""

    forge: Forge
    web: Web
    """Fetches job logs from where GitHub stores them."""
    repo: str
    takes_commands: bool
    """This is the one repository whose writers command the bot."""
    public_state: bool
    """Anyone can read the bot's state, so nothing private may be read into it."""
    own_workflow: str = ""
    """The path of the workflow that runs the bot."""
    is_users_own: bool = False
    """This is the user's repository and not a watched one, so the token can probably look up people's access."""
    own_run: int = 0
    """The id of the run on Actions in which the bot is working."""
    has_project: bool = True
    """False for a fork or a copy of six6-bot, whose CI, releases and alerts are about six6-bot's own code."""

    def read(self, reading: Reading) -> None:
        """Reads each part as a source of its own, so that one that fails stops no other."""
        repository = self._readable_repository(reading)
        if repository is None:
            return
        if repository.private:
            reading.cursors.holds_private = True
        own_workflow = self.own_workflow if self.takes_commands else ""
        ci_reader = CiReader(self.forge.ci, reading, self.repo, repository.default_branch, own_workflow)
        with reading.source(self.repo, "workflow runs"):
            self._read_runs(reading, ci_reader)
        trust = self._trust(reading)
        self._read_conversation(reading, repository, trust)
        with reading.source(self.repo, "milestones"):
            self._read_milestones(reading)
        if self.has_project:
            with reading.source(self.repo, "releases"):
                self._read_releases(reading)
        if self.has_project and not self.public_state:
            for source in get_args(AlertSource):
                with reading.source(self.repo, f"{source} alerts"):
                    self._read_alerts(reading, source)
        if self.takes_commands:
            self._read_thumbs(reading)
            with reading.source(self.repo, "commit comments"):
                CommitCommentReader(self.forge, self.repo, trust, reading).read()
        ci_reader.finish(self.web)

    def read_again(self, reading: Reading, cited: list[Evidence]) -> None:
        if self.repo in reading.cursors.threads:
            ThreadSense(self.forge, self.repo, self._trust(reading), reading).read_again(cited)

    def _trust(self, reading: Reading) -> TrustLookup:
        return TrustLookup(self.forge, self.repo, reading.settings, self.takes_commands, self.is_users_own)

    def _readable_repository(self, reading: Reading) -> Repository | None:
        """Returns the repository's details, or leaves a notice if it cannot or must not be read."""
        repository = None
        with reading.source(self.repo, "repository"):
            reading.count_request()
            repository = self._fetch_repository(reading)
        if repository and repository.private and self.public_state:
            message = f"{self.repo} is private, so it is not read into this public repository"
            reading.notices.append(Notice(self.repo, "warn", message, "Watch it from a private repository."))
            lost_access.note_refused(reading, self.repo)
            return None
        if repository:
            lost_access.note_readable(reading, self.repo)
        return repository

    def _fetch_repository(self, reading: Reading) -> Repository:
        """Returns the repository's details, and notes a refusal that is about a watched repository itself."""
        try:
            return self.forge.repository(self.repo)
        except Refused as error:
            if not self.takes_commands and not isinstance(error, BadToken | RateLimited):
                lost_access.note_refused(reading, self.repo)
            raise

    def _read_runs(self, reading: Reading, ci_reader: CiReader) -> None:
        """Reads the CI results, and in the bot's own repository checks that its workflows still start."""
        newest_runs = ci_reader.read_results(self.own_run, keeps_them=self.has_project)
        if self.takes_commands and self.own_workflow:
            reading.notices += own_workflows.schedule_gaps(newest_runs, reading.now)
        if self.takes_commands and own_workflows.WORKFLOWS in reading.health_checks:
            reading.count_request()
            with suppress(Gone):
                reading.notices += own_workflows.disabled(self.forge.ci.workflows(self.repo))

    def _read_conversation(self, reading: Reading, repository: Repository, trust: TrustLookup) -> None:
        """Reads the commands first, so that no flood of threads can keep them waiting."""
        first_from = reading.now - OVERLAP
        if self.takes_commands and reading.cursor(self.repo, "comments").backfilling:
            with reading.source(self.repo, "conversation"):
                first_from = min([first_from, *self._read_labelled(reading)])
        comments = CommentReader(self.forge, self.repo, trust, reading)
        comments.read(first_from)
        with reading.source(self.repo, "issue templates", on_failure="info"):
            read_templates(self.forge, self.repo, reading)
        has_every_change = ThreadSense(self.forge, self.repo, trust, reading).read(repository, comments.touched)
        comments.take_follow_ups()
        if has_every_change and comments.is_finished:
            reading.caught_up.add(self.repo)

    def _read_labelled(self, reading: Reading) -> list[datetime]:
        """Lists the open questions before a first reading, since the state that asked them may have been deleted.

        Returns the times from which their answers may have come.
        """
        reading.count_request()
        issues = self.forge.labelled(self.repo, NEEDS_DECISION).items
        for issue in issues:
            reading.labelled_subjects.add(thread_subject(self.repo, issue.number))
            if self.forge.is_own(self.repo, issue):
                reading.note_own_post(self.repo, issue)
        return [max(issue.created_at, reading.history_start(self.repo)) for issue in issues]

    def _read_milestones(self, reading: Reading) -> None:
        milestones = reading.all_pages(lambda link: self.forge.milestones(self.repo, link))
        present = {
            str(milestone.number): payloads.milestone_signal(self.repo, milestone, reading.now)
            for milestone in milestones
            if milestone.due_on and milestone.state == "open"
        }
        reading.add_changes(reading.cursor(self.repo, "milestones"), present)

    def _read_releases(self, reading: Reading) -> None:
        cursor = reading.cursor(self.repo, "releases")
        reading.count_request()
        releases = self.forge.releases(self.repo).items
        signals = list(filter(None, (payloads.release_signal(self.repo, release) for release in releases)))
        for signal in sorted(signals, key=lambda signal: signal.at):
            if signal.id not in cursor.seen:
                signal.background = cursor.backfilling or signal.at < reading.history_start(self.repo)
                reading.signals.append(signal)
        cursor.seen = {signal.id: "" for signal in signals}
        cursor.backfilling = False

    def _read_alerts(self, reading: Reading, source: AlertSource) -> None:
        try:
            alerts = reading.all_pages(lambda link: self.forge.alerts(self.repo, source, link))
        except (Forbidden, Gone):
            # GitHub answers the same whether the feature is off or the token lacks the permission.
            permission = "vulnerability-alerts" if source == "dependabot" else "security-events"
            remedy = f"If they are switched on, give the token `{permission}: read`."
            reading.notices.append(Notice(f"{self.repo} {source}", "info", f"{self.repo}: no {source} alerts", remedy))
            return
        if alerts:
            reading.cursors.holds_private = True
        present = {str(alert.number): self._alert_signal(alert, source, reading.now) for alert in alerts}
        reading.add_changes(reading.cursor(self.repo, source), present)

    def _alert_signal(self, alert: Alert, source: AlertSource, now: datetime) -> Signal:
        return Signal(
            id="",
            kind=ALERT.name,
            at=alert.created_at,
            repo=self.repo,
            subject=f"{self.repo}:{source}:{alert.number}",
            number=alert.number,
            trust="bot",
            url=alert.html_url,
            title=one_line(alert.summary),
            excerpt=alert.severity.lower(),
            state="open",
            facts={"read_at": now.isoformat()},
        )

    def _read_thumbs(self, reading: Reading) -> None:
        """Reads the thumbs on the bot's open ideas and questions."""
        open_ideas = {idea.number for idea in reading.idea_issues if idea.repo == self.repo and not idea.fate}
        numbers_by_label = {IDEA: open_ideas, NEEDS_DECISION: reading.open_questions}
        for label, numbers in numbers_by_label.items():
            if numbers:
                with reading.source(self.repo, "reactions"):
                    ThumbsReader(self.forge, self.repo).read(reading, label, numbers)
