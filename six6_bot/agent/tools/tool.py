"""What a tool is, and what it may look at."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict

from six6_bot.agent.replies import compact_schema
from six6_bot.project.world import World
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.ports import Checkout, Deadline, Forge, Web
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store

LONGEST_RESULT = 4000


class Arguments(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True, defer_build=True)


@dataclass(frozen=True)
class Result:
    text: str
    sources: list[Evidence] = field(default_factory=list)


@dataclass(frozen=True)
class Tool:
    help: str
    arguments: type[Arguments]
    run: Callable[[Any], Result]
    """Raises Six6Error with what the model should know."""

    @property
    def parameters(self) -> list[str]:
        return list(self.arguments.model_fields)

    @property
    def schema(self) -> dict[str, Any]:
        return compact_schema(self.arguments)


@dataclass(frozen=True)
class ToolBackends:
    """The adapters that the command line found. What is missing leaves its tool out."""

    forge: Callable[[], Forge] | None = None
    checkout: Checkout | None = None
    web: Web | None = None
    search_key: str = field(default="", repr=False)
    repos: tuple[str, ...] = ()
    """The home repository first."""
    public: bool = False
    page: str = ""
    """The home repository on the web."""
    state_page: str = ""


@dataclass(frozen=True)
class ToolContext:
    backends: ToolBackends
    state: Store
    world: World
    settings: Settings
    now: datetime
    deadline: Deadline

    def source(self, label: str, url: str, subject: str = "", note: str = "") -> Evidence:
        return Evidence(id=url or label, subject=subject or "web", label=label, url=url, at=self.now, note=note)
