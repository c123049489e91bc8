"""Reads one repository's issues, comments and events from where the last run stopped."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TypeVar

from six6_bot.protocol.base import digest
from six6_bot.protocol.commands import parse_command
from six6_bot.protocol.errors import Forbidden
from six6_bot.protocol.forge import Comment, Event, EventIssue, Issue, Page, Post
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.signals import Cursor, Signal, Trust, item_subject
from six6_bot.senses import payloads
from six6_bot.senses.kind import SignalKind
from six6_bot.senses.reading import Reading
from six6_bot.text.inert import one_line


def _label_command(signal: Signal) -> str:
    """Names the source of a command that was not given under an issue or pull request."""
    return "the command line"


KINDS = (
    SignalKind(
        name="issue",
        noun="issue",
        seen_by=("watcher", "librarian", "dreamer"),
        read_by_daydream=True,
        read_by_meditation=True,
    ),
    SignalKind(name="pull", noun="pull request", seen_by=("dreamer",), read_by_daydream=True, read_by_meditation=True),
    SignalKind(name="edited", noun="new title"),
    SignalKind(name="comment", noun="comment", seen_by=("watcher", "librarian"), read_by_meditation=True),
    SignalKind(name="command", noun="command", label=_label_command),
    SignalKind(name="closed", noun="close"),
    SignalKind(name="reopened", noun="reopening"),
    SignalKind(name="labeled", noun="label change"),
    SignalKind(name="unlabeled", noun="label change"),
    SignalKind(name="triaged", noun="triage step"),
)

P = TypeVar("P", bound=Post)

_OVERLAP = timedelta(minutes=10)
"""Lists can lag, so this much is read again."""
_SECOND = timedelta(seconds=1)
_CROWDED = 100
_BACKGROUND_EVENT_PAGES = 3
_BACKGROUND_LOOKUPS = 15
_STRANGER_LOOKUPS = 40
_PAGES_AHEAD = 10
_OWN_VERBS = {"closed": "close", "reopened": "reopen", "labeled": "label", "unlabeled": "unlabel", "triaged": "assign"}


class Conversation:
    """`obeyed` is true for the one repository whose writers command the bot."""

    def __init__(self, tracker: Tracker, repo: str, *, obeyed: bool) -> None:
        self._tracker, self._repo, self._obeyed = tracker, repo, obeyed
        self._looked_up: set[str] = set()

    def read(self, reading: Reading) -> None:
        self._reading = reading
        streams: dict[str, Callable[[Cursor], None]] = {
            "comments": lambda cursor: self._read_updated(cursor, self._tracker.comments, self._comment),
            "events": self._read_events,
            "issues": lambda cursor: self._read_updated(cursor, self._tracker.issues, self._issue),
        }
        finished = set()
        for name, read in streams.items():
            cursor = reading.cursor(self._repo, name)
            with reading.source(self._repo, "conversation", "error" if self._obeyed else "warn"):
                read(cursor)
                cursor.backfilling = False
                finished.add(name)
        if finished == streams.keys():
            reading.caught_up.add(self._repo)
        elif self._obeyed and "comments" not in finished and self._repo not in reading.started:
            with reading.source(self._repo, "conversation", "error"):
                self._read_commands_ahead()

    def _read_commands_ahead(self) -> None:
        """Maintainers' commands do not wait behind a flood. The cursor stays, and meets them again as known."""
        started, link = self._reading.cursors.started[self._repo], ""
        found: list[Comment] = []
        for _ in range(_PAGES_AHEAD):
            self._reading.spend()
            page = self._tracker.latest_comments(self._repo, link)
            found += [c for c in page.items if payloads.apparent_trust(c) == "member" and c.created_at >= started]
            if not (link := page.next):
                break
        for comment in reversed(found):
            if parse_command(comment.body) and not self._is_own(comment):
                self._reading.signals += self._comment(comment, False)

    def _read_updated(
        self,
        cursor: Cursor,
        fetch: Callable[[str, datetime, str], Page[P]],
        convert: Callable[[P, bool], list[Signal]],
    ) -> None:
        reading = self._reading
        start = since = reached = cursor.since or reading.horizon(self._repo)
        link, overlap = "", _SECOND
        try:
            while True:
                reading.spend_on_page()
                page = fetch(self._repo, since, link)
                for post in page.items:
                    self._take(post, cursor, convert)
                    reached = max(reached, post.updated_at)
                if not page.next:
                    break
                reading.progressed = True
                # Asking anew from the time reached cannot skip an item, as the next page can when an earlier one moves.
                since, link = (reached - _SECOND, "") if reached - _SECOND > since else (since, page.next)
            overlap = _OVERLAP
        finally:
            _move(cursor, max(start, reached - overlap))
        if len(cursor.seen) >= _CROWDED and reached < reading.now - _OVERLAP:
            # The lag has passed, and reading a bulk edit again would cost every idle run several pages.
            _move(cursor, reached + _SECOND)

    def _take(self, post: P, cursor: Cursor, convert: Callable[[P, bool], list[Signal]]) -> None:
        key = str(post.number if isinstance(post, Issue) else post.id)
        stamp = f"{post.updated_at.timestamp():.0f} {digest(post.model_dump_json(), length=6)}"
        if cursor.seen.get(key) != stamp and not self._is_own(post):
            background = self._reading.is_background(self._repo, cursor, post.updated_at)
            for signal in convert(post, background):
                # A report from before the first run is background, however late it comes to be read.
                is_backlog = signal.kind in ("issue", "pull") and signal.at < self._reading.cursors.started[self._repo]
                signal.background = background or is_backlog or signal.at < self._reading.horizon(self._repo)
                self._reading.signals.append(signal)
        cursor.seen[key] = stamp

    def _is_own(self, post: Post | EventIssue) -> bool:
        return self._tracker.is_own(self._repo, post.body, post.user)

    def _issue(self, issue: Issue, background: bool) -> list[Signal]:
        closing = payloads.closing_signal(self._repo, issue)
        signals = [closing] if closing else []
        if known := self._reading.log.get(item_subject(self._repo, issue.number)):
            if (title := one_line(issue.title)) != known.title:
                edit = {"id": f"{known.id}:edited:{digest(title, length=8)}", "kind": "edited", "title": title}
                signals.append(known.model_copy(update=edit | {"at": issue.updated_at, "excerpt": "", "facts": {}}))
            return signals
        opening = payloads.issue_signal(self._repo, issue, self._trust(issue, background))
        if issue.milestone or any(user.login != issue.user.login for user in issue.assignees):
            opening.facts["triaged"] = True
        if issue.comments and issue.created_at < self._reading.horizon(self._repo):
            opening.facts["comments_unread"] = True
        return [opening, *signals]

    def _comment(self, comment: Comment, background: bool) -> list[Signal]:
        trust = self._trust(comment, background)
        if trust == "bot":
            return []
        signal = payloads.comment_signal(self._repo, comment, trust)
        if comment.number in self._own_issues():
            signal.refs = []  # To talk about a report under the bot's question is not to take it in hand.
        command = parse_command(comment.body) if trust == "writer" and not background else None
        if command is None:
            return [signal]
        known = self._reading.log.get(signal.id)
        is_old = (known and known.background) or comment.created_at < self._reading.horizon(self._repo)
        return [signal] if is_old else [signal, payloads.command_signal(self._repo, comment, command)]

    def _own_issues(self) -> set[int]:
        asked = (write for write in self._reading.own_writes if write.attention and write.action.repo == self._repo)
        ideas = {idea.number for idea in self._reading.ideas if idea.repo == self._repo}
        return ideas | {write.receipt.number for write in asked if write.receipt}

    def _trust(self, post: Post, background: bool) -> Trust:
        trust = payloads.apparent_trust(post)
        if trust == "bot" or not self._obeyed:
            return trust
        if not background:
            # Each lookup is a request, and a crowd of strangers must not use them all up.
            is_affordable = len(self._looked_up) < _STRANGER_LOOKUPS or post.user.login in self._looked_up
            matters = trust == "member" or (isinstance(post, Comment) and parse_command(post.body) is not None)
            return "writer" if (is_affordable or matters) and self._can_write(post.user.login) else trust
        # A private member looks like a contributor. Old history gets a few lookups, since it commands nothing.
        affordable = post.user.login in self._looked_up or len(self._looked_up) < _BACKGROUND_LOOKUPS
        with suppress(Forbidden):
            if post.author_association == "CONTRIBUTOR" and affordable and self._can_write(post.user.login):
                return "writer"
        return trust

    def _can_write(self, login: str) -> bool:
        if login not in self._looked_up:
            self._reading.spend()
            self._looked_up.add(login)
        return self._tracker.can_write(self._repo, login)

    def _read_events(self, cursor: Cursor) -> None:
        """The listing is newest first and has no `since`, so a reading that is cut short remembers its page."""
        if cursor.resume:
            self._read_event_pages(cursor)
        self._read_event_pages(cursor)

    def _read_event_pages(self, cursor: Cursor) -> None:
        reading, pages = self._reading, 0
        while True:
            reading.spend_on_page()
            page, pages = self._tracker.events(self._repo, cursor.resume), pages + 1
            new = [event for event in page.items if event.id > cursor.newest]
            for event in sorted(new + _listed_late(page.items, cursor), key=lambda event: event.id):
                self._event(event, reading.is_background(self._repo, cursor, event.created_at))
                cursor.seen[str(event.id)] = f"{event.created_at.timestamp():.0f}"
            if new:
                _move(cursor, max(new[0].created_at - _OVERLAP, cursor.since or reading.horizon(self._repo)))
            if not cursor.resume:
                cursor.resume_newest = max([cursor.newest, *(event.id for event in new)])
            in_the_past = bool(new) and reading.is_background(self._repo, cursor, new[-1].created_at)
            if len(new) < len(page.items) or not page.next or (in_the_past and pages >= _BACKGROUND_EVENT_PAGES):
                cursor.newest, cursor.resume, cursor.resume_newest = cursor.resume_newest, "", 0
                return
            cursor.resume, reading.progressed = page.next, True

    def _event(self, event: Event, background: bool) -> None:
        signal = payloads.event_signal(self._repo, event)
        if signal is None or event.issue is None or signal.at < self._reading.horizon(self._repo):
            return
        on_own_issue = self._is_own(event.issue)
        is_verdict = signal.trust != "bot" and signal.kind in ("closed", "reopened")
        if (on_own_issue and not is_verdict) or self._did(event, signal):
            return
        decides = on_own_issue or signal.kind == "closed" or signal.state.lower() == NEEDS_DECISION
        if decides and self._obeyed and not background and signal.trust != "bot" and self._can_write(signal.actor):
            signal.trust = "writer"
        signal.background = background
        self._reading.signals.append(signal)

    def _did(self, event: Event, signal: Signal) -> bool:
        """An event has no marker, and with a personal token its actor is a person, so it is matched to the outbox."""
        for write in self._reading.own_writes:
            action, claimed_at, until = write.action, write.claimed_at, write.claimed_until
            same = (action.repo, action.number, action.verb) == (signal.repo, signal.number, _OWN_VERBS[signal.kind])
            if same and claimed_at and until and claimed_at - _SECOND <= signal.at <= until:
                return self._tracker.is_self(event.actor)
        return False


def _listed_late(events: list[Event], cursor: Cursor) -> list[Event]:
    recent = [event for event in events if cursor.since and event.created_at >= cursor.since]
    return [event for event in recent if event.id <= cursor.newest and str(event.id) not in cursor.seen]


def _move(cursor: Cursor, since: datetime) -> None:
    cursor.since = since
    cursor.seen = {key: stamp for key, stamp in cursor.seen.items() if int(stamp.split()[0]) >= since.timestamp() - 1}
