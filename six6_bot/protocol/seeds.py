"""Ideas, in the shape that six6 gave them."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Shared, Time, Word, optional
from six6_bot.protocol.findings import Evidence, Finding, Origin

IDEA = "idea"
"""The label of a planted seed's Issue."""

Fate = Literal["done", "declined", "closed"]


class Growth(Record):
    """What topic-lab has made of a seed."""

    since: Time
    key: str = Field(description="Gives its Issue's marker, whatever is edited later.")
    decays_at: Time = Field(description="When neglect next takes a point.")
    water: list[Evidence] = Field(default=[], description="Each independent piece of outside evidence.")
    course: list[tuple[Time, int]] = Field(default=[], description="Its maturity after each change.")
    by_hand: int = Field(default=0, description="Waterings that a maintainer asked for.")
    neglected: bool = Field(default=False, description="It has decayed since it was last watered.")
    held: str = Field(default="", description="Why it is ripe and not to be planted.")
    queued: bool = Field(default=False, description="Its Issue waits for the attention budget.")


class Planting(Record):
    repo: str
    number: int
    at: Time
    fate: Fate | None = None
    fate_at: Time | None = None
    up: int = 0
    down: int = 0
    ignored: bool = Field(default=False, description="Its long silence has been counted.")


class Seed(Shared):
    id: Annotated[str, Field(coerce_numbers_to_str=True)]
    topic: str
    description: str
    source: str
    maturity: int = Field(ge=0, le=100)
    created_at: Annotated[str, Field(coerce_numbers_to_str=True)]
    status: Annotated[Literal["active", "planted", "composted"], Word] = "active"
    planted_issue_url: str | None = optional()
    last_event: object = optional()
    origin: Annotated[Origin | None, Word] = optional()
    """Absent on a seed that a person or another program added."""
    first_step: str | None = optional()
    reason: str | None = optional()
    citations: list[Evidence] | None = optional()
    threads: list[str] | None = optional()
    growth: Growth | None = optional()
    planting: Planting | None = optional()

    @property
    def by_hand(self) -> bool:
        return self.origin in (None, "person")

    @property
    def evidence(self) -> list[Evidence]:
        """One piece for each thread or note."""
        found: dict[str, Evidence] = {}
        for item in [*(self.citations or []), *(self.growth.water if self.growth else [])]:
            found.setdefault(item.subject, item)
        return list(found.values())

    def as_finding(self, now: datetime) -> Finding:
        """The form in which it is compared with questions, refusals and other seeds."""
        return Finding(
            id=self.id,
            rule="seed",
            thread="topic-lab",
            repo=next((item.repo for item in self.evidence if item.number), ""),
            origin=self.origin or "person",
            summary=self.topic,
            importance=5,
            anchors=[f"{subject}:recurring" for subject in self.threads or []],
            evidence=self.evidence,
            since=self.growth.since if self.growth else now,
        )
