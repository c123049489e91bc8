"""What the bot needs from the outside. The command line supplies an adapter for each."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Protocol, TypeVar

from six6_bot.protocol.base import digest
from six6_bot.protocol.forge import (
    Alert,
    Comment,
    Event,
    Issue,
    Job,
    Milestone,
    Page,
    Reaction,
    Release,
    Repository,
    User,
    Workflow,
    WorkflowRun,
)
from six6_bot.protocol.ledger import Dialect
from six6_bot.protocol.outbox import Action, Receipt

T = TypeVar("T")
AlertSource = Literal["dependabot", "code-scanning"]


class Deadline:
    """Real seconds left, whatever the simulated clock says."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def share(self, fraction: float) -> "Deadline":
        return Deadline(self.left * fraction)


def run_with_timeout(seconds: float, work: Callable[[], T]) -> T:
    """Raises TimeoutError. A library's timeout is per read, so a server that drips bytes could hold a run for ever."""
    result: Future[T] = Future()

    def attempt() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    return result.result(seconds)


@dataclass(frozen=True)
class Diff:
    message: str
    patches: dict[str, str]
    url: str = ""


class Tracker(Protocol):
    """Where conversations are read and questions are asked. `page` is the `next` of an earlier page."""

    def issues(self, repo: str, since: datetime, page: str = "") -> Page[Issue]:
        """Issues and pull requests, least recently updated first."""

    def comments(self, repo: str, since: datetime, page: str = "") -> Page[Comment]:
        """Least recently updated first."""

    def latest_comments(self, repo: str, page: str = "") -> Page[Comment]:
        """Most recently updated first."""

    def events(self, repo: str, page: str = "") -> Page[Event]:
        """Newest first."""

    def can_write(self, repo: str, login: str) -> bool: ...

    def is_self(self, user: User) -> bool:
        """Whether the bot can have acted as this user in this run."""

    def is_own(self, repo: str, body: str, author: User) -> bool:
        """Whether the bot wrote this, now or under an earlier identity. It takes a marker and an author together."""

    def rewrite(self, repo: str, number: int, text: str) -> None:
        """Gives one of the bot's own Issues this text, unless it has it or is closed. Its marker stays."""

    def issue(self, repo: str, number: int) -> Issue:
        """Returns an issue or pull request as it is now. Raises `Gone` if it was deleted or transferred."""

    def own_issue(self, repo: str, write_id: str, since: datetime, any_age_label: str = "") -> Issue | None:
        """Looks for the bot's Issue with this marker, among those opened since a time and those with a label."""

    def own_comment(self, repo: str, number: int, write_id: str, since: datetime) -> Comment | None:
        """Looks for the bot's comment with this marker."""

    def workflow_run(self, repo: str, run_id: int) -> WorkflowRun: ...

    def can_reach(self, repo: str) -> bool:
        """Says whether this tracker can write there. A local mind's tracker cannot write to GitHub."""

    def keep_unsent(self, action: Action) -> Receipt:
        """Writes down an action on a repository that it cannot reach, for a person to read."""

    # Each of the writes below is tried exactly once, since a second attempt could post twice.

    def open_issue(self, repo: str, title: str, body: str, labels: list[str], assignees: list[str]) -> Issue: ...

    def add_comment(self, repo: str, number: int, body: str) -> Comment: ...

    def add_labels(self, repo: str, number: int, labels: list[str]) -> None: ...

    def remove_label(self, repo: str, number: int, label: str) -> None: ...

    def add_assignees(self, repo: str, number: int, logins: list[str]) -> Issue: ...

    def close(self, repo: str, number: int, reason: str) -> None: ...

    def reopen(self, repo: str, number: int) -> None: ...

    def rerun_failed_jobs(self, repo: str, run_id: int) -> None: ...


