"""What is to come back on a day: reminders, dates in notes and facts, promises, and routines."""

from datetime import date, datetime, timedelta, tzinfo
from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned, digest
from six6_bot.protocol.findings import Evidence
from six6_bot.text.times.schedules import Schedule

PAGES = "routines/"
_NOTICE = timedelta(days=1)
_SHOWN_FOR = {
    "asked": timedelta(days=7),
    "promise": timedelta(days=7),
    "routine": timedelta(days=3),
    "note": timedelta(days=3),
    "fact": timedelta(days=3),
}
_LONGEST_RESEARCH = timedelta(days=7)
_USUAL_TOKENS = {"reminder": 0, "task": 5000, "research": 10_000}


def digits_of_id(command_id: str) -> str:
    """Returns how the id of the reminder or the routine that a command sets ends. `stop` needs no more."""
    return digest(command_id, length=8)


def id_of_date(source_id: str, day: date) -> str:
    """Returns the id of the reminder for a day that a text names. A note and the fact made of it give the same."""
    return f"reminder-{digest(f'{source_id} {day}', length=8)}"


class Reminder(Record):
    """Something that comes back when it is due."""

    id: str
    kind: Literal["asked", "note", "fact", "promise", "routine"] = Field(
        description="It was asked for, is a date in a note or a fact, is a promise that a model found, or is a "
        "routine's line in the brief."
    )
    text: str
    due: Time
    source: Evidence | None = Field(default=None, description="The command, note or comment that it comes from.")
    fact: str = Field(default="", description="The id of the line of MEMORY.md with which it ends.")
    noticed_at: Time | None = Field(default=None, description="The first run that found it due.")
    stopped: bool = Field(default=False, description="A writer ended it. It is kept so that it is not found again.")
    is_posted: bool = Field(default=False, description="A routine has said it on its thread, so a day is enough.")

    @property
    def shown_from(self) -> datetime:
        """When it enters the brief. A date that nobody set as a reminder comes early, to leave time to meet it."""
        return self.due if self.kind in ("asked", "routine") else self.due - _NOTICE

    def is_over(self, now: datetime) -> bool:
        """Says whether it was stopped, or has had its days in the brief."""
        return self.stopped or (self.shown_until is not None and now >= self.shown_until)

    @property
    def shown_until(self) -> datetime | None:
        """When it leaves the brief. That counts from the first run that found it due, however late that was."""
        length = timedelta(days=1) if self.is_posted else _SHOWN_FOR[self.kind]
        return self.noticed_at + length if self.noticed_at else None


class Routine(Record):
    """A writer's standing order. It has a `schedule`, or else it waits for something in `awaited_repo`."""

    id: str
    kind: Literal["reminder", "task", "research"] = Field(default="reminder", description="A reminder needs no model.")
    text: str = ""
    source: Evidence | None = Field(default=None, description="The command that set it.")
    set_at: Time
    thread: int = Field(default=0, description="The home issue that it reports on. With 0 it reports in the brief.")
    schedule: Schedule | None = None
    awaited_repo: str = ""
    awaited_number: int = Field(default=0, description="The thread whose closing it waits for. With 0, any release.")
    since: Time = Field(description="Its times and releases up to then have been dealt with.")
    ran_at: Time | None = None
    tokens: int = Field(default=0, description="What a task's last run cost.")
    sources: list[Evidence] = Field(default=[], description="What its page cites.")
    last_write: str = Field(default="", description="The id of its last comment in the outbox.")
    failures: int = Field(default=0, description="In a row.")
    retry_at: Time | None = None

    @property
    def page(self) -> str:
        """The file with a task's last report, or with the notes of research. It outlasts the routine."""
        return f"{PAGES}{self.id}.md"

    @property
    def trigger(self) -> str:
        """What sets it off, in words that can follow "It runs"."""
        if self.schedule:
            return "each night of a week" if self.kind == "research" else self.schedule.words
        if self.awaited_number:
            return f"when {self.awaited_repo}#{self.awaited_number} closes"
        return f"when {self.awaited_repo} releases"

    @property
    def ends_at(self) -> datetime | None:
        return self.set_at + _LONGEST_RESEARCH if self.kind == "research" else None

    @property
    def likely_tokens(self) -> int:
        return self.tokens or _USUAL_TOKENS[self.kind]

    def due(self, zone: tzinfo) -> datetime | None:
        """Returns its next time, which is past if it was missed. It is not stored, so it follows a change of zone."""
        return self.schedule.next_after(self.since, zone) if self.schedule else None


class Reminders(Versioned):
    """`data/reminders.json`."""

    reminders: list[Reminder] = []
    routines: list[Routine] = []
    memory: str = Field(default="", description="A digest of MEMORY.md as it was last searched for dates.")
    logs: dict[str, str] = Field(default={}, description="The same for people's lines in each recent daily log.")
