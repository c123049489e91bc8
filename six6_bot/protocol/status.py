"""The status Issue, and which faults have been reported there."""

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned

STATUS = "six6-status"
"""The Issue's label."""


class Trouble(Record):
    """A health check that keeps failing."""

    since: Time
    grave: bool = Field(default=False, description="It failed a run.")
    told: bool = Field(default=False, description="It has been reported on the status Issue.")


class StatusIssue(Versioned):
    """`data/status.json`: where the status Issue is, and the faults that are being followed."""

    repo: str = ""
    number: int = 0
    url: str = ""
    briefed_at: Time | None = Field(default=None, description="When it was opened, or its last weekly comment.")
    has_briefed: bool = Field(default=False, description="A weekly comment has been queued.")
    subscribed: list[str] = Field(default=[], description="The people whom the bot has assigned or mentioned there.")
    troubles: dict[str, Trouble] = Field(default={}, description="By the name of the check.")
