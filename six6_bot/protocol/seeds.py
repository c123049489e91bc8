"""Ideas, called seeds, in the format of the earlier program six6. `modules/topic_lab` explains the garden's words."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Shared, Time, Word, optional
from six6_bot.protocol.decisions import Option
from six6_bot.protocol.findings import Evidence, Finding, Origin

IDEA = "idea"
"""The label of a planted seed's Issue."""

Fate = Literal["done", "declined", "closed"]


class Idea(Record):
    """A model's idea, before it is sown."""

    topic: str
    description: str
    symptoms: list[str] = []
    first_step: str = ""
    citations: list[Evidence] = []


class Development(Record):
    """How a model has worked an idea out. It becomes the Issue."""

    problem: str = ""
    evidence: str = Field(default="", description="What the reports and notes show, and what they do not.")
    smallest_version: str = ""
    against: str = ""


class Growth(Record):
    """How a seed has matured in topic-lab."""

    since: Time
    key: str = Field(description="Gives its Issue's marker, whatever is edited later.")
    decays_at: Time = Field(description="When neglect next takes a point.")
    water: list[Evidence] = Field(default=[], description="Each independent piece of outside evidence.")
    course: list[tuple[Time, int]] = Field(default=[], description="Its maturity after each change.")
    by_hand: int = Field(default=0, description="Waterings that a maintainer asked for.")
    neglected: bool = Field(default=False, description="It has decayed since it was last watered.")
    held: str = Field(default="", description="Why it is ripe and not to be planted.")
    lacks_support: bool = Field(default=False, description="It is held only until more people are behind it.")
    queued: bool = Field(default=False, description="Its Issue waits for the attention budget.")
    fixed_at: Time | None = optional("When its reports were fixed, if that is why it was composted.")
    development: Development | None = optional("Absent until a model has answered, and empty if it had nothing.")
    is_drafted: bool = Field(default=False, description="A change to the documentation has been tried for it.")
    change: Option | None = Field(default=None, description="The pull request that its Issue offers.")


class Planting(Record):
    """The Issue that a ripe seed became, and how it was received."""

    repo: str
    number: int
    at: Time
    fate: Fate | None = Field(default=None, description="How its Issue was closed.")
    fate_at: Time | None = None
    up: int = Field(default=0, description="Thumbs up on its Issue.")
    down: int = Field(default=0, description="Thumbs down on its Issue.")
    ignored: bool = Field(default=False, description="Its long silence has been counted.")
    approvals: list[str] = Field(default=[], description="The answers to its offer that have been dealt with.")
    pull: int = Field(default=0, description="The draft pull request that a yes has opened.")
    pull_fate: Literal["merged", "closed"] | None = None


class Seed(Shared):
    """An idea. It matures as evidence waters it, and is then planted as an Issue or composted."""

    id: Annotated[str, Field(coerce_numbers_to_str=True)]
    topic: str
    description: str
    source: str
    maturity: int = Field(ge=0, le=100)
    created_at: Annotated[str, Field(coerce_numbers_to_str=True)]  # Kept as written. six6 often gives no zone.
    status: Annotated[Literal["active", "planted", "composted"], Word] = "active"
    planted_issue_url: str | None = optional()
    last_event: object = optional()  # Such as "seed-watered". It is written for other programs, and never read.
    origin: Annotated[Origin | None, Word] = optional("Absent on a seed that a person or another program added.")
    first_step: str | None = optional()
    symptoms: list[str] | None = optional("The troubles that it would cure, as people report them.")
    reason: str | None = optional()
    citations: list[Evidence] | None = optional("The evidence that it began with.")
    threads: list[str] | None = optional("The subjects of the reports that it grew from.")
    growth: Growth | None = optional()
    planting: Planting | None = optional()

    @property
    def by_hand(self) -> bool:
        """Whether a person or another program added it, and not the bot."""
        return self.origin in (None, "person")

    @property
    def is_backed_by_hand(self) -> bool:
        """Whether a person added or watered it, which is always support enough."""
        return self.by_hand or bool(self.growth and self.growth.by_hand)

    @property
    def evidence(self) -> list[Evidence]:
        """Its citations and then its water, with only the first piece about each subject."""
        pieces = list(self.citations or [])
        if self.growth:
            pieces += self.growth.water
        by_subject: dict[str, Evidence] = {}
        for piece in pieces:
            by_subject.setdefault(piece.subject, piece)
        return list(by_subject.values())

    def as_finding(self, now: datetime) -> Finding:
        """Returns the seed as a finding, so that it can be compared with questions, refusals and other seeds."""
        return Finding(
            id=self.id,
            rule="seed",
            thread="topic-lab",
            repo=next((piece.repo for piece in self.evidence if piece.number), ""),
            origin=self.origin or "person",
            summary=self.topic,
            importance=5,
            anchors=[f"{subject}:recurring" for subject in self.threads or []],
            evidence=self.evidence,
            since=self.growth.since if self.growth else now,
        )
