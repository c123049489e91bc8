"""Reads the Issues and comments of a local mind, which are files."""

from collections import defaultdict
from dataclasses import dataclass

from six6_bot.protocol.base import digest
from six6_bot.protocol.forge import BEFORE_GITHUB, Comment, Issue, Post
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.signals import LOCAL, Trust
from six6_bot.reading import Reading
from six6_bot.sources.github.comments import CommentReader
from six6_bot.sources.github.threads import intake_for
from six6_bot.sources.github.trust import TrustLookup
from six6_bot.threads.thread import Thread
from six6_bot.threads.timeline import Timeline


@dataclass(frozen=True)
class LocalTrackerSense:
    """There are few files, so each run looks at all. The cursor's `seen` has a digest of each Issue."""

    tracker: Tracker

    def read(self, reading: Reading) -> None:
        trust = TrustLookup(self.tracker, LOCAL, reading.settings, takes_commands=True)
        comments = CommentReader(self.tracker, LOCAL, trust, reading)
        with reading.source(LOCAL, "conversation", "error"):
            issues = self.tracker.issues(LOCAL, BEFORE_GITHUB).items
            changed = self._changed(reading, issues)
            for issue in changed:
                if self.tracker.is_own(LOCAL, issue):
                    reading.note_own_post(LOCAL, issue)
            comments.read(first_from=BEFORE_GITHUB)
            threads = self._threads([issue for issue in issues if issue in changed or issue.number in comments.touched])
            reading.added += intake_for(reading, trust, reading.history_start(LOCAL)).take(threads)
            comments.take_follow_ups()
            if comments.is_finished:
                reading.caught_up.add(LOCAL)

    def _changed(self, reading: Reading, issues: list[Issue]) -> list[Issue]:
        cursor = reading.cursor(LOCAL, "threads")
        known = cursor.seen
        cursor.seen = {str(issue.number): digest(issue.model_dump_json(), length=8) for issue in issues}
        return [issue for issue in issues if known.get(str(issue.number)) != cursor.seen[str(issue.number)]]

    def _threads(self, issues: list[Issue]) -> list[Thread]:
        comments: dict[int, list[Comment]] = defaultdict(list)
        for comment in self.tracker.comments(LOCAL, BEFORE_GITHUB).items if issues else []:
            comments[comment.number].append(comment)
        return [local_thread(self.tracker, issue, comments[issue.number]) for issue in issues]


def local_thread(tracker: Tracker, issue: Issue, comments: list[Comment]) -> Thread:
    """Returns an Issue of the local tracker, with its comments, as a thread."""
    is_own = tracker.is_own(LOCAL, issue)
    timeline = Timeline(repo=LOCAL, number=issue.number, kind="issue", opening=issue, is_own=is_own, trust_of=_trust_of)
    for comment in comments:
        timeline.add_post("comment", comment)
    if issue.state == "closed" and issue.closed_at:
        timeline.add_step("closed", issue.closed_at, None, issue.state_reason)
    labels = tuple(label.name for label in issue.labels)
    assignees = tuple(user.login for user in issue.assignees)
    return timeline.finish(issue.title, updated_at=issue.updated_at, labels=labels, assignees=assignees)


def _trust_of(post: Post) -> Trust:
    return "bot" if post.user.is_bot else "writer"  # Whoever can write the folder owns the mind.