class Forge(Tracker, Protocol):
    """GitHub: a tracker with a project around it."""

    def repository(self, repo: str) -> Repository: ...

    def runs(self, repo: str, branch: str, workflow: str = "", status: str = "completed") -> Page[WorkflowRun]:
        """The newest page, of one workflow or of all."""

    def is_active(self, repo: str, workflow: str) -> bool: ...

    @property
    def requests_left(self) -> int | None: ...

    def workflows(self, repo: str) -> list[Workflow]: ...

    def jobs(self, repo: str, run: int) -> list[Job]: ...

    def job_log(self, repo: str, job: int) -> tuple[str, str]:
        """Its text, or else the address to fetch it from."""

    def diff(self, repo: str, sha: str) -> Diff: ...

    def thread(self, repo: str, number: int) -> tuple[Issue, list[Comment]]: ...

    def labelled(self, repo: str, label: str) -> Page[Issue]:
        """The newest open Issues with this label."""

    def reactions(self, repo: str, number: int) -> list[Reaction]:
        """The first hundred on an issue."""

    def milestones(self, repo: str, page: str = "") -> Page[Milestone]: ...

    def releases(self, repo: str) -> Page[Release]: ...

    def alerts(self, repo: str, source: AlertSource, page: str = "") -> Page[Alert]: ...


@dataclass(frozen=True)
class Commit:
    sha: str
    author: str
    at: datetime
    subject: str
    body: str


class Checkout(Protocol):
    """The user's working tree, which is only ever read."""

    folder: Path

    def head(self) -> str | None: ...

    def tracked(self) -> list[str]: ...

    def diff(self, sha: str) -> Diff | None:
        """Only for a commit in the history of HEAD."""

    def has(self, sha: str) -> bool: ...

    def is_shallow(self) -> bool: ...

    def commits(self, after: str | None, since: datetime) -> list[Commit]:
        """Oldest first: those after a commit, or else those since a time."""

    def grep(self, pattern: str) -> list[tuple[str, int, str]]:
        """Path, line number and text of each matching line at HEAD."""


@dataclass(frozen=True)
class Download:
    """What was fetched. `media_type` is the Content-Type header, and `whole` is false if reading stopped early."""

    url: str
    media_type: str
    body: bytes
    whole: bool

    @property
    def text(self) -> str:
        """The body as text, decoded as a browser would: by its mark, or the charset in the header or the page."""
        from w3lib.encoding import html_to_unicode  # Only a fetched page needs it.

        _, text = html_to_unicode(self.media_type, self.body)
        return text


class Web(Protocol):
    """`most` is the number of bytes after which reading stops."""

    def get(self, url: str, allowed: Callable[[str], bool], most: int, seconds: float, *, tail: int = 0) -> Download:
        """`allowed` is asked before every request, redirects included. With `tail`, only so many bytes are kept."""

    def post(self, url: str, key: str, body: dict[str, Any], most: int, seconds: float) -> Download: ...


class Commands(Protocol):
    def __call__(self, arguments: Sequence[str], passed: Sequence[str], seconds: float) -> str:
        """What it printed. `passed` names the variables that it gets besides PATH."""


class LazyFiles(Protocol):
    """Has the files of the state that are not in its folder yet."""

    absent: set[str]

    def prefetch(self, names: set[str]) -> None: ...


class StateBackend(Protocol):
    """Keeps the state folder's history."""

    def refresh(self, *, whole: bool = True) -> None:
        """Makes the folder the latest published state, dropping whatever was not published.

        Without `whole`, old files may be left to be brought later.
        """

    def record(self, message: str, at: datetime) -> None: ...

    def publish(self) -> None:
        """Compare and swap. Changes made since the last record go out as part of it."""

    def earlier(self, name: str) -> Iterator[bytes]:
        """Earlier versions of a file, newest first."""


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    api_key: str = field(repr=False)
    dialect: Dialect = field(default_factory=Dialect, compare=False)
    temperature: float | None = None
    max_output_tokens: int | None = None
    parallel: bool = True

    @property
    def id(self) -> str:
        """Changes with the key too, so that a new key is tried at once."""
        return f"{self.model}@{digest(self.base_url, self.api_key, length=6)}"


@dataclass(frozen=True)
class Request:
    messages: list[dict[str, Any]]
    schema: dict[str, Any]
    """Empty for a reply in free text."""
    dialect: Dialect
    max_tokens: int
    seconds: float
    tools: list[dict[str, Any]]


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool = False
    input_tokens: int | None = None
    output_tokens: int | None = None
    message: dict[str, Any] = field(default_factory=dict)
    """As the provider sent it, with any tool calls."""


class Chat(Protocol):
    def __call__(self, endpoint: Endpoint, request: Request) -> Reply:
        """Sends exactly one request, or raises ModelError."""
