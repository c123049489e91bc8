"""What a persona has done with its tools."""

from typing import Any

from pydantic import Field

from six6_bot.protocol.base import Record
from six6_bot.protocol.findings import Evidence


class Step(Record):
    tool: str
    arguments: dict[str, Any] = {}
    result: str
    sources: list[Evidence] = Field(default=[], description="What was read. Empty if the call failed.")


class Progress(Record):
    """Kept with a task that meets the deadline, so that the next run goes on from here."""

    turns: int = 0
    tokens: int = 0
    steps: list[Step] = []

    @property
    def sources(self) -> list[Evidence]:
        return list({source.id: source for step in self.steps for source in step.sources}.values())
