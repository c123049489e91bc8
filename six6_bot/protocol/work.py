"""What a persona has done with its tools."""

from typing import Any

from pydantic import Field

from six6_bot.protocol.base import Record
from six6_bot.protocol.findings import Evidence

OWN_FILES = "state"
"""The subject of a source that is one of the bot's own files, and so no evidence for a thought."""


class Step(Record):
    """One call of a tool, and its result."""

    tool: str
    arguments: dict[str, Any] = {}
    result: str
    sources: list[Evidence] = Field(default=[], description="What was read. Empty if the call failed.")


class Progress(Record):
    """The work done on a task so far. It is kept when a run meets its deadline, so that the next goes on from here."""

    turns: int = 0
    tokens: int = 0
    steps: list[Step] = []

    @property
    def sources(self) -> list[Evidence]:
        """Everything that the steps read, each once."""
        by_id = {source.id: source for step in self.steps for source in step.sources}
        return list(by_id.values())
