"""The facts behind `MEMORY.md`, and how far meditation has come."""

from datetime import date
from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned, digest
from six6_bot.protocol.findings import Evidence, Origin

FactKind = Literal[
    "note", "decision", "release", "pattern", "stated", "answer", "learned", "claim", "conclusion", "contradiction"
]
"""A `claim` rests on the word of someone who is no maintainer. `learned` is a model's reading of a maintainer's, and
`stated` and `answer` quote one."""
OPINIONS: tuple[FactKind, ...] = ("conclusion", "contradiction")
"""The kinds that nobody has said. They are the bot's own words, and so never evidence."""
AFTER_TITLE = '": '
"""In a `stated` fact or an `answer`, what parts the thread's title, which anybody may have written, from the quote."""


def fact_id(*parts: object) -> str:
    """Returns the id of the fact that these values identify."""
    return f"fact-{digest(*parts, length=8)}"


class Fact(Versioned):
    """One line of `MEMORY.md` with its evidence, or a line that was there once."""

    id: str
    kind: FactKind
    text: str
    by: str = Field(description="Who said it.")
    at: Time
    origin: Origin = "rules"
    evidence: list[Evidence] = []
    reason: str = Field(default="", description="How its evidence shows it, if the bot worked it out.")
    rests_on: list[str] = Field(default=[], description="The ids of the lines that a contradiction is about.")
    slot: str = Field(default="", description="A newer fact in the same slot supersedes this one.")
    status: Literal["held", "archived", "superseded", "retired", "forgotten"] = "held"
    successor: str = Field(default="", description="The id of the fact that superseded it.")
    ended: date | None = Field(default=None, description="When it was superseded, retired or forgotten.")
    said: str = Field(default="", description="A digest of a forgotten text, so that a copy of it is not taken up.")
    line: str = Field(default="", description="A digest of its line as written, by which a hand edit is noticed.")


class Activity(Record):
    """Something that a maintainer is in the middle of, as `NOW.md` shows it."""

    summary: str
    evidence: list[Evidence] = Field(min_length=1, description="The latest note or post that says so.")
    origin: Origin
    until: Time | None = Field(default=None, description="The end of the last day that its words name.")


class WaitingDay(Record):
    """A finished day that the rules have taken, and that the model has yet to read."""

    signals: list[str] = Field(default=[], description="The ids of the signals to read.")
    logs: list[str] = Field(default=[], description="The names of the day's log files.")
    tries: int = 0
    on: date = Field(description="The day of the next try.")


class Meditation(Versioned):
    """`data/meditation.json`: which days, signals and logs meditation has dealt with."""

    checked: date | None = Field(default=None, description="The day on which nothing was left due.")
    through: date | None = Field(default=None, description="The last day whose signals are taken.")
    head: int = Field(default=0, description="The last signal that had arrived by then.")
    logs: dict[str, str] = Field(default={}, description="Each log that is taken: its size, and its notes' digest.")
    waiting: dict[date, WaitingDay] = {}
    in_progress: list[Activity] = []
    barren: int = Field(default=0, description="Days with evidence since a fact was last kept.")
