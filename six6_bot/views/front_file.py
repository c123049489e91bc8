"""What the front of the brief shows, what it has shown, and what of that was settled."""

from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.protocol.findings import Evidence
from six6_bot.store.records import Document, Lines

Settlement = Literal["closed", "merged", "decided", "answered"]


class Showing(Versioned):
    """One stretch of time in which a line stood on the front with the same words."""

    id: str = Field(description="The id of its finding, decision or seed.")
    section: str
    words: str
    about: Evidence | None = Field(default=None, description="The thread, or else the first evidence.")
    since: Time
    until: Time | None = None


class Place(Record):
    """Where one line of the brief is in the rotation."""

    version: str = Field(description="A digest of what the line says. It is empty once the line has gone.")
    changed_at: Time = Field(description="When this version was first seen.")
    news_at: Time | None = Field(default=None, description="When it came up, changed or first came to the front.")
    on_since: Time | None = Field(default=None, description="When it came to the front. Absent while it is not there.")
    running_since: Time | None = Field(default=None, description="The same, with short absences not counted.")
    left_at: Time | None = None
    turns: int = Field(default=0, description="How many full turns on the front this version has had.")
    next_turn_at: Time | None = Field(default=None, description="From then on it may displace another line again.")
    rests: bool = Field(default=False, description="Until its next turn it does not even take a free place.")
    barred_until: Time | None = Field(default=None, description="Until then not even a change brings it back.")
    showing: Showing | None = Field(default=None, description="How it last stood on the front.")


class Settled(Record):
    """A line that stood on the front, and whose matter was then dealt with."""

    key: str = Field(description="Its key in `places`.")
    about: Evidence
    how: Settlement
    at: Time = Field(description="When the bot saw that.")


class Front(Versioned):
    """`data/front.json`: what the brief needs to know of earlier briefs."""

    places: dict[str, Place] = Field(default={}, description="By the subject of the line's thread, or else its id.")
    settled: list[Settled] = Field(default=[], description="Those of the last five weeks, oldest first.")


FRONT = Document("data/front.json", Front)
FRONT_HISTORY = Lines("data/front-history.jsonl", Showing)
