"""The status Issue, and which troubles have been told there."""

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned

STATUS = "six6-status"
"""The Issue's label."""


class Trouble(Record):
    since: Time
    grave: bool = Field(default=False, description="It failed a run.")
    told: bool = False


class StatusIssue(Versioned):
    repo: str = ""
    number: int = 0
    url: str = ""
    briefed_at: Time | None = Field(default=None, description="When the weekly comment was last due.")
    troubles: dict[str, Trouble] = {}
