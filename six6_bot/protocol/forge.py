"""The parts of GitHub's payloads that the bot reads. The local tracker and a backup give the same shapes."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, model_validator

from six6_bot.protocol.base import Time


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

    def missing_labels(self, labels: list[str]) -> list[str]:
        """Returns those of the labels that this issue does not have. GitHub ignores letter case."""
        present = {label.name.lower() for label in self.labels}
        return [label for label in labels if label.lower() not in present]

    def missing_assignees(self, logins: list[str]) -> list[str]:
        """Returns those of the people who are not assigned to this issue."""
        present = {user.login.lower() for user in self.assignees}
        return [login for login in logins if login.lower() not in present]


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


class WorkflowRun(Payload):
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
