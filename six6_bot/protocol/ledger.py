"""What the models have cost, and how they have behaved."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Shared, Time, Versioned, optional, time_of


class Usage(Shared):
    """One request to a model."""

    ts: int | float | str
    model: str
    input_tokens: int = Field(ge=0)
    output_tokens: int = Field(ge=0)
    persona: str | None = optional()
    run: str | None = optional()
    error: str | None = optional()
    subagent: bool | None = optional()
    estimated: bool | None = optional()

    @property
    def at(self) -> datetime:
        return time_of(self.ts) or datetime.fromtimestamp(0, UTC)

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class Reservation(Record):
    """Spending that a run announced. It counts as spent until the run replaces it with its usage."""

    at: Time
    calls: int
    tokens: int


class Breaker(Record):
    failures: int = 0
    open_until: Time | None = None
    message: str = ""
    remedy: str = ""


class Dialect(Record):
    """The form of request that an endpoint accepts."""

    response_format: Literal["json_schema", "json_object", "none"] = "json_schema"
    limit_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    tools: Literal["with_format", "alone", "as_text"] = "with_format"


class ModelState(Versioned):
    reservations: dict[str, Reservation] = {}
    breakers: dict[str, Breaker] = {}
    dialects: dict[str, Dialect] = {}
