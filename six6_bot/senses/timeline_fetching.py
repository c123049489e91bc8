"""Fetches the timelines of many threads in as few requests as GitHub allows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from six6_bot.protocol.errors import Gone
from six6_bot.protocol.ports import Forge
from six6_bot.protocol.threads import ThreadKind, TimelineEntry, TimelinePart
from six6_bot.senses.pages import first_pages

BATCH_SIZES: dict[ThreadKind, int] = {"pull": 10, "issue": 25}
"""How many threads one query asks for. GitHub gives up on a query after ten seconds."""
_MOST_PAGES = 30
_PARTS: dict[ThreadKind, tuple[TimelinePart, ...]] = {
    "issue": ("comments", "events"),
    "pull": ("comments", "events", "reviews", "commits"),
}


@dataclass
class TimelineFetcher:
    """Fetches from one repository. `before_request` counts each request, and raises if it must not be made."""

    forge: Forge
    repo: str
    before_request: Callable[[], None]
    _refused_in_bulk: set[ThreadKind] = field(default_factory=set)
    _has_timelines: bool = True

    def in_bulk(self, kind: ThreadKind, numbers: list[int]) -> dict[int, list[TimelineEntry]]:
        """Returns those of a batch's timelines that one GraphQL query gives. After it gave none, it asks no more."""
        if kind in self._refused_in_bulk or not self.forge.bulk.is_available:
            return {}
        self.before_request()
        timelines = self.forge.bulk.timelines(self.repo, kind, numbers)
        if not timelines:
            self._refused_in_bulk.add(kind)
        return timelines

    def one(self, kind: ThreadKind, number: int) -> list[TimelineEntry]:
        """Returns one timeline through REST. Raises `Gone` if the thread cannot be found."""
        entries = self._without_review_comments(kind, number)
        # GitHub wraps every comment on a line in a review.
        if any(entry.event in ("reviewed", "line-commented") for entry in entries):
            entries += self._listing(number, "review_comments")
        return entries

    def _without_review_comments(self, kind: ThreadKind, number: int) -> list[TimelineEntry]:
        """Reads the timeline, or its parts one by one from a server that has no timelines."""
        if self._has_timelines:
            try:
                return self._listing(number, "timeline")
            except Gone:
                pass
        entries = [entry for part in _PARTS[kind] for entry in self._listing(number, part)]
        self._has_timelines = False
        return entries

    def _listing(self, number: int, part: TimelinePart) -> list[TimelineEntry]:
        fetch = partial(self.forge.threads.entries, self.repo, number, part)
        return first_pages(fetch, _MOST_PAGES, self.before_request)
