"""Downloads a repository's history, the way a first run reads it.

What is fetched is kept, so a download that meets the rate limit goes on from there the next time.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from six6_bot.github.forge import Forge
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Gone, Six6Error, UsageError
from six6_bot.protocol.forge import Post
from six6_bot.protocol.outbox import is_by_some_six6
from six6_bot.protocol.settings import repository
from six6_bot.protocol.signals import Cursors
from six6_bot.protocol.sync import Priority, Sync, ThreadKind
from six6_bot.replay.history import History
from six6_bot.replay.period import ReplayPeriod
from six6_bot.sources.github import announcements
from six6_bot.store.disk import CACHE, Store
from six6_bot.store.files import CURSORS
from six6_bot.threads.batches import Batches, OutOfPoints
from six6_bot.threads.reader import ThreadReader, kinds_in
from six6_bot.threads.storage import ThreadStorage
from six6_bot.threads.thread import Thread
from six6_bot.threads.timeline import Timeline


def repo_to_download(source: str, *, has_token: bool) -> str:
    """Returns the `owner/name` in a replay's source that is not a folder."""
    try:
        repo = repository(source)
    except ValueError:
        remedy = "Give owner/name, or the folder that github-backup wrote."
        raise UsageError(f"{source} is not a folder", remedy) from None
    if not has_token:
        remedy = f"Run: GITHUB_TOKEN=$(gh auth token) six6 replay {repo}"
        raise UsageError(f"{source} is not a folder, and downloading a history needs a token", remedy)
    return repo


def download_folder(base_dir: Path, api_url: str, repo: str) -> Path:
    """Returns the folder in the cache that keeps this repository's download."""
    return base_dir / CACHE / "downloads" / digest(api_url, repo.lower(), length=8)


@dataclass
class HistoryDownload:
    """The download of one repository's history into a store of its own. It is the thread reader's `Receiver`."""

    forge: Forge
    repo: str
    store: Store
    now: datetime
    show_progress: Callable[[str], None]
    _threads_read: int = 0
    _storage: ThreadStorage = field(init=False)

    def __post_init__(self) -> None:
        self._storage = ThreadStorage(self.store)

    def history(self, period: ReplayPeriod, start: datetime) -> History:
        """Fetches every thread that is open, or has changed from `start` on."""
        try:
            kinds = kinds_in(self.forge.repository(self.repo))
        except Gone:
            message = f"{self.repo} is neither a folder nor a repository that this token can see"
            raise UsageError(message, "Check the name, and the token's access.") from None
        sync = CURSORS.load(self.store).threads.get(self.repo) if not CURSORS.damage(self.store) else None
        if sync is None or sync.news_from > start:
            sync = Sync(news_from=start)
        reader = ThreadReader(Batches(self.forge, self.repo), sync, self._storage, self, self.now)
        try:
            reader.find_changes(kinds, {})
            reader.read(up_to=Priority.OPEN)
        except OutOfPoints:
            message = (
                f"GitHub's rate limit is reached, after {len(self._storage.everything()):,} threads of {self.repo}"
            )
            raise Six6Error(message, "Run the same command in an hour, and it goes on from there.") from None
        finally:
            CURSORS.save(self.store, Cursors(threads={self.repo: sync}))
            self.store.commit()
        threads = [thread for thread in self._storage.everything() if not thread.is_own and not thread.is_gone]
        if not threads:
            raise UsageError(f"{self.repo} has had no issue since {start:%Y-%m-%d}", "Give an earlier --from.")
        releases = self.forge.releases(self.repo, at_least=announcements.PAST_RELEASES)
        signals = [announcements.release_signal(self.repo, release) for release in releases]
        return History(self.repo, period, threads, list(filter(None, signals)), reader.notices())

    def timeline(self, kind: ThreadKind, number: int, opening: Post) -> Timeline:
        return Timeline(repo=self.repo, number=number, kind=kind, opening=opening, is_own=is_by_some_six6(opening))

    def take(self, threads: list[Thread]) -> None:
        self._storage.save(threads)
        self._threads_read += len(threads)
        self.show_progress(f"Reading {self.repo}: {self._threads_read:,} threads")
