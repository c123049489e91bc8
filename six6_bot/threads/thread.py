"""Defines the thread: an issue, a pull request or a question in Discussions, as GitHub last showed it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache
from typing import Any, Literal, Self, TypeVar, cast

from pydantic import TypeAdapter

from six6_bot.protocol.base import Time
from six6_bot.protocol.signals import GONE, thread_subject
from six6_bot.protocol.sync import ThreadKind
from six6_bot.text.commands import begins_with_prefix
from six6_bot.threads.assessment import Assessment
from six6_bot.threads.event import Event
from six6_bot.threads.people import People
from six6_bot.threads.posts.boilerplate import Boilerplate

T = TypeVar("T")

Checks = Literal["passing", "failing", "pending", ""]
"""How the checks of a pull request stand. Empty where there are none, or they cannot be read."""
Coverage = Literal["whole", "trimmed", "partial"]
"""A trimmed thread was so long that its middle is left out. Of a partial one, posts could not be read."""

DORMANT_AFTER = timedelta(days=180)
ISSUES_KEPT_WHOLE = 6000
"""Of the closed issues before these newest ones, only the title and the trace are compared, and an outline may do."""
_NO_TOUCH = ("status", "triaged")
"""Checks change by themselves, and milestones are moved in bulk by somebody who reads none of the threads."""
_NO_REACTION = ("review_requested", "unassigned", "locked")
"""GitHub makes the first for code owners, and the others leave a thread with nobody."""


@dataclass(eq=False)
class Project:
    """What all the threads of one repository share."""

    people: People = field(default_factory=People)
    severe_labels: list[str] = field(default_factory=list)
    """The setting `rules.severe_labels`."""
    boilerplate: Boilerplate = field(default_factory=Boilerplate)
    issues: dict[int, "Thread"] = field(default_factory=dict)
    mentions: dict[int, dict[int, list[Event]]] = field(default_factory=dict)
    """For each thread, the posts that name it, by the thread on which they stand."""


_UNKNOWN_PROJECT = Project()


class _WorkedOut:
    """Holds what is not stored with a thread. Slots keep the threads of a large tracker small."""

    __slots__ = (
        "_changes", "_remembered", "closed", "is_gone", "is_issue", "is_pull", "last_event_at", "last_state",
        "opened", "project", "subject",
    )  # fmt: skip

    def _work_out(self, subject: str, events: list[Event]) -> None:
        self.subject = subject
        self.project = _UNKNOWN_PROJECT
        self.opened = events[0]
        self.last_event_at = events[-1].at
        self.is_issue = self.opened.kind == "issue"
        self.is_pull = self.opened.kind == "pull"
        self.last_state = next((event for event in reversed(events) if event.kind in ("closed", "reopened")), None)
        """The latest close or reopening."""
        self.closed = self.last_state is not None and self.last_state.kind == "closed"
        self.is_gone = self.last_state is not None and self.last_state.state == GONE
        """It was deleted or transferred. That counts as a close, and nothing of its text is left."""
        self._changes = 0
        self._remembered: dict[str, tuple[object, Any]] = {}

    def place_in(self, project: Project) -> None:
        self.project = project
        self.note_change()

    @property
    def version(self) -> tuple[int, int]:
        """Changes whenever something that is worked out from this record may have."""
        return self._changes, self.project.people.version

    def note_change(self) -> None:
        """Says that a field, or what other threads say of it, has changed."""
        self._changes += 1

    def remembered(self, name: str, work_out: Callable[[], T], also_depends_on: object = None) -> T:
        """Returns what `work_out` gives, and calls it again only after a change. The rules ask in every tick."""
        version = (self._changes, self.project.people.version, also_depends_on)
        known = self._remembered.get(name)
        if known is None or known[0] != version:
            known = (version, work_out())
            self._remembered[name] = known
        value: T = known[1]
        return value


@dataclass(slots=True, kw_only=True, eq=False)
class Thread(_WorkedOut):
    """One line of `data/threads/`. When the thread changes on GitHub, a new record takes the place of this one."""

    repo: str
    number: int
    url: str = ""
    title: str = ""
    title_fingerprint: str = ""
    """A digest of the title as it was written. One that push protection withheld stays so until it is edited."""
    updated_at: Time | None = None
    """GitHub's time of its last change, if it was read from there."""
    rewritten_at: Time | None = None
    """When its title or its text last changed by more than their spelling, as far as is known."""
    labels: tuple[str, ...] = ()
    assignees: tuple[str, ...] = ()
    is_own: bool = False
    """The bot opened it. Its text is not kept, since the bot's own words are no evidence."""
    coverage: Coverage = "whole"
    unread_between: tuple[Time, Time] | None = None
    """The times of the two comments between which those of a long issue or pull request were not read."""

    is_draft: bool = False
    head: str = ""
    """The hash of a pull request's last commit."""
    checks: Checks = ""
    check_count: int = 0
    has_conflicts: bool | None = None
    """None until GitHub has worked it out."""
    fixes: tuple[int, ...] = ()
    """The issues that a pull request will close when it is merged."""
    reviewers: tuple[str, ...] = ()
    """The people, and the teams as "org/team", whose review is requested now."""

    cue: str = ""
    """What an issue's own words make it and where they stand, such as "a crash in the title". Learning reads it."""
    assessment: Assessment | None = None
    events: list[Event]
    """The opening, and then all the rest, oldest first."""

    def __post_init__(self) -> None:
        if not self.events:
            raise ValueError("a thread needs its opening")
        self._work_out(thread_subject(self.repo, self.number), self.events)
        for event in self.events:
            event.place_on(self)

    # Its line in a file

    @classmethod
    def model_validate_json(cls, line: bytes, /) -> Self:
        """Reads a stored line, as pydantic's models do. A dataclass takes a quarter of a model's memory."""
        return cast(Self, _adapter().validate_json(line))

    def as_line(self) -> str:
        """Returns the line to store. It is kept, since a file is written whole when one of its threads changes."""
        return self.remembered("line", lambda: _adapter().dump_json(self, exclude_defaults=True).decode())

    # What it is, and how it stands

    @property
    def kind(self) -> ThreadKind:
        return cast(ThreadKind, self.opened.kind)

    @property
    def is_conversation(self) -> bool:
        """Whether it was opened to talk with the bot. What is said there is no evidence for the bot's thinking."""
        is_in_title = self.opened.by_maintainer and begins_with_prefix(self.title)
        return self.is_issue and (is_in_title or begins_with_prefix(self.opened.excerpt))

    @property
    def is_writers_conversation(self) -> bool:
        """Whether it is no issue of the project's at all. A stranger's is one, however it begins."""
        return self.opened.by_maintainer and self.is_conversation

    @property
    def is_open(self) -> bool:
        return not self.closed

    @property
    def is_open_issue(self) -> bool:
        return self.is_issue and not self.closed

    @property
    def is_merged(self) -> bool:
        return self.last_state is not None and self.last_state.state == "merged"

    @property
    def is_first_contribution(self) -> bool:
        """Whether GitHub calls a pull request its author's first here. It does not mark every first one."""
        return self.is_pull and self.opened.association in ("FIRST_TIME_CONTRIBUTOR", "FIRST_TIMER")

    @property
    def is_read(self) -> bool:
        """Whether its posts are at hand, so that silence there means something."""
        return self.coverage != "partial"

    def would_show(self, post: Event) -> bool:
        """Says whether this reading covers the place of a post, so that its absence means that it was deleted."""
        if self.coverage != "trimmed" or post.kind != "comment" or self.kind == "discussion":
            return self.coverage == "whole"
        return not (self.unread_between and self.unread_between[0] <= post.at <= self.unread_between[1])

    def event(self, event_id: str) -> Event | None:
        key = event_id.removeprefix(self.subject)
        return next((event for event in reversed(self.events) if event.key == key), None)

    def of_kind(self, *kinds: str) -> list[Event]:
        return [event for event in self.events if event.kind in kinds]

    def last_change_of(self, label: str) -> Event | None:
        """Returns the event that last added or removed a label, which is given in lower case."""
        changes = [change for change in self.of_kind("labeled", "unlabeled") if change.state.lower() == label]
        return changes[-1] if changes else None

    def as_of(self, moment: datetime) -> Self:
        """Returns the thread as it stood at a time after its opening. What has no date, such as the title, stays."""
        labels = dict.fromkeys(self.labels)
        assignees = dict.fromkeys(self.assignees)
        is_draft = self.is_draft
        for event in reversed(self.events):
            if event.at <= moment:
                break
            names = labels if event.kind.endswith("labeled") else assignees
            if event.kind in ("labeled", "assigned"):
                names.pop(event.state, None)
            elif event.kind in ("unlabeled", "unassigned"):
                names[event.state] = None
            elif event.kind in ("draft", "ready"):
                is_draft = event.kind == "ready"
        events = [replace(event) for event in self.events if event.at <= moment]
        return replace(
            self,
            events=events,
            labels=tuple(labels),
            assignees=tuple(assignees),
            is_draft=is_draft,
            reviewers=reviewers_by(events),
        )

    # What follows from it, in its project

    @property
    def people(self) -> People:
        return self.project.people

    @property
    def own_text(self) -> str:
        """How its text begins, without the project's boilerplate."""
        return self.project.boilerplate.remove_from(self.opened.excerpt)

    @property
    def comments(self) -> list[Event]:
        """The comments that no program wrote."""
        return [event for event in self.events if event.kind == "comment" and not self.people.is_by_bot(event)]

    @property
    def blame(self) -> Event | None:
        """The latest post that names the change at fault."""
        return next((post for post in reversed([self.opened, *self.comments]) if post.blame), None)

    @property
    def maintainer_actions(self) -> list[Event]:
        """The events in which a maintainer wrote, answered, triaged or, on another thread, named it."""
        return self.remembered("maintainer_actions", self._find_maintainer_actions)

    def _find_maintainer_actions(self) -> list[Event]:
        events = [event for event in self.events if event.kind not in _NO_REACTION]
        for mentions in self.project.mentions.get(self.number, {}).values():
            events += mentions
        return [event for event in events if self.people.is_by_maintainer(event)]

    @property
    def dormant_from(self) -> datetime:
        """When it counts as dormant, unless a person touches it before."""
        return self.remembered("dormant_from", lambda: self._find_last_touch() + DORMANT_AFTER)

    def _find_last_touch(self) -> datetime:
        if not self.is_read and self.updated_at:
            return self.updated_at  # Whoever it was may be a person.
        return max((event.at for event in self.touches), default=self.opened.at)

    @property
    def touches(self) -> list[Event]:
        """The events that keep it from being dormant."""
        return [event for event in self.events if event.kind not in _NO_TOUCH and not self.people.is_by_bot(event)]

    @property
    def is_handled(self) -> bool:
        """Whether it is closed, or a maintainer has reacted to it."""
        return self.closed or bool(self.maintainer_actions)

    @property
    def original(self) -> int:
        """The issue that a maintainer or its author last called it a duplicate of, or 0.

        Reopening it takes any claim back, and an author can take their own back in words.
        """
        original = 0
        is_authors_claim = False
        for event in self.events:
            if not event.original and not original:
                continue
            by_author = event.actor == self.opened.actor
            if event.original and (event.kind == "closed" or self.people.is_by_maintainer(event)):
                original = event.original
                is_authors_claim = False
            elif event.original and by_author and self._could_repeat(event.original):
                original = event.original
                is_authors_claim = True
            elif event.kind == "reopened" or (is_authors_claim and by_author and original in event.refs):
                original = 0
        return original

    def _could_repeat(self, number: int) -> bool:
        """Says whether the number is that of another issue: an earlier one, or one that has been read."""
        return number < self.number or (number > self.number and number in self.project.issues)


def reviewers_by(events: list[Event]) -> tuple[str, ...]:
    """Returns whose review is requested after these events. A review meets its writer's request, and any team's."""
    requested: list[str] = []
    for event in events:
        if event.kind == "review_requested":
            requested.append(event.state)
        elif event.kind == "review_unrequested":
            requested = [name for name in requested if name != event.state]
        elif event.kind == "review" and event.actor != events[0].actor:
            requested = [
                name for name in requested if name != event.actor and not ("/" in name and event.by_maintainer)
            ]
    return tuple(dict.fromkeys(requested))


@cache
def _adapter() -> TypeAdapter[Thread]:
    return TypeAdapter(Thread)
