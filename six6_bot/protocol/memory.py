"""The facts behind `MEMORY.md`, and how far meditation and daydream have come."""

from datetime import date
from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned, digest
from six6_bot.protocol.findings import Evidence, Origin

FactKind = Literal["note", "decision", "release", "pattern", "learned", "claim"]
"""A `claim` rests on the word of someone who is no maintainer. `learned` is a model's reading of a maintainer's."""


def fact_id(*describe_errors: object) -> str:
    return f"fact-{digest(*describe_errors, length=8)}"


class Fact(Versioned):
    id: str
    kind: FactKind
    text: str
    by: str = Field(description="Who said it.")
    at: Time
    origin: Origin = "rules"
    evidence: list[Evidence] = []
    slot: str = Field(default="", description="A newer fact in the same slot supersedes this one.")
    status: Literal["held", "archived", "superseded", "retired", "forgotten"] = "held"
    successor: str = ""
    ended: date | None = Field(default=None, description="When it was superseded, retired or forgotten.")
    said: str = Field(default="", description="A digest of a forgotten text, so that a copy of it is not taken up.")
    line: str = Field(default="", description="A digest of its line as written, which tells a hand edit.")


class Retry(Record):
    """A day that the model could not take. It waits apart, so that it holds up no later day."""

    signals: list[str] = []
    logs: list[str] = []
    tries: int = 0
    on: date


class Meditation(Versioned):
    checked: date | None = Field(default=None, description="The day on which nothing was left due.")
    through: date | None = Field(default=None, description="The last day whose signals are taken.")
    head: int = Field(default=0, description="The last signal that had arrived by then.")
    logs: dict[str, str] = Field(default={}, description="Each log that is taken: its size, and its notes' digest.")
    due: list[date] = Field(default=[], description="Finished days that still wait for the model.")
    retries: dict[date, Retry] = {}
    barren: int = Field(default=0, description="Days with evidence since a fact was last kept.")


class Dreaming(Versioned):
    dreamed_at: Time | None = None
    position: int = Field(default=0, description="The last signal that had arrived by then.")
    note: str = Field(default="", description="The latest hand-written log entry at that time.")
