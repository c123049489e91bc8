"""What the bot reads of single threads on GitHub: their timelines, the state of pull requests, and Discussions.

The fields have REST's names. What GraphQL gives is put into the same form.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Protocol

from pydantic import model_validator

from six6_bot.protocol.base import Time
from six6_bot.protocol.forge import Issue, Label, Page, Payload, Post, User

ThreadKind = Literal["issue", "pull"]
CheckSource = Literal["checks", "statuses"]
"""Check runs or commit statuses, each by the name of the permission that reading it takes."""
TimelinePart = Literal["timeline", "comments", "events", "reviews", "commits", "review_comments"]
"""A REST listing of one thread. The timeline holds all the others, apart from the review comments."""


class Team(Payload):
    slug: str = ""
    name: str = ""


class TimelineEntry(Payload):
    """One thing that happened on a thread. `event` is GitHub's name for it, or `review_comment`."""

    event: str = ""
    id: int = 0
    created_at: Time | None = None
    """A review has none until its writer sends it."""
    actor: User | None = None
    author_association: str = "NONE"
    body: str = ""
    html_url: str = ""
    state: str = ""
    """A review's verdict."""
    state_reason: str = ""
    label: Label | None = None
    assignee: User | None = None
    assigner: User | None = None
    requested_reviewer: User | None = None
    requested_team: Team | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_one_time_and_actor(cls, data: Any) -> Any:
        """Finds the time and the person, which reviews, commits and comments each keep under a name of their own."""
        if not isinstance(data, dict):
            return data
        at = data.get("submitted_at") or (data.get("committer") or {}).get("date") or data.get("created_at")
        return data | {"created_at": at, "actor": data.get("user") or data.get("actor")}

    def as_post(self) -> Post:
        """Returns a comment or a review as a post."""
        return Post.model_validate(dict(self) | {"user": self.actor, "updated_at": self.created_at})


class Check(Payload):
    """A check run or a commit status. `result` is its conclusion, or else its state, in lower case."""

    name: str = ""
    result: str
    started_at: str = ""


class PullState(Payload):
    """How a pull request stands. What is None is not known."""

    head: str
    """The hash of its last commit."""
    base: str = ""
    """The branch that it is to be merged into."""
    body: str = ""
    draft: bool = False
    mergeable: bool | None = None
    linked_issues: list[int] | None = None
    """The issues of its repository that it will close. Only GraphQL has those that were linked by hand."""
    checks: dict[CheckSource, list[Check]] = {}
    """Only the sources that were read."""


class Discussion(Payload):
    """A discussion, as far as it takes to tell whether it waits for an answer, and whether it has changed."""

    number: int
    updated_at: Time
    is_question: bool
    """Whether its category takes answers."""
    answered_at: Time | None = None
    closed_at: Time | None = None
    comment_count: int = 0

    @property
    def awaits_answer(self) -> bool:
        return self.is_question and self.answered_at is None and self.closed_at is None

    @property
    def ending(self) -> tuple[datetime, str] | None:
        """When and why it ended, if it has. A chosen answer goes before a close."""
        if self.answered_at:
            return self.answered_at, "answered"
        return (self.closed_at, "completed") if self.closed_at else None


@dataclass(frozen=True)
class DiscussionThread:
    """A discussion with its text, and with its comments and their replies in one list."""

    discussion: Discussion
    title: str
    opening: Post
    comments: list[Post]
    has_every_comment: bool


@dataclass(frozen=True)
class DiscussionPage:
    """One page of discussions, and those that were asked for by number. One that no longer exists is None."""

    page: Page[Discussion]
    by_number: dict[int, Discussion | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Merge:
    number: int
    at: datetime
    by: User


class ThreadApi(Protocol):
    """Reads one thread at a time, through REST. Each call is one request."""

    def open_threads(self, repo: str, since: datetime, page: str = "") -> Page[Issue]:
        """Lists the open issues and pull requests updated since a time, least recently updated first."""

    def entries(self, repo: str, number: int, part: TimelinePart, page: str = "") -> Page[TimelineEntry]:
        """Lists one part of what happened on a thread, oldest first."""

    def pull(self, repo: str, number: int) -> PullState:
        """Returns how a pull request stands, without its checks."""

    def checks(self, repo: str, commit: str, source: CheckSource) -> list[Check]:
        """Lists the first hundred checks of a commit, which is given by its hash or its branch."""


class BulkApi(Protocol):
    """Reads many threads at a time, through GraphQL. Each call is one request.

    What REST can also give is left out of the result when it cannot be read in full, and raises no error.
    """

    @property
    def is_available(self) -> bool:
        """Whether it is worth asking: there is a token, and no request has failed outright."""

    def timelines(self, repo: str, kind: ThreadKind, numbers: list[int]) -> dict[int, list[TimelineEntry]]:
        """Returns what happened on these threads, review comments included."""

    def pulls(self, repo: str, numbers: list[int]) -> dict[int, PullState]:
        """Returns how these pull requests stand."""

    def recent_merges(self, repo: str) -> list[Merge] | None:
        """Lists the merges of the hundred merged pull requests that changed last, or returns None."""

    def discussions(self, repo: str, page: str, *, only_waiting: bool, also: list[int]) -> DiscussionPage:
        """Lists discussions, the one that changed last first. Raises `Forbidden` without the permission."""

    def discussion_threads(self, repo: str, numbers: list[int]) -> dict[int, DiscussionThread | None]:
        """Returns these discussions in full. One that no longer exists is None."""
