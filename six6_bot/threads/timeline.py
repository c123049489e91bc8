"""Builds a thread from its posts and steps, the same way for GitHub, a backup and the local tracker."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from six6_bot.protocol.base import digest
from six6_bot.protocol.forge import MEMBER_ASSOCIATIONS, Issue, Post, User
from six6_bot.protocol.own_posts import is_proof
from six6_bot.protocol.signals import GONE, Trust
from six6_bot.protocol.sync import ThreadKind
from six6_bot.text.commands import is_unreadable_answer
from six6_bot.text.excerpt import excerpt, own_words, readable
from six6_bot.text.inert import one_line, outside_line
from six6_bot.threads.event import GHOST, Event, PostKind, StepKind
from six6_bot.threads.posts.blame import blame_in
from six6_bot.threads.posts.duplicates import claimed_original
from six6_bot.threads.posts.forms import read_form
from six6_bot.threads.posts.report_parts import lacking_in
from six6_bot.threads.posts.speech import Act, shows_something, speech_of
from six6_bot.threads.posts.traces import fatal_line, trace
from six6_bot.threads.references import fixed_numbers, reference_pattern, referenced_numbers
from six6_bot.threads.thread import Thread

SAME_CLOSE = timedelta(seconds=5)
"""A merge, its close event and the thread's own time of closing can differ by a second or two."""
_LONG_EXCERPT = 1600
_SHORT_EXCERPT = 400
_STEPS_THAT_NEED_RIGHTS = ("closed", "reopened", "labeled", "unlabeled", "assigned", "triaged")


def apparent_trust(post: Post) -> Trust:
    """Returns what the post alone says of its author, with no request for their permissions."""
    if post.user.is_bot:
        return "bot"
    return "member" if post.author_association in MEMBER_ASSOCIATIONS else "outsider"


