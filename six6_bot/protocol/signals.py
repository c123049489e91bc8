"""The signal, which is evidence from outside, its kinds, and the cursors that say how far each source is read."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.protocol.sync import Sync

LOCAL = "local"
"""The name that the local tracker goes by, in place of `owner/name`."""

NOTE = "note"
"""The kind of signal for what a person has written in a daily log."""

OPENINGS = ("issue", "pull", "discussion")
"""The kinds of signal with which an issue, a pull request or a question begins."""

ACCESS = "access"
"""While GitHub refuses to show a repository, it has a cursor of this name, whose `since` is the first refusal."""
LOST = "lost"
"""The key in that cursor's `seen` which says that the refusals have lasted."""
GONE = "gone"
"""A deleted or transferred issue counts as closed, with this as the reason."""

Trust = Literal["writer", "member", "outsider", "agent", "bot"]
"""A writer's access was confirmed by the permission endpoint. A member only looks like a maintainer.
An agent is heard, and is neither obeyed nor counted as a person."""

THOUGHT = "thought"
"""A key of `Signal.facts`. For a command under one of the bot's commits, it holds the id of that commit's thought."""

MASKED = "masked"
"""A key of `Signal.facts`. It is true if a secret was taken out of a command's words."""

EDITED = "edited"
"""The kind of signal that says that a thread's title or text has changed."""
CHANGED = "changed"
"""The kind for any other change to a thread that is no event, such as the deletion of a comment."""
HISTORY = "history"
"""The kind that says that threads of the past have been read. Its state is "whole" once all of them have."""
TALK = "talk"
"""The kind for a writer's words to the bot that are no typed command. It is also the type of their task."""
IN_THE_BODY = "body"
"""Stands in place of a comment's id in the id of a command, or of talk, with which an Issue was opened."""
_NOT_EVENTS = ("command", TALK, "reactions", EDITED, CHANGED)


def commit_subject(repo: str, sha: str) -> str:
    """Returns the subject of a comment on a commit."""
    return f"{repo}:commit:{sha}"


def thread_subject(repo: str, number: int) -> str:
    """Returns the subject of an issue or pull request, such as "owner/name#12"."""
    return f"{repo}#{number}"


class Signal(Versioned):
    """One thing that happened outside."""

    id: str
    seq: int = Field(default=0, description="Arrival order.")
    kind: str = Field(description="Such as issue, comment, run or commit. The list is open: a sense may add its own.")
    at: Time
    repo: str
    subject: str = Field(description="What it is about: a thread, a workflow, a milestone and so on.")
    number: int = Field(default=0, description="The issue, pull request, run, milestone or alert.")
    actor: str = ""
    trust: Trust = "outsider"
    url: str = ""
    title: str = ""
    excerpt: str = ""
    state: str = Field(default="", description="A close reason, conclusion, label, command verb, or open or closed.")
    due: Time | None = None
    refs: list[int] = Field(default=[], description="Threads of the same repository that the text refers to.")
    facts: dict[str, str | int | bool] = {}
    background: bool = Field(default=False, description="It happened before the bot started to watch.")

    @property
    def is_about_thread(self) -> bool:
        """Whether the subject is an issue or pull request. A command from the command line has the number 0."""
        return self.number > 0 and self.subject == thread_subject(self.repo, self.number)

    @property
    def points_to_event(self) -> bool:
        """Whether it only says that an event is new. The event has the same id, and any text."""
        return self.kind not in _NOT_EVENTS and self.is_about_thread

    @property
    def by_maintainer(self) -> bool:
        """Whether its actor is a maintainer, or looks like one."""
        return self.trust in ("writer", "member")

    @property
    def is_addressed_to_bot(self) -> bool:
        """Whether it is a comment that mentions `/six6`, whoever wrote it."""
        return self.kind == "comment" and "/six6" in self.excerpt.lower()


def label_by_number(signal: Signal) -> str:
    """Returns the kind and the number, such as "run 12"."""
    return f"{signal.kind} {signal.number}"


@dataclass(frozen=True, kw_only=True)
class SignalKind:
    """How a sense wants its signals treated. By default they are stored and can be recalled, and no model sees them."""

    name: str
    """The value of `Signal.kind`. It is stored, so it must never change."""
    noun: str
    """What the log calls one, as in "Read 2 pull requests". The plural adds an s."""
    label: Callable[[Signal], str] = attrgetter("title")
    """Returns how a person refers to one. A signal about an issue or pull request is always "#12" instead."""
    seen_by: tuple[str, ...] = ()
    """Those of `THINKING_THREADS` whose models are shown it."""
    is_routine: bool = False
    """Many arrive and few matter, so they are the first to be left out of a full prompt."""
    due_has_time: bool = False
    """Its `due` is a time of day, and not just a date."""
    lasting_state: str | None = None
    """While a subject is in this state, its signals stay in the working set, however old they are."""
    read_by_daydream: bool = False
    read_by_meditation: bool = False


class Cursor(Record):
    """How far one source has been read."""

    since: Time | None = None
    seen: dict[str, str] = Field(default={}, description="What was last seen of each thing that may be listed again.")
    backfilling: bool = Field(default=True, description="The first reading has not reached the present yet.")
    newest: int = Field(default=0, description="In a listing by id, all up to this id is read.")
    resume: str = Field(default="", description="The page at which such a listing goes on.")


class Cursors(Versioned):
    """`data/cursors.json`: how far each source has been read, and which repository the state belongs to."""

    head: int = Field(default=0, description="The last `seq` given out.")
    home: str = Field(default="", description="The repository that holds this state.")
    home_id: int = Field(default=0, description="Tells a renamed repository from a copy of it.")
    started: dict[str, Time] = Field(default={}, description="When each repository was first read.")
    sources: dict[str, Cursor] = {}
    threads: dict[str, Sync] = Field(default={}, description="How far each repository's threads have been read.")
    horizon: Time | None = Field(default=None, description="A run no longer reads the signals from before this.")
    talk_after: Time | None = Field(default=None, description="Comments up to this were read before it heard talk.")
    holds_private: bool = Field(default=False, description="Some evidence must never be public.")


class Positions(Versioned):
    """The last `seq` that each reader has dealt with."""

    readers: dict[str, int] = {}
