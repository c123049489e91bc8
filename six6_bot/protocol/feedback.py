"""What maintainers made of the bot's questions and ideas."""

from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned

Outcome = Literal["accepted", "refused", "liked", "disliked", "ignored"]


class Weight(Record):
    points: float = Field(default=0, allow_inf_nan=False, description="From -4 to 4. Set it to 0 to start afresh.")
    at: Time | None = Field(default=None, description="From then on it drifts back to 0. With no time it stays.")


class Verdict(Record):
    at: Time
    kind: str
    thread: str
    outcome: Outcome
    about: str


class Feedback(Versioned):
    weights: dict[str, Weight] = {}
    verdicts: list[Verdict] = Field(default=[], description="The latest, oldest first.")
