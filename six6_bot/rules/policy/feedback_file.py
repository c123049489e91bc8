"""What maintainers made of the bot's questions and ideas."""

from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.store.records import Document

Outcome = Literal["accepted", "refused", "liked", "disliked", "ignored"]


class Weight(Record):
    """How welcome one kind of Issue has been. Above 0 is welcome."""

    points: float = Field(default=0, allow_inf_nan=False, description="From -4 to 4. Set it to 0 to start afresh.")
    at: Time | None = Field(default=None, description="From then on it drifts back to 0. With no time it stays.")


class Verdict(Record):
    """How the maintainers received one question or idea."""

    at: Time
    kind: str = Field(description="The kind of Issue that it was.")
    thread: str
    outcome: Outcome
    about: str = Field(description="What the question or idea was, in words.")


class Feedback(Versioned):
    """`data/feedback.json`: a weight for each kind of Issue, and the latest verdicts."""

    weights: dict[str, Weight] = {}
    verdicts: list[Verdict] = Field(default=[], description="The latest, oldest first.")


FEEDBACK = Document("data/feedback.json", Feedback)
