"""`data/health.json`, with the fields that six6 requires."""

from typing import Any, Literal

from pydantic import Field

from six6_bot.protocol.base import Record

Status = Literal["ok", "warn", "error"]


class Check(Record):
    name: str = ""
    status: Status = "ok"
    message: str = ""
    remedy: str = ""
    unseen: bool = Field(default=False, description="Nothing is wrong, but a source was left out.")


class Health(Record):
    updated_at: str | int | float = ""
    status: Status = "ok"
    base_dir: str = "."
    modules: dict[str, Any] | list[Any] = {}
    checks: list[Any] | dict[str, Any] = []
    models: list[str] = Field(default=[], description="The models in use. Empty means rules alone.")

    def own_checks(self) -> list[Check]:
        """The checks in our form; six6's own are kept until the monitor next writes the file."""
        return [Check.model_validate(check) for check in self.checks if _is_ours(check)]


def _is_ours(check: object) -> bool:
    return isinstance(check, Check) or (isinstance(check, dict) and "unseen" in check)
