"""A model's verdicts on who owes what, each from a thread's last posts and good until those change.

The files call such a verdict a reading. It is unrelated to `Reading`, which is a run's pass over the sources.
"""

from typing import Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned, digest
from six6_bot.store.records import Document
from six6_bot.threads.event import Event
from six6_bot.threads.thread import Thread

_STEPS_OF_AN_EXCHANGE = ("pushed", "ready", "review_requested", "closed", "reopened")


class ExchangeReading(Record):
    """Who owes what on one thread."""

    of: str = Field(description="A digest of the exchange that the model read.")
    owes: Literal["maintainers", "author", "nobody"] | None = Field(default=None, description="None if it did not say.")
    sentence: str = ""
    standing_answer: str = Field(default="", description="The id of a line of MEMORY.md that answers the thread.")


class ExchangeReadings(Versioned):
    """`data/readings.json`."""

    threads: dict[str, ExchangeReading] = Field(default={}, description="By the thread's subject.")
    read_at: Time | None = Field(default=None, description="When the last batch was read.")
    is_behind: bool = Field(default=False, description="Threads wait for the next batch.")

    def of(self, thread: Thread) -> ExchangeReading | None:
        """Returns the reading of the thread as it is now."""
        reading = self.threads.get(thread.subject)
        return reading if reading and reading.of == exchange_digest(thread) else None


READINGS = Document("data/readings.json", ExchangeReadings)


def moves_on(thread: Thread) -> list[Event]:
    """Returns the opening, and then what people wrote and what they did that can hand a thread over."""
    moves = [event for event in thread.events[1:] if event.has_text or event.kind in _STEPS_OF_AN_EXCHANGE]
    by_people = [move for move in moves if not thread.people.is_by_bot(move) and not move.is_addressed_to_bot]
    return [thread.opened, *by_people]


def exchange_digest(thread: Thread) -> str:
    """Returns a value that changes with each move, and when a post or the title is edited or deleted."""

    def work_out() -> str:
        return digest(thread.title, *((move.key, move.state, move.fingerprint) for move in moves_on(thread)), length=8)

    return thread.remembered("exchange", work_out)
