"""Fetches a repository's history from the API into the form of a github-backup folder.

What is fetched is kept, so a download that meets the rate limit goes on from there the next time.
"""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Forbidden, Gone, NoBulkAnswer, Notice, RateLimited, Six6Error, UsageError
from six6_bot.protocol.forge import BEFORE_GITHUB, Comment, Issue, Page, Post, Release
from six6_bot.protocol.ports import Forge
from six6_bot.protocol.settings import repository
from six6_bot.protocol.threads import Discussion, ThreadKind, TimelineEntry
from six6_bot.replay.fetched import Fetched, Timeline
from six6_bot.senses.discussions import QUESTIONS_IN_A_QUERY
from six6_bot.senses.timeline_fetching import BATCH_SIZES, TimelineFetcher
from six6_bot.store.disk import CACHE, write_atomically
from six6_bot.text.phrases import count
from six6_bot.text.redact import redact

_SPARE_REQUESTS = 5
"""Requests that are left for whatever else uses the token."""
_MAX_BODY_LENGTH = 8000
_GO_ON = "Run the same command in an hour, and it goes on from there. GITHUB_TOKEN raises the limit."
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


@dataclass
class HistoryDownload:
    """The download of one repository's history."""

    forge: Forge
    source: str
    """The repository as the user typed it."""
    repo: str
    folder: Path
    show_progress: Callable[[str], None]
    notices: list[Notice] = field(default_factory=list)
    """What could not be fetched, where the rest is still worth replaying."""

    def make_backup(self, start: datetime) -> Path:
        """Fetches every thread that was open at some time from `start` on, and returns the backup folder."""
        state = self._load_state(start)
        try:
            releases = self._fetch_all(state)
        except RateLimited:
            so_far = f"{len(state.issues):,} threads and {len(state.comments):,} comments"
            raise Six6Error(f"GitHub's rate limit is reached, after {so_far} of {self.repo}", _GO_ON) from None
        except Gone:
            message = f"{self.source} is neither a folder nor a repository that can be seen"
            raise UsageError(message, "A private one needs GITHUB_TOKEN.") from None
        finally:
            write_atomically(self._state_file, state.model_dump_json().encode(), durable=False)
        item_files = state.backup_files()
        release_files = {f"releases/{release.id}": release.model_dump(mode="json") for release in releases}
        backup = self._write_backup(item_files | release_files)
        if not item_files:
            raise UsageError(f"{self.repo} has had no issue since {start:%Y-%m-%d}", "Give an earlier --from.")
        return backup

    @property
    def _state_file(self) -> Path:
        return self.folder / "fetched.json"

    def _load_state(self, start: datetime) -> Fetched:
        """Returns the earlier download if it reaches back far enough, or else an empty one."""
        try:
            state = Fetched.model_validate_json(self._state_file.read_bytes())
        except (OSError, ValidationError):
            return Fetched(start=start)
        if state.start > start:
            return Fetched(start=start)
        return state

    def _fetch_all(self, state: Fetched) -> list[Release]:
        """Brings `state` up to date, and returns the releases, which take one request and are not kept."""
        self._fetch_posts("issues", self.forge.issues, state.issues, state.start)
        self._fetch_posts("comments", self.forge.comments, state.comments, state.start)
        self._fetch_events(state)
        self._check_rate_limit()
        releases = self.forge.releases(self.repo).items
        try:
            self._fetch_what_listings_lack(state)
        except RateLimited:
            left = count(sum(map(state.lacks_timeline, state.threads())), "thread")
            message = f"GitHub's rate limit is reached. The replay lacks the reviews or the early comments of {left}"
            self.notices.append(Notice("history", "warn", f"{message}, and gives them no line", _GO_ON))
        return releases

    def _fetch_what_listings_lack(self, state: Fetched) -> None:
        """Adds reviews and pushes, the threads that were already open at the start, and questions in Discussions."""
        self._fetch_posts("open threads", self.forge.threads.open_threads, state.old_open_threads, BEFORE_GITHUB)
        threads = state.threads()
        self._fetch_timelines(state, "pull", [thread for thread in threads if thread.pull_request is not None])
        self._fetch_timelines(state, "issue", [thread for thread in threads if thread.pull_request is None])
        self._check_rate_limit()
        if self.forge.repository(self.repo).has_discussions:
            try:
                self._fetch_questions(state)
            except (Forbidden, NoBulkAnswer):
                remedy = "They need a GITHUB_TOKEN that may read Discussions."
                self.notices.append(Notice("history", "warn", "Questions in Discussions are left out", remedy))

    def _fetch_timelines(self, state: Fetched, kind: ThreadKind, threads: list[Issue]) -> None:
        fetcher = TimelineFetcher(self.forge, self.repo, self._check_rate_limit)
        unread = [thread for thread in threads if state.lacks_timeline(thread)]
        for first in range(0, len(unread), BATCH_SIZES[kind]):
            batch = unread[first : first + BATCH_SIZES[kind]]
            in_bulk = fetcher.in_bulk(kind, [thread.number for thread in batch])
            for thread in batch:
                with suppress(Gone, Forbidden):
                    entries = in_bulk[thread.number] if thread.number in in_bulk else fetcher.one(kind, thread.number)
                    _make_fit_to_keep(entries)
                    state.timelines[thread.number] = Timeline(updated_at=thread.updated_at, entries=entries)
            self.show_progress(f"Reading {self.repo}: {len(state.timelines):,} timelines")

    def _fetch_questions(self, state: Fetched) -> None:
        """Adds the questions that have changed since the start, and those that still wait."""
        changed = []
        for discussion in self._list_discussions(state.start):
            known = state.questions.get(discussion.number)
            if discussion.is_question and (known is None or known.discussion != discussion):
                changed.append(discussion.number)
        for first in range(0, len(changed), QUESTIONS_IN_A_QUERY):
            threads = self.forge.bulk.discussion_threads(self.repo, changed[first : first + QUESTIONS_IN_A_QUERY])
            for number, thread in threads.items():
                if thread:
                    _make_fit_to_keep([thread.opening, *thread.comments])
                    state.questions[number] = thread
            self.show_progress(f"Reading {self.repo}: {len(state.questions):,} questions")

    def _list_discussions(self, start: datetime) -> list[Discussion]:
        by_number: dict[int, Discussion] = {}
        for only_waiting in (False, True):
            link = ""
            while True:
                page = self.forge.bulk.discussions(self.repo, link, only_waiting=only_waiting, also=[]).page
                needed = [discussion for discussion in page.items if only_waiting or discussion.updated_at >= start]
                by_number |= {discussion.number: discussion for discussion in needed}
                link = page.next
                if not link or len(needed) < len(page.items):
                    break
        return list(by_number.values())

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
            _make_fit_to_keep(page.items)
            for post in page.items:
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

    def _fetch_events(self, state: Fetched) -> None:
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


def _make_fit_to_keep(posts: Iterable[Post | TimelineEntry]) -> None:
    """Masks secrets and cuts long texts, since the download stays on disk."""
    for post in posts:
        post.body = redact(post.body)[:_MAX_BODY_LENGTH]
