"""Turns one backed-up issue or pull request into signals.

github-metadata-backup stores GitHub's timeline of a thread. github-backup stores comments, reviews, commits and events
as lists of their own, which are put into the same form here.

A backup holds a thread's final labels, milestone, assignees and draft flag. Only what has a time is shown.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Self

from six6_bot.protocol.base import time_of
from six6_bot.protocol.forge import Issue, User
from six6_bot.protocol.signals import UNREAD, Signal
from six6_bot.protocol.threads import TimelineEntry
from six6_bot.senses import payloads
from six6_bot.senses.item_signals import ItemSignals
from six6_bot.senses.timeline import DRAFT_CHANGES, TimelineSignals

Record = dict[str, Any]

IS_INCOMPLETE = "six6_incomplete"
"""The key with which a download marks a thread whose timeline it has not fetched."""

_SAME_CLOSE = timedelta(seconds=5)
_FIELD_CHANGES = ("labeled", "unlabeled", "assigned", "unassigned")


def main_record(data: Record) -> Record:
    """Returns the issue or pull request itself, which github-metadata-backup wraps."""
    wrapped: Record = data.get("pull") or data.get("issue") or data
    return wrapped


@dataclass(frozen=True)
class BackupThread:
    repo: str
    record: Record
    item: Issue
    timeline: list[Record]
    review_comments: list[Record]
    has_every_event: bool

    @classmethod
    def of(cls, repo: str, data: Record, *, is_pull: bool) -> Self:
        """Reads the content of a file, in either form."""
        record = main_record(data)
        fields = {"updated_at": record.get("created_at")} | record
        if is_pull:
            fields["pull_request"] = {"merged_at": record.get("merged_at")}
        item = Issue.model_validate(fields)
        if record is not data:
            return cls(repo, record, item, data.get("events") or [], data.get("comments") or [], has_every_event=True)
        review_comments = (data.get("comment_data") or []) if is_pull else []
        return cls(repo, record, item, _timeline(data, is_pull=is_pull), review_comments, "event_data" in data)

    def undated_labels(self) -> list[str]:
        """Returns its final labels, unless events say when they came."""
        if any(event.get("event") == "labeled" for event in self.timeline):
            return []
        return [label.name for label in self.item.labels]

    def signals(self) -> list[Signal]:
        """Returns its opening, all that happened on it, and its closing."""
        opening = self._opening()
        signals = [opening, *self._merge(), *self._field_changes(), *self._last_known_draft()]
        from_timeline = TimelineSignals(opening)
        review_comments = [comment | {"event": "review_comment"} for comment in self.review_comments]
        for record in review_comments + self.timeline:
            if signal := from_timeline.signal(TimelineEntry.model_validate(record)):
                signals.append(signal)
        if closing := payloads.closing_signal(self.repo, self.item):
            signals.append(closing)
        return _without_repeated_closes(signals)

    @cached_property
    def _make(self) -> ItemSignals:
        return ItemSignals(self.repo, self.item.number, self.item.html_url)

    def _events(self, *names: str) -> list[Record]:
        return [event for event in self.timeline if event.get("event") in names]

    def _opening(self) -> Signal:
        """Returns the opening. The first change of its draft flag, or that there was none, tells how it began."""
        opening = payloads.issue_signal(self.repo, self.item, payloads.apparent_trust(self.item))
        opening.facts.pop("has_contributed", None)  # It may be this very pull request that has made them a contributor.
        if self.record.get(IS_INCOMPLETE):
            opening.facts[UNREAD] = True
        if changes := self._events(*DRAFT_CHANGES):
            began_as_draft = changes[0]["event"] == "ready_for_review"
        else:
            began_as_draft = self.has_every_event and bool(self.record.get("draft"))
        if began_as_draft:
            opening.facts["draft"] = True
        return opening

    def _last_known_draft(self) -> Iterator[Signal]:
        """Yields that it is a draft at its last update, where no event says since when."""
        if self.record.get("draft") and not self.has_every_event:
            yield self._make.pull_status(self.item.updated_at, is_draft=True)

    def _merge(self) -> Iterator[Signal]:
        """Yields the close by a merge, if the backup says who merged."""
        closing = payloads.closing_signal(self.repo, self.item)
        merges = self._events("merged")
        merger = merges[-1].get("actor") if merges else self.record.get("merged_by")
        if closing and merger:
            user = User.model_validate(merger)
            trust = "bot" if user.is_bot else "member"
            yield closing.model_copy(update={"state": "merged", "actor": user.login, "trust": trust})

    def _field_changes(self) -> Iterator[Signal]:
        """Yields its labels and assignees after each change, since bots and forms change them too."""
        labels: dict[str, None] = {}
        assignees: dict[str, None] = {}
        latest: dict[datetime, Signal] = {}
        for event in self._events(*_FIELD_CHANGES):
            is_label = event["event"].endswith("labeled")
            changed = labels if is_label else assignees
            name = (event.get("label") or {}).get("name") if is_label else _login(event.get("assignee"))
            if event["event"].startswith("un"):
                changed.pop(name or "", None)
            elif name:
                changed[name] = None
            if at := time_of(event.get("created_at")):
                latest[at] = self._make.fields(at, labels, assignees)
        yield from latest.values()


def _timeline(data: Record, *, is_pull: bool) -> list[Record]:
    """Returns github-backup's lists as one timeline."""
    comments = data.get("comment_regular_data" if is_pull else "comment_data") or []
    timeline = [comment | {"event": "commented"} for comment in comments]
    timeline += [review | {"event": "reviewed"} for review in data.get("review_data") or []]
    timeline += [(commit.get("commit") or {}) | {"event": "committed"} for commit in data.get("commit_data") or []]
    return timeline + list(data.get("event_data") or [])


def _login(user: Record | None) -> str:
    return str(user.get("login") or "") if user else ""


def _without_repeated_closes(signals: list[Signal]) -> list[Signal]:
    """Keeps the first account of each close. A merge, its close event and `closed_at` can differ by a second."""
    kept: list[Signal] = []
    close_times: list[datetime] = []
    for signal in signals:
        if signal.kind == "closed":
            if any(abs(signal.at - at) <= _SAME_CLOSE for at in close_times):
                continue
            close_times.append(signal.at)
        kept.append(signal)
    return kept
