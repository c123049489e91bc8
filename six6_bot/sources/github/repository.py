"""Reads one repository on GitHub."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import get_args

from six6_bot.ci.reader import CiReader
from six6_bot.github.forge import AlertSource, Forge
from six6_bot.protocol.errors import BadToken, Gone, Notice, RateLimited, Refused
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.forge import Repository
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.ports import Web
from six6_bot.protocol.signals import ACCESS, LOST, thread_subject
from six6_bot.reading import Reading
from six6_bot.sources.github import announcements, own_workflows
from six6_bot.sources.github.comments import CommentReader
from six6_bot.sources.github.commit_comments import CommitCommentReader
from six6_bot.sources.github.threads import ThreadSense
from six6_bot.sources.github.thumbs import read_thumbs
from six6_bot.sources.github.trust import TrustLookup
from six6_bot.store.encoding import decode
from six6_bot.threads.learning.boilerplate import learn_from_templates
from six6_bot.threads.reader import OVERLAP

_LOST_AFTER = timedelta(days=1)
_MOST_TEMPLATES = 8
_TEMPLATES_READ_EVERY = timedelta(days=30)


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
            announcements.read_milestones(self.forge, self.repo, reading)
        if self.has_project:
            with reading.source(self.repo, "releases"):
                announcements.read_releases(self.forge, self.repo, reading)
        if self.has_project and not self.public_state:
            for source in get_args(AlertSource):
                with reading.source(self.repo, f"{source} alerts"):
                    announcements.read_alerts(self.forge, self.repo, reading, source)
        if self.takes_commands:
            read_thumbs(self.forge, self.repo, reading)
            with reading.source(self.repo, "commit comments"):
                CommitCommentReader(self.forge, self.repo, trust, reading).read()
        ci_reader.finish(self.web)

    def read_again(self, reading: Reading, cited: list[Evidence]) -> None:
        if self.repo in reading.cursors.threads and not reading.is_refused(self.repo):
            ThreadSense(self.forge, self.repo, self._trust(reading), reading).read_again(cited)

    def _trust(self, reading: Reading) -> TrustLookup:
        return TrustLookup(self.forge, self.repo, reading.settings, self.takes_commands, self.is_users_own)

    def _readable_repository(self, reading: Reading) -> Repository | None:
        """Returns the repository's details, or leaves a notice if it cannot or must not be read."""
        repository = None
        with reading.source(self.repo, "repository"):
            reading.count_request()
            try:
                repository = self.forge.repository(self.repo)
            except Refused as error:
                if not self.takes_commands and not isinstance(error, BadToken | RateLimited):
                    self._note_refused(reading)
                raise
        if repository and repository.private and self.public_state:
            message = f"{self.repo} is private, so it is not read into this public repository"
            reading.notices.append(Notice(self.repo, "warn", message, "Watch it from a private repository."))
            self._note_refused(reading)
            return None
        if repository and reading.is_refused(self.repo):
            del reading.cursors.sources[f"{self.repo}:{ACCESS}"]
            reading.access_news.append(f"{self.repo} can be read again")
        return repository

    def _note_refused(self, reading: Reading) -> None:
        """Notes that a watched repository is not shown. That may pass, so it is lost only after a day."""
        if self.repo not in reading.cursors.started:
            return
        cursor = reading.cursor(self.repo, ACCESS)
        if cursor.since is None:
            cursor.since = reading.now
            reading.access_news.append(f"Could not read {self.repo}")
        elif LOST not in cursor.seen and reading.now - cursor.since >= _LOST_AFTER:
            cursor.seen[LOST] = ""
            reading.access_news.append(f"{self.repo} can no longer be read, so its findings leave the brief")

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
            self._read_templates(reading)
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

    def _read_templates(self, reading: Reading) -> None:
        """Learns the phrases of the issue templates: at first, and then monthly, in a run that is not idle."""
        cursor = reading.cursor(self.repo, "templates")
        is_fresh = cursor.since is not None and reading.now - cursor.since < _TEMPLATES_READ_EVERY
        if is_fresh or not reading.has_news:
            return
        cursor.since = reading.now
        templates = []
        with suppress(Refused):  # It has none, or the token may not read files. Repetition shows the phrases too.
            reading.count_request()
            for path in self.forge.files.listing(self.repo, ".github/ISSUE_TEMPLATE", "file")[:_MOST_TEMPLATES]:
                reading.count_request()
                templates.append(decode(self.forge.files.read(self.repo, path), errors="replace"))
            learn_from_templates(reading.world, self.repo, templates)
