"""What a tool is, and what it may look at."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, Field

from six6_bot.agent.replies import compact_schema
from six6_bot.github.forge import Forge
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.ports import Checkout, Deadline, Web
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.threads.world import World

LONGEST_RESULT = 4000
"""In characters. A longer result is cut."""


# The base of every tool's arguments. These classes have no docstrings, which would be sent to the model.
class Arguments(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True, defer_build=True)


# The arguments of `recall` and of `search`.
class SearchArguments(Arguments):
    query: str = Field(min_length=1, max_length=400)


@dataclass(frozen=True)
class ToolResult:
    """The text that the model is shown, and the sources in it that the model may cite."""

    text: str
    sources: list[Evidence] = field(default_factory=list)


@dataclass(frozen=True)
class Tool:
    """A function that a model can call."""

    help: str
    arguments: type[Arguments]
    run: Callable[[Any], ToolResult]
    """Takes an instance of `arguments`. The message of a Six6Error that it raises is shown to the model."""

    @property
    def parameters(self) -> list[str]:
        """The names of the arguments, in the order in which an s-expression gives them."""
        return list(self.arguments.model_fields)

    @property
    def schema(self) -> dict[str, Any]:
        """The JSON schema of the arguments."""
        return compact_schema(self.arguments)


@dataclass(frozen=True)
class ToolBackends:
    """The adapters that the command line set up for the tools. A tool whose adapter is missing is not offered."""

    forge: Callable[[], Forge] | None = None
    checkout: Checkout | None = None
    web: Web | None = None
    search_key: str = field(default="", repr=False)
    repos: tuple[str, ...] = ()
    """The repositories that may be read, the home repository first."""
    public: bool = False
    """Whether the home repository is public."""
    page: str = ""
    """The home repository's address on the web, if it has one."""
    state_page: str = ""
    """The address under which the state's files are on the web, if they are."""

    def state_file_url(self, path: str) -> str:
        """Returns the web address of a file or folder of the state, or "" if it has none."""
        if not self.state_page:
            return ""
        return f"{self.state_page}/{quote(path)}"

    def repository_url(self, path: str) -> str:
        """Returns the address of a page of the home repository, such as `commit/1a2b3c4`, or "" if it has none."""
        if not self.page:
            return ""
        return f"{self.page}/{quote(path)}"


@dataclass(frozen=True)
class ToolContext:
    """Everything that a tool can read in one attempt of a run."""

    backends: ToolBackends
    state: Store
    world: World
    settings: Settings
    now: datetime
    deadline: Deadline

    def source(self, label: str, url: str, subject: str = "", note: str = "") -> Evidence:
        """Returns the record of something that a tool has read, which the model cites by its label."""
        return Evidence(id=url or label, subject=subject or "web", label=label, url=url, at=self.now, note=note)
