"""The inbox and its dead letter, in the shapes that six6 gave them."""

from typing import Annotated, Any

from pydantic import Field

from six6_bot.protocol.base import Epoch, Record, Shared, Time, Word, optional
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.work import Progress

CONSUMERS = {
    "escalation": "autoloop",
    "topic-lab-event": "autoloop",
    "x-todo": "autoloop",
    "ask": "autoloop",
    "remember": "memory",
    "forget": "memory",
    "idea": "daydream",
    "observation": "senses",
    "topic-lab-water": "topic-lab",
    "topic-lab-decline": "topic-lab",
}
"""Each type of task has one consumer. Autoloop sets any other type aside."""


class Task(Shared):
    type: Annotated[str, Word] = Field(min_length=1)
    ts: Epoch | None = optional()
    msg: str | None = optional()
    reason: str | None = optional()
    source: str | None = optional()
    repo: str | None = optional()
    issue_number: int | None = optional()
    seed_id: Annotated[str, Field(coerce_numbers_to_str=True)] | None = optional()
    event: str | None = optional()
    topic: str | None = optional()
    status: str | None = optional()
    agent: str | None = optional()
    """The other program that it is credited to, which is trusted less than a maintainer."""
    url: str | None = optional()
    finding: str | None = optional()
    cause: Evidence | None = optional()
    """The comment or the close that it came from. A comment gets a reply."""
    progress: Progress | None = optional()
    resumes: int | None = optional()
    attempts: int | None = optional()
    retry_at: Time | None = optional()


class DeadLetter(Record):
    failed_at: str | int | float
    reason: str
    item: Any
