"""The inbox, its dead letter and the seeds, in the shapes that six6 gave them."""

from typing import Any, Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, optional


class Task(Record):
    type: str = Field(min_length=1)
    ts: int | float | None = optional()
    msg: str | None = optional()
    reason: str | None = optional()
    source: str | None = optional()
    repo: str | None = optional()
    issue_number: int | None = optional()
    finding: str | None = optional()
    attempts: int | None = optional()
    retry_at: Time | None = optional()


class DeadLetter(Record):
    failed_at: str | int | float
    reason: str
    item: Any


class Seed(Record):
    id: str
    topic: str
    description: str
    source: str
    maturity: int = Field(ge=0, le=100)
    created_at: str
    status: Literal["active", "planted", "composted"] = "active"
