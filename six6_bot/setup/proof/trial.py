"""What the parts of a proof work with, and the record of what they have tried."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypeVar

from six6_bot.github.forge import Forge
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.errors import Refused, Six6Error
from six6_bot.store.branch.backends import StateBranch
from six6_bot.text.phrases import sentence

T = TypeVar("T")
Result = Literal["ok", "warn", "error", "not tried"]
"""After an `error` the bot cannot do its work. After a `warn` it does without one feature."""


@dataclass(frozen=True)
class Step:
    """One write or clean-up, and how it went."""

    name: str
    result: Result
    detail: str = ""


@dataclass
class Trial:
    """One proof of one deployment."""

    forge: Forge
    branch: StateBranch
    access: RepoAccess
    now: datetime
    own_run_id: int
    """The workflow run that this is part of. It is 0 outside Actions."""
    steps: list[Step] = field(default_factory=list)

    @property
    def repo(self) -> str:
        return self.access.home

    def attempt(self, name: str, write: Callable[[], T], *, is_optional: bool = False) -> T | None:
        """Makes a write and records how it went. Returns its result, or None if it failed."""
        try:
            result = write()
        except Six6Error as error:
            self.steps.append(Step(name, "warn" if is_optional else "error", str(error)))
            return None
        self.steps.append(Step(name, "ok"))
        return result

    def skip(self, name: str, reason: str) -> None:
        self.steps.append(Step(name, "not tried", reason))

    def clean_up(self, name: str, undo: Callable[[], object], *, by_hand: str) -> None:
        """Undoes a write, and records how that went. `by_hand` tells a person what to do if it fails."""
        try:
            _once_more_if_unanswered(undo)
        except Six6Error as error:
            self.steps.append(Step(name, "warn", f"{sentence(error.message)} {by_hand}"))
        else:
            self.steps.append(Step(name, "ok"))


def _once_more_if_unanswered(undo: Callable[[], object]) -> None:
    """Closing or deleting twice does no harm, unlike posting twice."""
    try:
        undo()
    except Refused:
        raise
    except Six6Error:
        undo()
