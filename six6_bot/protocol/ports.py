"""What the bot needs from the outside. The command line supplies an adapter for each."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from datetime import datetime
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from six6_bot.protocol.forge import Comment, Issue, Page, Post, User
from six6_bot.protocol.outbox import Action, Receipt
from six6_bot.protocol.own_posts import OwnPosts

T = TypeVar("T")
Access = Literal["write", "triage", "read"]
"""The most that a person may do in a repository. "read" includes having no access of one's own."""


class Deadline:
    """A time limit in real seconds, whatever the simulated clock says."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        """The seconds that remain, and never less than 0."""
        return max(0.0, self._end - time.monotonic())

    def share(self, fraction: float) -> "Deadline":
        """Returns an earlier deadline, which allows this fraction of the time that remains."""
        return Deadline(self.left * fraction)


def run_with_timeout(seconds: float, work: Callable[[], T]) -> T:
    """Returns the result of `work`, or raises TimeoutError if it takes longer than `seconds`.

    A library's timeout is per read, so a server that drips bytes could hold a run for ever.
    """
    result: Future[T] = Future()

    def work_and_store_result() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=work_and_store_result, daemon=True).start()
    return result.result(seconds)


class Diff(NamedTuple):
    """A commit's message, and its patches by file name."""

    message: str
    patches: dict[str, str]
    url: str = ""
    author: str = ""
    """The login of its author, where GitHub knows that."""


class Tracker(Protocol):
    """Where conversations are read and questions are asked. `page` is the `next` of an earlier page."""

    def issues(self, repo: str, since: datetime, page: str = "") -> Page[Issue]:
        """Lists the issues and pull requests updated since a time, least recently updated first."""

    def comments(self, repo: str, since: datetime, page: str = "") -> Page[Comment]:
        """Lists the comments updated since a time, least recently updated first."""

    def latest_comments(self, repo: str, page: str = "") -> Page[Comment]:
        """Lists the comments, most recently updated first."""

    def access_of(self, repo: str, login: str) -> Access:
        """Returns what this person may do in the repository."""

    def is_self(self, user: User) -> bool:
        """Returns whether the bot can have acted as this user in this run."""

    def recall_own(self, posts: OwnPosts) -> None:
        """Takes what the state knows of the bot's earlier posts, for `is_own` to go by."""

    def is_own(self, repo: str, post: Post) -> bool:
        """Returns whether the bot wrote this, now or under an earlier identity. A marker alone is not enough."""

    def rewrite(self, repo: str, number: int, text: str) -> None:
        """Gives one of the bot's own Issues this text, unless it has it or is closed. Its marker stays."""

    def issue(self, repo: str, number: int) -> Issue:
        """Returns an issue or pull request as it is now. Raises `Gone` if it was deleted or transferred."""

    def own_issue(self, repo: str, write_id: str, since: datetime, any_age_label: str = "") -> Issue | None:
        """Looks for the bot's Issue with this marker, among those opened since a time and those with a label."""

    def own_comment(self, repo: str, number: int, write_id: str, since: datetime) -> Comment | None:
        """Looks for the bot's comment with this marker."""

    def can_reach(self, repo: str) -> bool:
        """Says whether this tracker can write there. A local mind's tracker cannot write to GitHub."""

    def keep_unsent(self, action: Action) -> Receipt:
        """Writes down an action on a repository that it cannot reach, for a person to read."""

    # Each of the writes below is tried exactly once, since a second attempt could post twice.

    def open_issue(self, repo: str, title: str, body: str, labels: list[str], assignees: list[str]) -> Issue:
        """Opens an Issue, and returns it."""

    def add_comment(self, repo: str, number: int, body: str) -> Comment:
        """Posts a comment on an issue or pull request, and returns it."""

    def add_labels(self, repo: str, number: int, labels: list[str]) -> None:
        """Adds labels to an issue or pull request."""

    def remove_label(self, repo: str, number: int, label: str) -> None:
        """Takes a label off an issue or pull request."""

    def add_assignees(self, repo: str, number: int, logins: list[str]) -> Issue:
        """Assigns people, and returns the issue, which shows who was really assigned."""

    def close(self, repo: str, number: int, reason: str, original: int = 0) -> None:
        """Closes an issue, as `completed`, `not_planned` or a `duplicate` of `original`."""

    def reopen(self, repo: str, number: int) -> None:
        """Reopens a closed issue."""


class Commit(NamedTuple):
    """A commit in the user's checkout."""

    sha: str
    author: str
    at: datetime
    subject: str
    body: str


class Download(NamedTuple):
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
    """Makes HTTP requests. Reading stops after `most` bytes."""

    def get(self, url: str, allowed: Callable[[str], bool], most: int, seconds: float, *, tail: int = 0) -> Download:
        """Fetches an address.

        `allowed` is asked before every request, redirects included. With `tail`, only the last so many bytes are kept.
        """

    def post(self, url: str, key: str, body: dict[str, Any], most: int, seconds: float) -> Download:
        """Posts JSON with a key, and returns the reply. It follows no redirect, since the key must go nowhere else."""


class LazyFiles(Protocol):
    """Fetches the files of the state that are not in its folder yet. `absent` holds their names."""

    absent: set[str]

    def prefetch(self, names: set[str]) -> None:
        """Fetches these files into the folder, all in one go."""


class StateBackend(Protocol):
    """Keeps the state folder's history."""

    keeps_history: bool
    """Whether what is recorded becomes a commit that a person can read and revert."""

    def refresh(self, *, whole: bool = True) -> None:
        """Makes the folder the latest published state, dropping whatever was not published.

        Without `whole`, old files may be left out until something reads them.
        """

    def record(self, message: str, at: datetime) -> None:
        """Records the folder's changes as one step of the history, without publishing them."""

    def publish(self) -> None:
        """Publishes what was recorded, or raises `LostRace` if someone else published first.

        Changes made since the last record go out as part of it.
        """

    def earlier(self, name: str) -> Iterator[bytes]:
        """Yields earlier versions of a file, newest first."""
