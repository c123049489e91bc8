"""What people have done on a thread between a question and the moment at which its answer is carried out."""

from datetime import datetime
from enum import Enum
from typing import NamedTuple

from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.text.commands import parse_command
from six6_bot.text.courtesy import has_reservation, without_courtesy
from six6_bot.threads.event import POSTS, Event
from six6_bot.threads.posts.cues import cue_in
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import DORMANT_AFTER, Thread

_MOST_WORDS_IN_A_VOTE = 8
_MOVES = (*POSTS, "ready", "review_requested")


class Change(Enum):
    """A kind of change. Its value is how a reply tells of it."""

    EDITED = "its title or text was changed"
    AUTHOR_WROTE = "its author wrote on it"
    MAINTAINER_WROTE = "{by} wrote on it"
    BYSTANDER_WROTE = "{by} added to it"
    LABELLED = "{by} labelled it {name}"
    UNLABELLED = "{by} took the label {name} off"
    ASSIGNED = "it was assigned to {name}"
    UNASSIGNED = "{by} unassigned {name}"
    TRIAGED = "{by} gave it a milestone, a type or a field"
    REVIEW_CANCELLED = "{by} took back a request for a review"
    PUSHED = "commits were pushed to it"
    WOKE = "{by} came back to it, so it is no longer dormant"
    LOCKED = "it was locked"
    CLOSED = "it was closed"
    REOPENED = "it was reopened"


class ThreadChange(NamedTuple):
    """One change to an issue or a pull request."""

    kind: Change
    by: str = ""
    name: str = ""
    """The label, or the person who was assigned or unassigned."""
    is_by_program: bool = False

    def __str__(self) -> str:
        return self.kind.value.format(by=self.by, name=self.name or "somebody")

    def names_one_of(self, names: list[str]) -> bool:
        """Says whether it is about one of these labels or people. GitHub ignores letter case in both."""
        return self.name.lower() in map(str.lower, names)


_CHANGE_BY_STEP = {
    "labeled": Change.LABELLED,
    "unlabeled": Change.UNLABELLED,
    "unassigned": Change.UNASSIGNED,
    "triaged": Change.TRIAGED,
    "review_unrequested": Change.REVIEW_CANCELLED,
    "pushed": Change.PUSHED,
    "locked": Change.LOCKED,
    "reopened": Change.REOPENED,
}


def changes_on(thread: Thread, since: datetime, seen_until: datetime) -> list[ThreadChange]:
    """Returns a rewording or a close since the first time, and all else since the second."""
    changes = []
    if thread.rewritten_at and thread.rewritten_at >= since:
        changes.append(ThreadChange(Change.EDITED))
    for event in thread.events:
        if (event.edited_at or event.at) >= seen_until:
            changes += _changes_by(event) or _waking_by(event, since)
    if thread.closed and thread.last_state and thread.last_state.at >= since:
        changes.append(ThreadChange(Change.CLOSED))
    return changes


def _changes_by(event: Event) -> list[ThreadChange]:
    is_by_program = event.thread.people.is_by_bot(event) or event.thread.people.is_program(event.actor)
    if event.kind == "assigned":
        still_assigned = [login for login in event.thread.assignees if event.state in ("", login)]
        return [ThreadChange(Change.ASSIGNED, event.actor, login) for login in still_assigned]
    if event.kind in _CHANGE_BY_STEP and event.state.lower() != NEEDS_DECISION:
        return [ThreadChange(_CHANGE_BY_STEP[event.kind], event.actor, event.state, is_by_program)]
    if event.kind in POSTS and not is_by_program and (kind := _whose_word(event)):
        return [ThreadChange(kind, event.actor)]
    return []


def _waking_by(event: Event, asked_at: datetime) -> list[ThreadChange]:
    """Counts even "any news?" on a thread that was dormant, since its silence was why the question was asked."""
    thread = event.thread
    is_a_move = event.at >= asked_at and event.kind in _MOVES and not event.is_addressed_to_bot
    if not is_a_move or thread.people.is_by_bot(event) or thread.people.is_program(event.actor):
        return []
    last_touch = max((touch.at for touch in thread.touches if touch.at < asked_at), default=thread.opened.at)
    return [ThreadChange(Change.WOKE, event.actor)] if asked_at - last_touch >= DORMANT_AFTER else []


def _whose_word(post: Event) -> Change | None:
    """Returns whose word a post is, or nothing for a command, thanks, a reminder or a vote."""
    text = post.excerpt
    if not without_courtesy(text, agreeing=True) and not post.has_more:
        return None
    if post.by_maintainer or post.thread.people.is_maintainer(post.repo, post.actor):
        command = parse_command(text)
        is_for_the_bot = command is not None and (not command.bare or command.name == "approve")
        return None if is_for_the_bot else Change.MAINTAINER_WROTE
    is_slight = not post.has_more and len(text.split()) <= _MOST_WORDS_IN_A_VOTE and cue_in("title", text) is None
    if is_slight and post.acts == (Act.REMINDS,):
        return None
    if post.actor == post.thread.opened.actor:
        return Change.AUTHOR_WROTE
    is_vote = (post.acts == (Act.CONFIRMS,) or text.startswith("+1")) and not has_reservation(text)
    return None if is_slight and is_vote else Change.BYSTANDER_WROTE
