"""The parts of GitHub's payloads that the bot reads. The local tracker and a backup give the same shapes."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, model_validator

from six6_bot.protocol.base import Time
from six6_bot.protocol.outbox import Action


class Payload(BaseModel):
    model_config = ConfigDict(defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


class User(Payload):
    login: str = "ghost"
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")


class Label(Payload):
    name: str


class Repository(Payload):
    id: int = 0
    full_name: str
    owner: User = User()
    private: bool = False
    has_issues: bool = True
    default_branch: str = "main"
    permissions: dict[str, bool] = {}


class Post(Payload):
    """What an issue and a comment share."""

    id: int = 0
    body: str = ""
    user: User = User()
    author_association: str = "NONE"
    html_url: str = ""
    created_at: Time
    updated_at: Time


class Issue(Post):
    number: int
    title: str = ""
    state: str = "open"
    state_reason: str = ""
    closed_at: Time | None = None
    comments: int = 0
    labels: list[Label] = []
    assignees: list[User] = []
    milestone: dict[str, Any] | None = None
    pull_request: dict[str, Any] | None = None
    repository_url: str = ""
    reactions: dict[str, Any] = {}

    def lacks(self, action: Action) -> list[str]:
        """The action's labels and assignees that this issue does not have."""
        labels = {label.name.lower() for label in self.labels}
        people = {user.login.lower() for user in self.assignees}
        missing = [label for label in action.labels if label.lower() not in labels]
        return missing + [login for login in action.assignees if login.lower() not in people]

    def may_have_undone(self, action: Action, since: datetime) -> bool:
        """Whether this could be the look of an action that worked and that somebody then took back."""
        if action.verb == "close":
            return self.state_reason == "reopened"
        return action.verb == "reopen" and (self.closed_at is None or self.closed_at >= since)

    def shows(self, action: Action) -> bool:
        """Whether a change that carries no marker is already in effect."""
        if action.verb in ("close", "reopen"):
            return (self.state == "closed") == (action.verb == "close")
        return bool(self.lacks(action)) == (action.verb == "unlabel")


class Comment(Post):
    issue_url: str

    @property
    def number(self) -> int:
        return int(self.issue_url.rpartition("/")[2])


class EventIssue(Payload):
    number: int
    body: str = ""
    user: User = User()
    html_url: str = ""
    state_reason: str = ""


class Event(Payload):
    id: int
    event: str
    created_at: Time
    actor: User = User()
    issue: EventIssue | None = None
    label: Label | None = None
    state_reason: str = ""


class Reaction(Payload):
    content: str
    user: User = User()


class Run(Payload):
    id: int
    name: str = ""
    path: str = ""
    workflow_id: int = 0
    event: str = "push"
    status: str = "completed"
    conclusion: str = ""
    head_branch: str = ""
    head_sha: str = ""
    display_title: str = ""
    run_attempt: int = 1
    html_url: str = ""
    created_at: Time


class Workflow(Payload):
    name: str = ""
    state: str = "active"


class Job(Payload):
    id: int
    name: str = ""
    conclusion: str = ""
    html_url: str = ""


class Milestone(Payload):
    number: int
    title: str = ""
    state: str = "open"
    open_issues: int = 0
    closed_issues: int = 0
    due_on: Time | None = None
    html_url: str = ""


class Release(Payload):
    id: int
    tag_name: str
    body: str = ""
    draft: bool = False
    prerelease: bool = False
    published_at: Time | None = None
    html_url: str = ""


class Alert(Payload):
    number: int
    summary: str
    severity: str
    html_url: str = ""
    created_at: Time


T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    next: str = ""