@dataclass(kw_only=True)
class Timeline:
    """Gathers what happened on one thread, in any order."""

    repo: str
    number: int
    kind: ThreadKind
    opening: Post
    is_own: bool = False
    trust_of: Callable[[Post], Trust] = apparent_trust
    """Is asked about each new post. What a bot wrote is left out, apart from an opening."""
    earlier: Thread | None = None
    """The thread as it was last read. Its posts are not looked up or worked out again, unless they were edited."""
    _events: list[Event] = field(default_factory=list)
    _known: dict[str, Event] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.earlier and not self.earlier.is_gone:
            self._known = {event.key: event for event in self.earlier.events if event.has_text and event.actor}

    def add_post(self, kind: PostKind, post: Post, verdict: str = "") -> None:
        """Adds a comment, or a review with its verdict, such as APPROVED."""
        if post.user.is_bot or verdict.lower() == "pending":
            return
        event = self._written(kind, f":{kind}:{post.id}", post)
        event.state = verdict.lower()
        if event.trust != "bot":
            self._events.append(event)

    def add_step(self, kind: StepKind, at: datetime, doer: User | None, state: str = "") -> None:
        """Adds something that was done. Of two accounts of one close, the first stays."""
        if kind == "pushed" and at <= self.opening.created_at:
            return  # These commits came with the opening.
        if self.is_own and (kind not in ("closed", "reopened") or is_proof(self.opening)):
            return
        if kind == "closed" and self._has_just_closed(at):
            return
        event = step(kind, at, one_line(state))
        if doer:
            event.actor = doer.login
            event.trust = self._trust_of_step(event, doer)
        self._events.append(event)

    def finish(self, title: str, *, linked_issues: tuple[int, ...] = (), **fields: Any) -> Thread:
        """Returns the thread. `fields` are further fields of `Thread`."""
        opening = self._written(self.kind, "", self.opening)
        by_key = {event.key: event for event in self._events}
        if self.kind == "pull" and not self.is_own:
            named = fixed_numbers(self.repo, own_words(self.opening.body))
            fields["fixes"] = tuple(dict.fromkeys(named + linked_issues))
        fields["labels"] = tuple(map(one_line, fields.get("labels", ())))
        fingerprint = "" if self.is_own else digest(title, length=8)
        if self.earlier and self.earlier.title_fingerprint == fingerprint:
            title = self.earlier.title
        return Thread(
            repo=self.repo,
            number=self.number,
            url=self.opening.html_url,
            title="" if self.is_own else outside_line(title),
            title_fingerprint=fingerprint,
            is_own=self.is_own,
            events=[opening, *sorted(by_key.values(), key=lambda event: event.at)],
            **fields,
        )

    def _has_just_closed(self, at: datetime) -> bool:
        near = [e for e in self._events if e.kind in ("closed", "reopened") and abs(e.at - at) <= SAME_CLOSE]
        return bool(near) and max(reversed(near), key=lambda event: event.at).kind == "closed"

    def _trust_of_step(self, event: Event, doer: User) -> Trust:
        """Infers the doer's standing, which a step does not give: only a member merges, or acts on another's thread."""
        if doer.is_bot:
            return "bot"
        needs_rights = event.kind in _STEPS_THAT_NEED_RIGHTS and doer.login != self.opening.user.login
        return "member" if (needs_rights or event.state == "merged") and doer.login != GHOST else "outsider"

    def _written(self, kind: ThreadKind | PostKind, key: str, post: Post) -> Event:
        if self.is_own and not key:
            return Event(kind=kind, at=post.created_at, actor=post.user.login, trust="bot")
        known = self._known.get(key)
        fingerprint = digest(post.body.split(), length=8)
        if known and known.fingerprint == fingerprint:
            return replace(known, actor=post.user.login)  # An account can be renamed.
        # An issue's time of update also moves with each comment on it.
        was_edited = post.updated_at > post.created_at and not isinstance(post, Issue)
        event = Event(
            kind=kind,
            key=key,
            at=post.created_at,
            actor=post.user.login,
            trust=known.trust if known else self.trust_of(post),
            anchor=post.html_url.partition("#")[2],
            association=post.author_association,
            fingerprint=fingerprint,
            edited_at=post.updated_at if was_edited else None,
        )
        if post.body:
            self._read_text(event, post.body)
        elif kind == "issue":
            event.lacks = tuple(lacking_in(""))
        return event

    def _read_text(self, event: Event, body: str) -> None:
        words = own_words(body)
        # To mention a report under the bot's question is not to handle it.
        event.refs = () if self.is_own else referenced_numbers(self.repo, words)
        if event.kind == "issue":
            self._read_report(event, body)
        elif event.kind == "pull":
            event.excerpt = excerpt(body, _SHORT_EXCERPT)
        else:
            event.excerpt = excerpt(words, _SHORT_EXCERPT)
            event.has_more = words.split() != body.split()
            event.acts, event.addresses = speech_of(words)
            if shows_something(body, words):
                event.acts += (Act.SHOWS,)
        if not event.key and "@" in words:
            event.addresses = speech_of(words).addresses
        if event.kind == "comment":
            self._read_comment(event, body, words)

    def _read_report(self, event: Event, body: str) -> None:
        form = read_form(readable(body))
        event.excerpt = excerpt(form.text, _LONG_EXCERPT)
        event.fatal = fatal_line(form.text)
        event.trace = trace(form.text)
        event.lacks = tuple(lacking_in(form.text))
        event.affirms = outside_line(". ".join(form.claims))[:_SHORT_EXCERPT]
        self._read_blame(event, form.text)

    def _read_comment(self, event: Event, body: str, words: str) -> None:
        """What a comment only quotes is left out of its excerpt, unless there is nothing else."""
        if not words:
            event.excerpt = excerpt(body, _SHORT_EXCERPT)
        event.original = claimed_original(words, reference_pattern(self.repo), by_maintainer=event.by_maintainer) or 0
        event.may_be_answer = self.is_own and event.trust == "writer" and is_unreadable_answer(body)
        if self.kind == "pull":
            return
        # Few comments have either, so a text is masked only once something has been found in it.
        if fatal_line(body):
            masked = readable(body)
            event.fatal = fatal_line(masked)
            event.trace = trace(masked)
        if blame_in(words, reference_pattern(self.repo)):
            self._read_blame(event, readable(words))

    def _read_blame(self, event: Event, text: str) -> None:
        if blame := blame_in(text, reference_pattern(self.repo)):
            event.blame = blame.sentence
            event.suspects = tuple(blame.suspects)


def step(kind: StepKind, at: datetime, state: str = "") -> Event:
    """Returns a step. GraphQL gives it no number, so it is known by its kind, its time and what it is about."""
    key = f":{kind}:{at:%Y%m%d%H%M%S}"
    if kind in ("review_requested", "review_unrequested"):
        key = f":{kind}:{state}:{at:%Y%m%d%H%M%S}"
    elif kind in ("labeled", "unlabeled", "assigned", "unassigned", "triaged"):
        key = f":event:{digest(kind, at, state, length=8)}"
    return Event(kind=kind, key=key, at=at, state=state)


def gone(earlier: Thread, now: datetime) -> Thread:
    """Returns all that is kept of a thread that was deleted or transferred: that it was there, and when it went."""
    opening = Event(kind=earlier.kind, at=earlier.opened.at, background=earlier.opened.background)
    closing = Event(kind="closed", key=f":{GONE}", at=now, state=GONE)
    events = [opening, closing]
    return Thread(repo=earlier.repo, number=earlier.number, url=earlier.url, is_own=earlier.is_own, events=events)
