"""Reads the commits of a project that is not checked out, as when a fork watches it."""

from contextlib import suppress
from dataclasses import dataclass

from six6_bot.github.forge import Forge
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Gone
from six6_bot.protocol.signals import Signal
from six6_bot.reading import Reading
from six6_bot.sources.git import commit_signal

_MOST_COMMITS = 200


@dataclass(frozen=True)
class CommitSense:
    """Reads the newest commits of the default branch. Its cursor holds a digest of their first page."""

    forge: Forge
    repo: str
    web_url: str
    public_state: bool

    def read(self, reading: Reading) -> None:
        """Adds the new commits, oldest first. It comes after `GitHubSense`, which tells of an unreadable repository."""
        if self.repo not in reading.cursors.started or reading.is_refused(self.repo):
            return
        with reading.source(self.repo, "commits", on_failure="info"), suppress(Gone):
            if not (self.public_state and self.forge.repository(self.repo).private):
                reading.signals += reversed(self._new_commits(reading))

    def _new_commits(self, reading: Reading) -> list[Signal]:
        """Goes back until a page holds a commit that is known. A merge can put new ones after a known one."""
        cursor = reading.cursor(self.repo, "commits")
        reading.count_request()
        first_page = ""
        new: list[Signal] = []
        for page in self.forge.files.commits(self.repo, reading.history_start(self.repo)):
            first_page = first_page or digest(*(commit.sha for commit in page))
            if first_page == cursor.seen.get("first page"):
                break
            signals = [commit_signal(self.repo, self.web_url, commit, background=cursor.backfilling) for commit in page]
            unknown = [signal for signal in signals if reading.journal.get(signal.id) is None]
            new += unknown
            if len(unknown) < len(signals) or len(new) >= _MOST_COMMITS:
                break
        cursor.seen["first page"] = first_page
        cursor.backfilling = False
        return new
