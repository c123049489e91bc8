"""The parts of GitHub's payloads that the bot reads. The local tracker and a backup give the same fields."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, model_validator

from six6_bot.protocol.base import Time

BEFORE_GITHUB = datetime(2007, 1, 1, tzinfo=UTC)
"""A listing since this time leaves nothing out."""
MEMBER_ASSOCIATIONS = ("OWNER", "MEMBER", "COLLABORATOR")


class Payload(BaseModel):
    """An object from GitHub's API. Fields that the bot does not read are dropped."""

    model_config = ConfigDict(defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        """Drops the null values, so that those fields get their defaults."""
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value is not None}


class User(Payload):
    """An account. GitHub shows a deleted one as `ghost`."""

    login: str = "ghost"
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        """Whether the account is an App's and not a person's."""
        return self.type == "Bot" or self.login.endswith("[bot]")


class Label(Payload):
    """A label on an issue or pull request."""

    name: str


class Repository(Payload):
    """A repository, with what the token may do in it."""

    id: int = 0
    full_name: str
    html_url: str = ""
    description: str = ""
    owner: User = User()
    private: bool = False
    has_issues: bool = True
    has_discussions: bool = True
    default_branch: str = "main"
    permissions: dict[str, bool] = {}
    created_at: Time | None = None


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
    """An issue, or a pull request if `pull_request` is set."""

    number: int
    title: str = ""
    state: str = "open"
    state_reason: str = ""
    closed_at: Time | None = None
    locked: bool = False
    draft: bool = False
    comments: int = 0
    labels: list[Label] = []
    assignees: list[User] = []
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
    """A comment on an issue or pull request."""

    issue_url: str

    @classmethod
    def on(cls, number: int, post: Post) -> Self:
        """Returns a post as a comment on the thread with this number."""
        return cls(**dict(post), issue_url=f"/{number}")

    @property
    def number(self) -> int:
        """The number of the issue or pull request that it is on."""
        return int(self.issue_url.rpartition("/")[2])


class CommitComment(Post):
    """A comment on a commit."""

    commit_id: str


class Reaction(Payload):
    """One person's emoji on an issue. `content` is its name, such as `+1`."""

    content: str
    user: User = User()


class Milestone(Payload):
    """A milestone, with its due date and its counts of issues."""

    number: int
    title: str = ""
    state: str = "open"
    open_issues: int = 0
    closed_issues: int = 0
    due_on: Time | None = None
    html_url: str = ""


class Release(Payload):
    """A release, which may be a draft or a prerelease."""

    id: int
    tag_name: str
    body: str = ""
    draft: bool = False
    prerelease: bool = False
    published_at: Time | None = None
    html_url: str = ""

    @property
    def is_full(self) -> bool:
        """Whether it counts as a release. A nightly build would be news every day, and always the last release."""
        return not self.draft and not self.prerelease


class Alert(Payload):
    """A security alert from Dependabot or code scanning."""

    number: int
    summary: str
    severity: str
    html_url: str = ""
    created_at: Time

    @model_validator(mode="before")
    @classmethod
    def _summarise(cls, alert: Any) -> Any:
        """Finds the summary and the severity, which Dependabot and code scanning keep in different places."""
        if not isinstance(alert, dict):
            return alert
        if advisory := alert.get("security_advisory"):
            package = (alert.get("dependency") or {}).get("package") or {}
            summary = f"{package.get('name') or 'a dependency'}: {advisory.get('summary', '')}"
            return alert | {"summary": summary, "severity": advisory.get("severity", "")}
        rule = alert.get("rule") or {}
        severity = rule.get("security_severity_level") or "low"
        return alert | {"summary": rule.get("description") or "", "severity": severity}


T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    """One page of a listing. `next` asks for the following page, and is empty on the last."""

    items: list[T]
    next: str = ""
