"""What a tool is, and what it may look at."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, NamedTuple
from urllib.parse import quote

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from six6_bot.agent.replies import compact_schema
from six6_bot.agent.tools.code import CheckoutCode, Code, GitHubCode
from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import Invalid, Six6Error
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.ports import Deadline, Web
from six6_bot.protocol.settings import Settings
from six6_bot.recall.meaning import Meaning
from six6_bot.sources.checkout import GitCheckout
from six6_bot.store.disk import Store
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

LONGEST_RESULT = 4000
"""In characters. A longer result is cut."""
_LONGEST_PAGE = LONGEST_RESULT - 500  # The rest is for the heading and the last line.


# The base of every tool's arguments. These classes have no docstrings, which would be sent to the model.
class Arguments(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True, defer_build=True)


def _bare_number(value: object) -> str | int:
    """Returns the number in a label such as `[#12]` or `run 34`, which models copy from their evidence."""
    return re.sub(r"^\[?(?:#|run )|\]$", "", str(value).strip()) or 0


Number = Annotated[int, BeforeValidator(_bare_number)]


# The arguments of `recall` and of `search`.
class SearchArguments(Arguments):
    query: str = Field(min_length=1, max_length=400)


@dataclass(frozen=True)
class ToolResult:
    """The text that the model is shown, and the sources in it that the model may cite."""

    text: str
    sources: list[Evidence] = field(default_factory=list)


def paged(heading: str, lines: list[str], first_line: int, sources: list[Evidence]) -> ToolResult:
    """Returns as many lines as fit, from `first_line` on, with the sources that they name and where to go on."""
    if first_line > max(1, len(lines)):
        raise Invalid(f"It ends at line {len(lines)}")
    remainder = "\n".join(lines[first_line - 1 :])
    page = remainder[:_LONGEST_PAGE]
    if len(page) < len(remainder):
        page = page.rpartition("\n")[0] or page
        next_line = first_line + page.count("\n") + 1
        page += f"\n(It goes on from line {next_line}.)"
    text = f"{heading}\n{page}"
    return ToolResult(text, [source for source in sources if f"[{source.label}]" in text])


class Tool(NamedTuple):
    """A function that a model can call."""

    help: str
    arguments: type[Arguments]
    run: Callable[[Any], ToolResult]
    """Takes an instance of `arguments`. The message of a Six6Error that it raises is shown to the model."""
    repos: Sequence[str] = ()
    """What its argument `repo` can be. With only one to choose from, the model is not told of that argument."""

    @property
    def parameters(self) -> list[str]:
        """The names of the arguments, in the order in which an s-expression gives them."""
        return [name for name in self.arguments.model_fields if name != "repo" or len(self.repos) > 1]

    @property
    def schema(self) -> dict[str, Any]:
        """The JSON schema of the arguments."""
        schema = compact_schema(self.arguments)
        properties = schema["properties"] | {"repo": {"type": "string", "enum": list(self.repos)}}
        return schema | {"properties": {name: properties[name] for name in self.parameters}}


@dataclass(frozen=True)
class ToolBackends:
    """The adapters that the command line set up for the tools. A tool whose adapter is missing is not offered."""

    forge: Callable[[], Forge] | None = None
    checkout: GitCheckout | None = None
    web: Web | None = None
    meaning: Meaning | None = None
    search_key: str = field(default="", repr=False)
    repos: tuple[str, ...] = ()
    """The repositories that may be read, the home repository first."""
    public: bool = False
    """Whether the home repository is public."""
    home: str = ""
    """The home repository, or else the name of the checkout's folder."""
    is_fork: bool = False
    """Whether home is a fork or a copy of six6-bot. Its code is then no project, and there is no `checkout`."""
    server: str = ""
    """GitHub's address on the web."""
    state_page: str = ""
    """The address under which the state's files are on the web, if they are."""
    backed_up_posts: Callable[[Thread], dict[str, str]] | None = None
    """In a replay of a backup, gives the whole texts of a thread's posts by their anchors."""

    def state_file_url(self, path: str) -> str:
        """Returns the web address of a file or folder of the state, or "" if it has none."""
        return f"{self.state_page}/{quote(path)}" if self.state_page else ""


@dataclass(frozen=True)
class ToolContext:
    """Everything that a tool can read in one attempt of a run."""

    backends: ToolBackends
    state: Store
    world: World
    settings: Settings
    now: datetime
    deadline: Deadline
    _code: dict[str, Code] = field(default_factory=dict)

    @cached_property
    def repos_on_github(self) -> list[str]:
        """The repositories that can be read on GitHub from here, the project first."""
        readable = []
        for repo in self.backends.repos:
            with suppress(Six6Error):
                self.forge_for(repo)
                readable.append(repo)
        return sorted(readable, key=lambda repo: repo != self.world.project)

    @cached_property
    def repos_with_code(self) -> list[str]:
        """The repositories whose files and commits can be read, the project first."""
        backends = self.backends
        repos = [repo for repo in self.repos_on_github if not (backends.is_fork and repo == backends.home)]
        if backends.checkout:
            repos.append(backends.home)
        return sorted(dict.fromkeys(repos), key=lambda repo: repo != self.world.project)

    def choose_repo(self, requested: str) -> str:
        """Returns the repository that the model named, or else the project. It must be a configured one."""
        names = filter(None, (self.world.project, self.backends.home, *self.backends.repos))
        allowed = {repo.lower(): repo for repo in names}
        chosen = (requested or self.world.project).lower()
        if chosen not in allowed:
            raise Invalid(f"Only {', '.join(allowed.values())} can be read")
        return allowed[chosen]

    def forge_for(self, repo: str) -> Forge:
        """Returns GitHub's client if it may read this repository. Nothing private may end up in a public one."""
        get_forge = self.backends.forge
        if get_forge is None or repo not in self.backends.repos:
            raise Invalid(f"{repo} cannot be read from here")
        if self.backends.public and get_forge().repository(repo).private:
            raise Invalid(f"{repo} is private, and this repository is public")
        return get_forge()

    def code_of(self, requested: str) -> Code:
        """Returns the files and commits of the repository that the model named, or else of the first that has any."""
        repo = self.choose_repo(requested or next(iter(self.repos_with_code), ""))
        if repo not in self._code:
            self._code[repo] = self._open_code(repo)
        return self._code[repo]

    def _open_code(self, repo: str) -> Code:
        backends = self.backends
        page = f"{backends.server}/{repo}" if repo in backends.repos else ""
        if repo == backends.home and backends.checkout:
            return CheckoutCode(repo, page, backends.checkout)
        if (repo == backends.home and backends.is_fork) or backends.web is None:
            raise Invalid(f"{repo} holds no project's code")
        return GitHubCode(repo, page, self.forge_for(repo), backends.web, self.deadline)

    def file_source(self, code: Code, name: str, view: str = "blob") -> Evidence:
        """Returns the record of a repository's file that a tool has read, or with the view `tree`, of a folder."""
        url = f"{code.page}/{view}/HEAD/{quote(name)}" if code.page else ""
        return self.source(self.world.label_in(code.repo, name or "the top folder"), url, f"{code.repo}:file:{name}")

    def source(self, label: str, url: str, subject: str = "", note: str = "") -> Evidence:
        """Returns the record of something that a tool has read, which the model cites by its label."""
        return Evidence(id=url or label, subject=subject or "web", label=label, url=url, at=self.now, note=note)
