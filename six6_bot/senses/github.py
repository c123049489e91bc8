"""Reads one repository on GitHub, with at most fourteen requests when nothing has happened."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar, get_args

from six6_bot.protocol.errors import BadToken, Forbidden, Gone, Notice, RateLimited, Refused
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.forge import Alert, Page, Repository
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.ports import AlertSource, Forge, Web
from six6_bot.protocol.seeds import IDEA
from six6_bot.protocol.signals import Signal, item_subject
from six6_bot.senses import lost_access, payloads, workflows
from six6_bot.senses.commit_comments import CommitCommentReader
from six6_bot.senses.conversation import ConversationSense
from six6_bot.senses.discussions import DiscussionReader
from six6_bot.senses.flakes import FlakeReader
from six6_bot.senses.item_lookups import ItemLookups
from six6_bot.senses.job_lookup import JobLookup
from six6_bot.senses.kind import SignalKind, label_by_number
from six6_bot.senses.mergers import read_mergers
from six6_bot.senses.old_issues import OldIssueReader
from six6_bot.senses.posts import PostReader
from six6_bot.senses.pull_states import PullStates
from six6_bot.senses.reading import Reading
from six6_bot.senses.red_runs import RedRunReader
from six6_bot.senses.runs import CiReader
from six6_bot.senses.threads import ThreadReader
from six6_bot.senses.thumbs import ThumbsReader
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
_MOST_IDLE_REQUESTS = 13
"""One more is left for telling who the token is, which the adapter does by itself."""
_MOST_ISSUES_CHECKED = 5
_FEWEST_ISSUES_CHECKED = 1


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

    def read(self, reading: Reading) -> None:
        """Reads each part as a source of its own, so that one that fails stops no other."""
        requests_before = reading.requests_made
        repository = self._readable_repository(reading)
        if repository is None:
            return
        if repository.private:
            reading.cursors.holds_private = True
        own_workflow = self.own_workflow if self.takes_commands else ""
        ci_reader = CiReader(self.forge, self.repo, repository.default_branch, own_workflow, self.own_run)
        with reading.source(self.repo, "workflow runs"):
            self._read_runs(reading, ci_reader)
        posts = self._read_conversation(reading)
        with reading.source(self.repo, "milestones"):
            self._read_milestones(reading)
        with reading.source(self.repo, "releases"):
            self._read_releases(reading)
        if not self.public_state:
            for source in get_args(AlertSource):
                with reading.source(self.repo, f"{source} alerts"):
                    self._read_alerts(reading, source)
        self._read_discussions(reading, repository, posts)
        states = PullStates(self.forge, self.repo, reading)
        self._read_threads(reading, posts, states, requests_before)
        if self.takes_commands:
            self._read_thumbs(reading, requests_before)
            self._read_commit_comments(reading, posts, requests_before)
        self._poll_pull_requests(reading, states, requests_before)
        with reading.source(self.repo, "workflow runs"):
            has_spare_request = _spare_requests(reading, requests_before) > 0 or reading.has_news
            ci_reader.tidy_up(reading, has_spare_request=has_spare_request)
        self._check_some_shown(reading, requests_before)
        self._read_jobs(reading, ci_reader)
        self._read_old_issues(reading)

    def _read_jobs(self, reading: Reading, ci_reader: CiReader) -> None:
        """Comes after the conversation, so that a slow log cannot keep a command waiting."""
        jobs = JobLookup(self.forge, self.repo)
        with reading.source(self.repo, "failed jobs", on_failure="info"):
            RedRunReader(self.forge, self.web, ci_reader, jobs, reading).read()
        with reading.source(self.repo, "flaky jobs", on_failure="info"):
            FlakeReader(ci_reader, jobs).read(reading)

    def _read_old_issues(self, reading: Reading) -> None:
        """Comes last, and waits until the present has been read, since nothing urgent is in the past."""
        if self.repo not in reading.caught_up:
            return
        reader = OldIssueReader(self.forge, self.repo, reading)
        with reading.source(self.repo, "issue templates", on_failure="info"):
            reader.read_templates()
        with reading.source(self.repo, "old issues", on_failure="info"):
            reader.read()

    def check_exist(self, reading: Reading, issues: list[Evidence]) -> None:
        numbers = [issue.number for issue in issues if self._is_issue_here(issue) and issue.number]
        if not numbers:
            return
        with reading.source(self.repo, "conversation"):
            self.forge.repository(self.repo)  # If that is out of reach, a 404 says nothing about an issue.
            ItemLookups(self.forge, self.repo, reading).find_gone(numbers)

    def _is_issue_here(self, thread: Evidence) -> bool:
        """Says whether REST knows the thread. For a question in Discussions it would answer that there is none."""
        return thread.repo == self.repo and not thread.is_discussion

    def _check_some_shown(self, reading: Reading, requests_before: int) -> None:
        """Checks a few of the issues in the brief, as far as an idle run's requests go."""
        just_read = {signal.subject for signal in reading.signals}
        shown = [issue for issue in reading.shown if self._is_issue_here(issue) and issue.subject not in just_read]
        room = _MOST_ISSUES_CHECKED
        if not reading.has_news:
            room = max(0, min(room, _spare_requests(reading, requests_before)))
        self.check_exist(reading, shown[:room])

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
        newest_runs = ci_reader.read(reading)
        if ci_reader.own_workflow:
            reading.notices += workflows.schedule_gaps(newest_runs, reading.now)
        if self.takes_commands and workflows.WORKFLOWS in reading.health_checks:
            reading.count_request()
            with suppress(Gone):
                reading.notices += workflows.disabled(self.forge.workflows(self.repo))

    def _read_conversation(self, reading: Reading) -> PostReader:
        if self.takes_commands and reading.cursor(self.repo, "comments").backfilling:
            with reading.source(self.repo, "conversation"):
                self._read_labelled(reading)
        sense = ConversationSense(
            self.forge, self.repo, takes_commands=self.takes_commands, checks_members=self.is_users_own
        )
        return sense.read_listings(reading)

    def _read_discussions(self, reading: Reading, repository: Repository, posts: PostReader) -> None:
        reader = DiscussionReader(self.forge, self.repo, posts.trust, reading)
        with reading.source(self.repo, "discussions"):
            if repository.has_discussions:
                reader.read()
            else:
                reader.close_all()

    def _read_threads(self, reading: Reading, posts: PostReader, states: PullStates, requests_before: int) -> None:
        """Reads the timelines that are due. Once, it first learns of the old open threads and of who merges."""
        if self.repo in reading.caught_up:
            cursor = reading.cursor(self.repo, "open threads")
            if cursor.backfilling:
                with reading.source(self.repo, "threads"):
                    posts.read_open_threads(cursor, self.forge.threads.open_threads)
            with reading.source(self.repo, "threads"):
                read_mergers(self.forge, self.repo, reading)
        reader = ThreadReader(self.forge, self.repo, reading, posts, states)
        reader.read()
        # A bot's comment makes a pull request due without being news. Unless the cursors are saved, it stays due.
        if reader.has_read_any and _spare_requests(reading, requests_before) <= 0:
            reading.cursor_advanced = True

    def _poll_pull_requests(self, reading: Reading, states: PullStates, requests_before: int) -> None:
        """Looks for changes in checks and conflicts, and leaves an idle run a request for the issues in the brief."""
        spare = _spare_requests(reading, requests_before)
        shows_issues = any(self._is_issue_here(shown) and shown.number not in states.known for shown in reading.shown)
        if shows_issues and spare > _FEWEST_ISSUES_CHECKED:
            spare -= _FEWEST_ISSUES_CHECKED
        with reading.source(self.repo, "pull requests"):
            states.poll(spare)
        states.note_what_is_unseen()

    def _read_labelled(self, reading: Reading) -> None:
        """Lists the open questions before a first reading, since the state that asked them may have been deleted."""
        reading.count_request()
        for issue in self.forge.labelled(self.repo, NEEDS_DECISION).items:
            reading.labelled_subjects.add(item_subject(self.repo, issue.number))
            if self.forge.is_own(self.repo, issue):
                reading.note_own_post(self.repo, issue)

    def _read_milestones(self, reading: Reading) -> None:
        milestones = _fetch_all_pages(reading, lambda link: self.forge.milestones(self.repo, link))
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
        signals = [payloads.release_signal(self.repo, release) for release in releases]
        recent = [signal for signal in signals if signal and signal.at >= reading.history_start(self.repo)]
        for signal in sorted(recent, key=lambda signal: signal.at):
            if signal.id not in cursor.seen:
                signal.background = cursor.backfilling
                reading.signals.append(signal)
        cursor.seen = {signal.id: "" for signal in recent}
        cursor.backfilling = False

    def _read_alerts(self, reading: Reading, source: AlertSource) -> None:
        try:
            alerts = _fetch_all_pages(reading, lambda link: self.forge.alerts(self.repo, source, link))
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

    def _read_thumbs(self, reading: Reading, requests_before: int) -> None:
        """Reads the thumbs on the bot's open ideas and questions, unless that would take an idle run past its limit."""
        open_ideas = {idea.number for idea in reading.idea_issues if idea.repo == self.repo and not idea.fate}
        numbers_by_label = {IDEA: open_ideas, NEEDS_DECISION: reading.open_questions}
        for label, numbers in numbers_by_label.items():
            if numbers and _has_room_for_extra(reading, requests_before):
                with reading.source(self.repo, "reactions"):
                    ThumbsReader(self.forge, self.repo).read(reading, label, numbers)

    def _read_commit_comments(self, reading: Reading, posts: PostReader, requests_before: int) -> None:
        if _has_room_for_extra(reading, requests_before):
            with reading.source(self.repo, "commit comments"):
                CommitCommentReader(self.forge, self.repo, posts.trust, reading).read()


def _has_room_for_extra(reading: Reading, requests_before: int) -> bool:
    """Says whether one more listing can be read. An idle run keeps its last request for the pull requests."""
    return reading.has_news or _spare_requests(reading, requests_before) > 1


def _spare_requests(reading: Reading, requests_before: int) -> int:
    """Returns how many more requests an idle run may make for this repository."""
    return _MOST_IDLE_REQUESTS - (reading.requests_made - requests_before)


def _fetch_all_pages(reading: Reading, fetch: Callable[[str], Page[T]]) -> list[T]:
    """Returns the whole of a listing. `fetch` takes the link to a page, which is empty for the first."""
    entries: list[T] = []
    link = ""
    while True:
        reading.count_request()
        page = fetch(link)
        entries += page.items
        if not page.next:
            return entries
        link = page.next
