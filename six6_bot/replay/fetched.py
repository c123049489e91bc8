"""What a download has fetched so far, and the files of the backup that it adds up to."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, TypeAdapter

from six6_bot.protocol.base import Time
from six6_bot.protocol.forge import Comment, Event, Issue
from six6_bot.protocol.threads import DiscussionThread, TimelineEntry
from six6_bot.replay.backup_question import QUESTIONS_FOLDER
from six6_bot.replay.backup_thread import IS_INCOMPLETE
from six6_bot.senses.timeline import STATE_CHANGES, TRIAGE_STEPS

_LISTED_EVENTS = (*STATE_CHANGES, *TRIAGE_STEPS, "unassigned")
"""What the repository's listing of events tells in full. For the others it lacks details that a timeline has."""


class Timeline(BaseModel):
    """A thread's timeline, as it was when the thread had last changed at `updated_at`."""

    updated_at: Time
    entries: list[TimelineEntry]


class Fetched(BaseModel):
    """The content of `fetched.json`. The listings of comments and events reach back to `start`."""

    start: Time
    issues: dict[int, Issue] = {}
    old_open_threads: dict[int, Issue] = {}
    """The open threads as their own listing gives them, which alone has those that nobody has touched since `start`."""
    comments: dict[int, Comment] = {}
    events: dict[int, Event] = {}
    next_events: str = ""
    """The page at which the listing of events was interrupted."""
    events_complete_to: int = 0
    """All events up to this id are here."""
    timelines: dict[int, Timeline] = {}
    questions: dict[int, DiscussionThread] = {}

    def threads(self) -> list[Issue]:
        """Returns the issues and pull requests that were open at some time from `start` on, newest first."""
        by_number = self.old_open_threads | self.issues
        in_period = [thread for thread in by_number.values() if not thread.closed_at or thread.closed_at >= self.start]
        return sorted(in_period, key=lambda thread: thread.created_at, reverse=True)

    def lacks_timeline(self, thread: Issue) -> bool:
        """Says whether a thread has a past that the listings do not tell, and that is still to be fetched."""
        has_hidden_past = thread.pull_request is not None or thread.created_at < self.start
        timeline = self.timelines.get(thread.number)
        is_current = timeline is not None and timeline.updated_at >= thread.updated_at
        return has_hidden_past and not thread.user.is_bot and not is_current

    def backup_files(self) -> dict[str, Any]:
        """Returns the content of each thread's file by the file's name, in github-backup's form."""
        comments = defaultdict(list)
        for comment in self.comments.values():
            if comment.created_at >= self.start:
                comments[comment.number].append(comment)
        events = defaultdict(list)
        for event in self.events.values():
            if event.issue and event.event in _LISTED_EVENTS:
                events[event.issue.number].append(event)

        files = {}
        for thread in self.threads():
            timeline = self.timelines.get(thread.number)
            unlisted = [entry for entry in timeline.entries if self._is_unlisted(entry)] if timeline else []
            listed = sorted(events[thread.number], key=lambda event: event.created_at)
            files[f"issues/{thread.number}"] = thread.model_dump(mode="json") | {
                "comment_data": _records(comments[thread.number]),
                "event_data": _records(unlisted) + _records(listed),
                IS_INCOMPLETE: self.lacks_timeline(thread),
            }
        for number, question in self.questions.items():
            files[f"{QUESTIONS_FOLDER}/{number}"] = TypeAdapter(DiscussionThread).dump_python(question, mode="json")
        return files

    def _is_unlisted(self, entry: TimelineEntry) -> bool:
        at = entry.created_at
        is_of_a_listed_kind = entry.event in ("commented", *_LISTED_EVENTS)
        return at is not None and (at < self.start or not is_of_a_listed_kind)


def _records(payloads: Iterable[BaseModel]) -> list[dict[str, Any]]:
    return [payload.model_dump(mode="json") for payload in payloads]
