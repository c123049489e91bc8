"""Reads a thread as it is now, and tells what people have done there since a time.

This is all that the check of an answer knows of how threads are read.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from six6_bot.protocol.commands import parse_command
from six6_bot.protocol.errors import Gone
from six6_bot.protocol.forge import Comment, Event, Issue, User
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.signals import thread_subject
from six6_bot.protocol.thread_changes import Change, ThreadChange
from six6_bot.text.courtesy import has_reservation, without_courtesy
from six6_bot.text.excerpt import own_words
from six6_bot.threads.duplicates import Closing, leads_to
from six6_bot.threads.merging import is_rewritten
from six6_bot.threads.posts.cues import cue_in
from six6_bot.threads.posts.duplicates import claimed_original
from six6_bot.threads.posts.speech import Act, speech_of
from six6_bot.threads.references import reference_pattern
from six6_bot.threads.timeline import Timeline, apparent_trust
from six6_bot.threads.world import World

_CHANGE_BY_EVENT = {
    "labeled": Change.LABELLED,
    "unlabeled": Change.UNLABELLED,
    "unassigned": Change.UNASSIGNED,
    "milestoned": Change.MILESTONED,
    "review_request_removed": Change.REVIEW_CANCELLED,
    "locked": Change.LOCKED,
    "reopened": Change.REOPENED,
}
_MOST_WORDS_IN_A_VOTE = 8
_LAG_OF_AN_UPDATE = timedelta(seconds=2)


@dataclass(frozen=True)
class ThreadReader:
    """Reads the threads of one repository from the tracker itself, since the state is always a little behind."""

    tracker: Tracker
    world: World
    repo: str

    def changes(self, issue: Issue, since: datetime, seen_until: datetime) -> list[ThreadChange]:
        """Returns the edits since the first time, and all else since the second."""
        events, comments = self.tracker.activity(self.repo, issue.number, since)
        changes = []
        if issue.updated_at >= since and self._was_edited(issue, since, [*events, *comments]):
            changes.append(ThreadChange(Change.EDITED))
        changes += self._changes_by_events(issue, [event for event in events if event.created_at >= seen_until])
        for comment in comments:
            if comment.updated_at >= seen_until and (kind := self._kind_of(comment, issue)):
                changes.append(ThreadChange(kind, comment.user.login))
        if issue.state == "closed" and (issue.closed_at is None or issue.closed_at >= since):
            changes.append(ThreadChange(Change.CLOSED))
        return changes

    def why_no_original(self, number: int, report: Issue) -> str:
        """Says why a report cannot be closed as a duplicate of this issue, or returns nothing if it can."""
        try:
            original = self.tracker.issue(self.repo, number)
        except Gone:
            return "the original was moved or deleted"
        events, comments = self.tracker.activity(self.repo, number, report.created_at)
        by_maintainers = [comment for comment in comments if self._is_by_maintainer(comment)]
        named = {
            claimed_original(own_words(comment.body), reference_pattern(self.repo), by_maintainer=True)
            for comment in by_maintainers
        } - {None}
        item = self.world.thread(thread_subject(self.repo, number))
        if report.number in named or (item and leads_to(self.world, item, report.number)):
            return "the original was itself called a duplicate of this one"
        if original.state != "closed":
            return ""
        closers = [event.doer for event in events if event.event == "closed"]
        closing = Closing(
            at=original.closed_at or original.updated_at,
            reason=original.state_reason,
            is_by_maintainer=not closers or self._closes_as_maintainer(closers[-1], original),
            is_called_duplicate=bool(named or (item and item.original)),
        )
        return closing.why_no_fix(report.created_at)

    def _was_edited(self, issue: Issue, since: datetime, activity: list[Event | Comment]) -> bool:
        """Compares the title and the text with those of that time. GitHub lists no event for an edit of the text."""
        stored = self.world.thread(thread_subject(self.repo, issue.number))
        if stored:
            present = Timeline(repo=self.repo, number=issue.number, kind=stored.kind, opening=issue).finish(issue.title)
            if (stored.rewritten_at and stored.rewritten_at >= since) or is_rewritten(stored, present):
                return True
            if stored.opened.fingerprint or "…" not in stored.opened.excerpt:
                return False
        # The state cannot tell what the text was, so an update that nothing else explains counts as an edit.
        times = [each.updated_at if isinstance(each, Comment) else each.created_at for each in activity]
        return not times or issue.updated_at > max(times) + _LAG_OF_AN_UPDATE

    def _changes_by_events(self, issue: Issue, events: list[Event]) -> Iterator[ThreadChange]:
        assignees = [user.login for user in issue.assignees]
        for event in events:
            name = event.label.name if event.label else event.assignee.login if event.assignee else ""
            if event.event == "assigned":
                still_assigned = [login for login in assignees if name in ("", login)]
                yield from (ThreadChange(Change.ASSIGNED, event.doer.login, login) for login in still_assigned)
            elif event.event in _CHANGE_BY_EVENT and name.lower() != NEEDS_DECISION:
                yield ThreadChange(_CHANGE_BY_EVENT[event.event], event.doer.login, name, self._is_program(event.doer))

    def _kind_of(self, comment: Comment, issue: Issue) -> Change | None:
        """Returns whose word a comment is, or nothing for a program's, a command, thanks, a reminder or a vote."""
        text = comment.body
        is_polite = not without_courtesy(text, agreeing=True)
        if is_polite or self._is_program(comment.user) or self.tracker.is_own(self.repo, comment):
            return None
        if self._is_by_maintainer(comment):
            command = parse_command(text)
            is_for_the_bot = command is not None and (not command.bare or command.name == "approve")
            return None if is_for_the_bot else Change.MAINTAINER_WROTE
        acts = speech_of(text).acts
        is_slight = len(text.split()) <= _MOST_WORDS_IN_A_VOTE and cue_in("title", text) is None  # As short as one.
        if is_slight and acts == (Act.REMINDS,):
            return None
        if comment.user.login == issue.user.login:
            return Change.AUTHOR_WROTE
        is_vote = (acts == (Act.CONFIRMS,) or text.startswith("+1")) and not has_reservation(text)
        return None if is_slight and is_vote else Change.BYSTANDER_WROTE

    def _is_program(self, user: User) -> bool:
        return user.is_bot or self.world.people.is_program(user.login)

    def _is_by_maintainer(self, comment: Comment) -> bool:
        is_member = apparent_trust(comment) == "member"
        return is_member or self.world.people.is_maintainer(self.repo, comment.user.login)

    def _closes_as_maintainer(self, closer: User, issue: Issue) -> bool:
        """Only a member can close another's issue."""
        if closer.login == issue.user.login:
            return apparent_trust(issue) == "member"
        return not self._is_program(closer)
