"""Fetches a repository's history from the API into the form of a github-backup folder.

What is fetched is kept, so a download that meets the rate limit goes on from there the next time.
"""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from six6_bot.protocol.base import Time
from six6_bot.protocol.errors import RateLimited, Six6Error
from six6_bot.protocol.forge import Comment, Event, Issue, Page
from six6_bot.protocol.ports import Forge
from six6_bot.store.disk import write_atomically
from six6_bot.text.redact import redact

_SPARED = 5
"""Requests that are left for whatever else uses the token."""
_LONGEST_BODY = 8000
_SECOND = timedelta(seconds=1)


class Fetched(BaseModel):
    start: Time
    issues: dict[int, Issue] = {}
    comments: dict[int, Comment] = {}
    events: dict[int, Event] = {}
    next_events: str = ""
    events_complete_to: int = 0
    """All events up to this id are here."""


@dataclass
class Download:
    forge: Forge
    repo: str
    folder: Path
    tell: Callable[[str], None]

    def fetch(self, start: datetime) -> Path:
        """Everything that was opened from `start` on."""
        kept = self.folder / "fetched.json"
        try:
            fetched = Fetched.model_validate_json(kept.read_bytes())
        except (OSError, ValidationError):
            fetched = Fetched(start=start)
        fetched = fetched if fetched.start <= start else Fetched(start=start)
        try:
            self._updated("issues", fetched.issues, self.forge.issues, fetched.start)
            self._updated("comments", fetched.comments, self.forge.comments, fetched.start)
            self._events(fetched)
            self._check_limit()
            releases = self.forge.releases(self.repo).items
        except RateLimited:
            so_far = f"{len(fetched.issues):,} threads and {len(fetched.comments):,} comments"
            remedy = "Run the same command in an hour, and it goes on from there. GITHUB_TOKEN raises the limit."
            raise Six6Error(f"GitHub's rate limit is reached, after {so_far} of {self.repo}", remedy) from None
        finally:
            write_atomically(kept, fetched.model_dump_json().encode(), durable=False)
        self._write(_as_backup(fetched, start) | {f"releases/{r.id}": r.model_dump(mode="json") for r in releases})
        return self.folder / "backup"

    def _check_limit(self) -> None:
        if self.forge.requests_left is not None and self.forge.requests_left <= _SPARED:
            raise RateLimited("GitHub's rate limit is near")

    def _updated(
        self, name: str, found: dict[int, Any], fetch: Callable[[str, datetime, str], Page[Any]], start: datetime
    ) -> None:
        """Asking anew from the time reached skips nothing, and meets no limit on how deep pages go."""
        since, link = max((post.updated_at - _SECOND for post in found.values()), default=start), ""
        while True:
            self._check_limit()
            page = fetch(self.repo, since, link)
            for post in page.items:
                post.body = redact(post.body)[:_LONGEST_BODY]
                found[post.number if name == "issues" else post.id] = post
            self.tell(f"Reading {self.repo}: {len(found):,} {name}")
            if not page.next or not page.items:
                return
            reached = page.items[-1].updated_at - _SECOND
            since, link = (reached, "") if reached > since else (since, page.next)

    def _events(self, fetched: Fetched) -> None:
        """They tell when a report was triaged. The listing is newest first."""
        while True:
            self._check_limit()
            page = self.forge.events(self.repo, fetched.next_events)
            wanted = [e for e in page.items if e.id > fetched.events_complete_to and e.created_at >= fetched.start]
            for event in wanted:
                if event.issue:
                    event.issue.body, fetched.events[event.id] = "", event
            self.tell(f"Reading {self.repo}: {len(fetched.events):,} events")
            fetched.next_events = page.next if len(wanted) == len(page.items) else ""
            if not fetched.next_events:
                fetched.events_complete_to = max(fetched.events, default=0)
                return

    def _write(self, files: dict[str, Any]) -> None:
        for stale in (self.folder / "backup").glob("*/*.json"):
            stale.unlink()
        (self.folder / "backup" / "issues").mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            write_atomically(self.folder / "backup" / f"{name}.json", json.dumps(data).encode(), durable=False)


def _as_backup(fetched: Fetched, start: datetime) -> dict[str, Any]:
    """An older thread's early replies were not fetched, so it would pass for unanswered, and is left out."""
    comments, events = defaultdict(list), defaultdict(list)
    for comment in fetched.comments.values():
        comments[comment.number].append(comment.model_dump(mode="json"))
    for event in fetched.events.values():
        events[event.issue.number if event.issue else 0].append(event.model_dump(mode="json"))
    return {
        f"issues/{number}": issue.model_dump(mode="json")
        | {"comment_data": comments[number], "event_data": events[number]}
        for number, issue in fetched.issues.items()
        if issue.created_at >= start
    }
