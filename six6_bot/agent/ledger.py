"""What the models have cost, and how they have behaved."""

from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Shared, Time, Versioned, optional, time_of
from six6_bot.store.records import Document, Lines

Share = Literal["talk", "routines", "thinking"]


class Usage(Shared):
    """One request to a model, and the tokens that it cost."""

    ts: int | float | str = Field(description="When it was made, in epoch seconds or as an ISO time.")
    model: str
    input_tokens: int = Field(ge=0)
    output_tokens: int = Field(ge=0)
    persona: str | None = optional()
    share: Share | None = optional("The part of the budget that paid for it. By default, that for thinking.")
    run: str | None = optional()
    error: str | None = optional()
    subagent: bool | None = optional()
    estimated: bool | None = optional("The provider gave no token counts, so these are estimates.")

    @property
    def at(self) -> datetime:
        """When the request was made. An unreadable time counts as the start of 1970."""
        return time_of(self.ts) or datetime.fromtimestamp(0, UTC)

    @property
    def paid_from(self) -> Share:
        return self.share or "thinking"

    @property
    def tokens(self) -> int:
        """Input and output tokens together."""
        return self.input_tokens + self.output_tokens


class Reservation(Record):
    """Spending that a run announced. It counts as spent until the run replaces it with its usage."""

    at: Time
    calls: int
    tokens: int


class Breaker(Record):
    """An endpoint's recent failures. Enough of them stop the calls to it for a while."""

    failures: int = 0
    open_until: Time | None = Field(default=None, description="No call is made before then.")
    passing_since: Time | None = optional("When the failures began, as long as they may still pass by themselves.")
    message: str = ""
    remedy: str = ""


class Dialect(Record):
    """The form of request that an endpoint accepts, and how its model answers."""

    response_format: Literal["json_schema", "json_object", "none"] = "json_schema"
    ignores_schema: bool = Field(default=False, description="It takes `json_schema`, and does not keep to it.")
    limit_field: Literal["max_tokens", "max_completion_tokens"] = Field(
        default="max_tokens", description="The request field that limits the output."
    )
    tools: Literal["with_format", "alone", "as_text"] = Field(
        default="with_format",
        description="Whether tools can be sent with a response format, only without one, or only in the prompt.",
    )
    extra_body: dict[str, Any] = Field(default={}, description="Further fields. Null marks one that was refused.")
    thinking_tokens: int = Field(default=0, ge=0, description="Added to the output limit, for a model that thinks.")
    gave_form: bool = Field(default=False, description="It has answered in the form that was asked for.")
    runs_with_words: int = Field(default=0, description="Until then, the runs in which it had nothing, in words.")
    basis: str = Field(default="", description="A digest of the preset from which this was learned.")


class ModelState(Versioned):
    """`data/models.json`: reserved spending, and what is known about each endpoint."""

    reservations: dict[str, Reservation] = {}
    breakers: dict[str, Breaker] = {}
    dialects: dict[str, Dialect] = {}


MODEL_STATE = Document("data/models.json", ModelState)
USAGE = Lines("memory/usage.jsonl", Usage)
