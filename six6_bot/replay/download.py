"""Fetches a repository's history from the API into the form of a github-backup folder.

What is fetched is kept, so a download that meets the rate limit goes on from there the next time.
"""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from six6_bot.protocol.base import Time, digest
from six6_bot.protocol.errors import Gone, RateLimited, Six6Error, UsageError
from six6_bot.protocol.forge import Comment, Event, Issue, Page, Release
from six6_bot.protocol.ports import Forge
from six6_bot.protocol.settings import repository
from six6_bot.store.disk import CACHE, write_atomically
from six6_bot.text.redact import redact

_SPARE_REQUESTS = 5
"""Requests that are left for whatever else uses the token."""
_MAX_BODY_LENGTH = 8000
_OVERLAP = timedelta(seconds=1)
"""A listing is resumed this much before the time reached, since more posts may share that second."""

PostT = TypeVar("PostT", Issue, Comment)


def repo_to_download(source: str) -> str:
    """Returns the `owner/name` in a replay's source that is not a folder."""
    try:
        return repository(source)
    except ValueError:
        remedy = "Give owner/name, or the folder that github-backup wrote."
        raise UsageError(f"{source} is not a folder", remedy) from None


def download_folder(base_dir: Path, api_url: str, repo: str) -> Path:
    """Returns the folder in the cache that keeps this repository's download."""
    return base_dir / CACHE / "history" / digest(api_url, repo.lower(), length=8)


class DownloadState(BaseModel):
    """What has been fetched so far, as `fetched.json` keeps it."""

    start: Time
    issues: dict[int, Issue] = {}
    comments: dict[int, Comment] = {}
    events: dict[int, Event] = {}
    next_events: str = ""
    """The page at which the listing of events was interrupted."""
    events_complete_to: int = 0
    """All events up to this id are here."""


@dataclass
class HistoryDownload:
    """The download of one repository's history."""

    forge: Forge
    source: str
    """The repository as the user typed it."""
    repo: str
    folder: Path
    show_progress: Callable[[str], None]

    def make_backup(self, start: datetime) -> Path:
        """Fetches everything that was opened from `start` on, and returns the backup folder that holds it."""
        state = self._load_state(start)
        try:
            releases = self._fetch_all(state)
        except RateLimited:
            so_far = f"{len(state.issues):,} threads and {len(state.comments):,} comments"
            remedy = "Run the same command in an hour, and it goes on from there. GITHUB_TOKEN raises the limit."
            raise Six6Error(f"GitHub's rate limit is reached, after {so_far} of {self.repo}", remedy) from None
        except Gone:
            message = f"{self.source} is neither a folder nor a repository that can be seen"
            raise UsageError(message, "A private one needs GITHUB_TOKEN.") from None
        finally:
            write_atomically(self._state_file, state.model_dump_json().encode(), durable=False)
        item_files = _item_files(state, start)
        release_files = {f"releases/{release.id}": release.model_dump(mode="json") for release in releases}
        backup = self._write_backup(item_files | release_files)
        if not item_files:
            raise UsageError(f"{self.repo} has had no issue since {start:%Y-%m-%d}", "Give an earlier --from.")
        return backup

    @property
    def _state_file(self) -> Path:
        return self.folder / "fetched.json"

    def _load_state(self, start: datetime) -> DownloadState:
        """Returns the earlier download if it reaches back far enough, or else an empty one."""
        try:
            state = DownloadState.model_validate_json(self._state_file.read_bytes())
        except (OSError, ValidationError):
            return DownloadState(start=start)
        if state.start > start:
            return DownloadState(start=start)
        return state

    def _fetch_all(self, state: DownloadState) -> list[Release]:
        """Brings `state` up to date, and returns the releases, which take one request and are not kept."""
        self._fetch_posts("issues", self.forge.issues, state.issues, state.start)
        self._fetch_posts("comments", self.forge.comments, state.comments, state.start)
        self._fetch_events(state)
        self._check_rate_limit()
        return self.forge.releases(self.repo).items

    def _check_rate_limit(self) -> None:
        requests_left = self.forge.requests_left
        if requests_left is not None and requests_left <= _SPARE_REQUESTS:
            raise RateLimited("GitHub's rate limit is near")

    def _fetch_posts(
        self,
        label: str,
        list_posts: Callable[[str, datetime, str], Page[PostT]],
        posts: dict[int, PostT],
        start: datetime,
    ) -> None:
        """Adds issues by number, or comments by id, to `posts`, least recently updated first.

        Each request asks anew from the time reached, which skips nothing and meets no limit on how deep pages go.
        The link to the next page is followed only when a whole page did not move that time on.
        """
        since = max((post.updated_at - _OVERLAP for post in posts.values()), default=start)
        page_link = ""
        while True:
            self._check_rate_limit()
            page = list_posts(self.repo, since, page_link)
            for post in page.items:
                post.body = redact(post.body)[:_MAX_BODY_LENGTH]
                key = post.number if isinstance(post, Issue) else post.id
                posts[key] = post
            self.show_progress(f"Reading {self.repo}: {len(posts):,} {label}")
            if not page.next or not page.items:
                return
            reached = page.items[-1].updated_at - _OVERLAP
            if reached > since:
                since = reached
                page_link = ""
            else:
                page_link = page.next

    def _fetch_events(self, state: DownloadState) -> None:
        """Adds the events, which tell when a report was triaged. They come newest first, until one is not needed."""
        while True:
            self._check_rate_limit()
            page = self.forge.events(self.repo, state.next_events)
            needed = [
                event for event in page.items if event.id > state.events_complete_to and event.created_at >= state.start
            ]
            for event in needed:
                if event.issue:
                    event.issue.body = ""
                    state.events[event.id] = event
            self.show_progress(f"Reading {self.repo}: {len(state.events):,} events")
            may_need_more = len(needed) == len(page.items)
            state.next_events = page.next if may_need_more else ""
            if not state.next_events:
                state.events_complete_to = max(state.events, default=0)
                return

    def _write_backup(self, files: dict[str, Any]) -> Path:
        """Replaces the backup's files with these, and returns its folder."""
        backup = self.folder / "backup"
        for stale in backup.glob("*/*.json"):
            stale.unlink()
        (backup / "issues").mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            write_atomically(backup / f"{name}.json", json.dumps(data).encode(), durable=False)
        return backup


def _item_files(state: DownloadState, start: datetime) -> dict[str, Any]:
    """Returns, by file name, each item that was opened from `start` on, with its comments and events.

    An older item is left out: its early replies were not fetched, so it would pass for unanswered.
    """
    comments = defaultdict(list)
    for comment in state.comments.values():
        comments[comment.number].append(comment.model_dump(mode="json"))
    events = defaultdict(list)
    for event in state.events.values():
        if event.issue:
            events[event.issue.number].append(event.model_dump(mode="json"))
    files = {}
    for number, item in state.issues.items():
        if item.created_at >= start:
            conversation = {"comment_data": comments[number], "event_data": events[number]}
            files[f"issues/{number}"] = item.model_dump(mode="json") | conversation
    return files
