"""What is to come back on a day: reminders that were asked for, dates in notes and facts, and promises."""

from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.protocol.findings import Evidence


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
    announced: bool = Field(default=False, description="Its time has come, and its comment is in the outbox.")


class Reminders(Versioned):
    """`data/reminders.json`."""

    reminders: list[Reminder] = []
    memory: str = Field(default="", description="A digest of MEMORY.md as it was last searched for dates.")
