"""How far the threads of one repository have been read, and which of them wait to be."""

from datetime import date
from enum import IntEnum
from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time

ThreadKind = Literal["issue", "pull", "discussion"]
NOUNS: dict[ThreadKind, str] = {"issue": "issue", "pull": "pull request", "discussion": "discussion"}


class Priority(IntEnum):
    """Why a thread is to be read. The lowest goes first."""

    NEEDED = 0
    """An answer or a question rests on it."""
    CHANGED = 1
    RECENT = 2
    """It changed within `senses.background` before the first run."""
    OPEN = 3
    OLD = 4


class Queued(Record):
    """A thread that waits to be read."""

    number: int
    kind: ThreadKind
    priority: Priority
    failures: int = Field(default=0, description="In how many runs it could not be read.")


class Listing(Record):
    """A walk through the threads of one kind, the latest change first, that is not finished."""

    kind: ThreadKind
    priority: Priority
    until: Time | None = Field(default=None, description="Where it ends. Without one it goes to the first thread.")
    after: str = Field(default="", description="GitHub's cursor for the next page.")
    size: int = Field(default=100, description="How many a page asks for. A time-out lowers it.")


class Mark(Record):
    """How a thread stood when it was read, in enough detail to notice a change without reading it again."""

    kind: ThreadKind
    updated_at: Time | None = None
    details: str = Field(default="", description="A digest of what can change while `updated_at` does not.")
    has_conflicts: bool | None = None
    is_unsettled: bool = Field(default=False, description="It is an open pull request or an open question.")
    unseen: list[str] = Field(default=[], description="The fields that GitHub would not give.")


class Sync(Record):
    """One repository's progress in `data/cursors.json`. The reader of threads goes on from it in the next run."""

    news_from: Time = Field(description="What happened before this is history, and does not enter the journal.")
    since: dict[ThreadKind, Time] = Field(default={}, description="Every change before this is queued or read.")
    listings: list[Listing] = []
    queue: list[Queued] = []
    marks: dict[int, Mark] = Field(default={}, description="For the unsettled threads and the latest to change.")
    skipped: dict[int, ThreadKind] = Field(default={}, description="The threads that failed in several runs.")
    refused: list[ThreadKind] = Field(default=[], description="The kinds that the token may not list.")
    front_read_on: date | None = Field(
        default=None,
        description="When the threads on the brief's front were last read. That is done daily, since GitHub does not "
        "report every change.",
    )
    has_history: bool = Field(default=False, description="All of the past has been read.")
