"""What the front of the brief shows, what it has shown, and what of that was settled."""

from datetime import date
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
    """What is known of one line of the brief."""

    version: str = Field(description="A digest of what the line says. It is empty once the line has gone.")
    version_when_gone: str = Field(default="", description="What it said last, if it has gone.")
    changed_at: Time = Field(description="When this version was first seen.")
    news_at: Time | None = Field(default=None, description="When it came up, changed or first came to the front.")
    days: list[date] = Field(default=[], description="The days of the last four weeks on which it stood on the front.")
    showing: Showing | None = Field(default=None, description="How it last stood on the front.")

    @property
    def is_on_the_front(self) -> bool:
        return self.showing is not None and self.showing.until is None

    @property
    def has_been_seen(self) -> bool:
        """Whether it has stood on the front since it last changed."""
        return self.showing is not None and (self.showing.until is None or self.showing.until >= self.changed_at)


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
