"""`data/health.json`, with the fields that the earlier program six6 requires."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from six6_bot.protocol.base import Record, Time, time_of

Status = Literal["ok", "warn", "error"]

NO_REPOSITORY = "no repository"
"""The name of the check which says that the bot has only notes and git to read."""
NO_TOKEN = "no token"
"""The name of the check which says that there is a repository on GitHub, and no token to read it with."""


class Check(Record):
    """The result of one health check, and what to do if it failed."""

    name: str = ""
    status: Status = "ok"
    message: str = ""
    remedy: str = ""
    unseen: bool = Field(default=False, description="Nothing is wrong, but a source was left out.")


def failing(checks: list[Check]) -> list[Check]:
    """Returns the checks that have failed, errors first."""
    failed = [check for check in checks if check.status != "ok"]
    return sorted(failed, key=lambda check: check.status != "error")


class Health(Record):
    """`data/health.json`: the checks, and each job's schedule and last work."""

    updated_at: str | int | float = ""
    status: Status = "ok"
    base_dir: str = "."
    modules: dict[str, Any] | list[Any] = {}
    checks: list[Any] | dict[str, Any] = []
    models: list[str] = Field(default=[], description="The models in use. Empty means rules alone.")
    unread_since: Time | None = Field(default=None, description="Set while runs cannot read the project on GitHub.")

    @property
    def last_change(self) -> datetime | None:
        """When a run last changed the state. `updated_at` does not tell, since `doctor` renews that too."""
        records = self.modules.values() if isinstance(self.modules, dict) else []
        times = [time_of(record.get("last_work")) for record in records if isinstance(record, dict)]
        return max((moment for moment in times if moment), default=None)

    def own_checks(self) -> list[Check]:
        """Returns the checks that this bot wrote. Those from six6 stay in the file until the monitor next writes it."""
        return [Check.model_validate(check) for check in self.checks if _is_ours(check)]


def _is_ours(check: object) -> bool:
    """Returns whether this bot wrote a check. Only its checks have the key `unseen`."""
    if isinstance(check, dict):
        return "unseen" in check
    return isinstance(check, Check)
