"""What is to come back on a day: reminders that were asked for, dates in notes and facts, and promises."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.protocol.findings import Evidence

_NOTICE = timedelta(days=1)
_SHOWN_FOR = {
    "asked": timedelta(days=7),
    "promise": timedelta(days=7),
    "note": timedelta(days=3),
    "fact": timedelta(days=3),
}


class Reminder(Record):
    """Something that comes back when it is due."""

    id: str
    kind: Literal["asked", "note", "fact", "promise"] = Field(
        description="It was asked for, is a date in a note or a fact, or is a promise that a model found."
    )
    text: str
    due: Time
    source: Evidence | None = Field(default=None, description="The command, note or comment that it comes from.")
    fact: str = Field(default="", description="The id of the line of MEMORY.md with which it ends.")
    noticed_at: Time | None = Field(default=None, description="The first run that found it due.")
    stopped: bool = Field(default=False, description="A writer ended it. It is kept so that it is not found again.")

    @property
    def shown_from(self) -> datetime:
        """When it enters the brief. A date that nobody set as a reminder comes early, to leave time to meet it."""
        return self.due if self.kind == "asked" else self.due - _NOTICE

    def is_over(self, now: datetime) -> bool:
        """Says whether it was stopped, or has had its days in the brief."""
        return self.stopped or (self.shown_until is not None and now >= self.shown_until)

    @property
    def shown_until(self) -> datetime | None:
        """When it leaves the brief. That counts from the first run that found it due, however late that was."""
        return self.noticed_at + _SHOWN_FOR[self.kind] if self.noticed_at else None


class Reminders(Versioned):
    """`data/reminders.json`."""

    reminders: list[Reminder] = []
    memory: str = Field(default="", description="A digest of MEMORY.md as it was last searched for dates.")
