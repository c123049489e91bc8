"""GitHub, as the bot reads and writes it. `Tracker` says what the methods do that a local mind has too."""

from collections.abc import Iterable
from datetime import datetime
from itertools import chain, islice, takewhile
from typing import TYPE_CHECKING, Any, Literal, TypeVar
from urllib.parse import quote

from six6_bot.github.ci import GitHubCi
from six6_bot.github.files import GitHubFiles, in_utc
from six6_bot.github.identity import Identity
from six6_bot.protocol.errors import Gone, Invalid
from six6_bot.protocol.forge import (
    Alert,
    Comment,
    CommitComment,
    Issue,
    Milestone,
    Page,
    Post,
    Reaction,
    Release,
    Repository,
    User,
)
from six6_bot.protocol.outbox import Action, Receipt, marker, marker_in
from six6_bot.protocol.own_posts import OwnPosts
from six6_bot.protocol.ports import Access, Diff

if TYPE_CHECKING:
    from six6_bot.github.client import GitHubClient

P = TypeVar("P", bound=Post)
AlertSource = Literal["dependabot", "code-scanning"]
_OLDEST_FIRST = {"sort": "updated", "direction": "asc"}
_MOST_RELEASES_LISTED = 300


class Forge:
    """A tracker that also has CI, commits, milestones, releases and alerts. `connection.connect` builds one."""

    def __init__(self, client: "GitHubClient", identity: Identity, workflows_home: str = "") -> None:
        """`workflows_home` is the repository that the client reaches as the workflow, if the token is a person's."""
        self._client = client
        self._identity = identity
        self._workflows_home = workflows_home
        self.ci = GitHubCi(self._client)
        self.files = GitHubFiles(self._client)
        self._repositories: dict[str, Repository] = {}
        self._access: dict[tuple[str, str], Access] = {}

    # Reading issues and comments

    def issues(self, repo: str, since: datetime, page: str = "") -> Page[Issue]:
        return self._client.page(
            Issue, f"/repos/{repo}/issues", page, state="all", since=in_utc(since), **_OLDEST_FIRST
        )

    def comments(self, repo: str, since: datetime, page: str = "") -> Page[Comment]:
        return self._client.page(Comment, f"/repos/{repo}/issues/comments", page, since=in_utc(since), **_OLDEST_FIRST)

    def latest_comments(self, repo: str, page: str = "") -> Page[Comment]:
        return self._client.page(Comment, f"/repos/{repo}/issues/comments", page, sort="updated", direction="desc")

    def query(self, repo: str, query: str) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """Sends a GraphQL query that takes `$owner` and `$name`, and returns its data and its errors."""
        owner, _, name = repo.partition("/")
        return self._client.query(query, owner=owner, name=name)

    def issue(self, repo: str, number: int) -> Issue:
        issue = self._client.get(Issue, _issue_path(repo, number))
        # PyGithub follows a transfer's redirect even with a POST, which would write to a repository nobody chose.
        expected_ending = f"/{self.repository(repo).full_name}".lower()
        is_in_repo = not issue.repository_url or issue.repository_url.lower().endswith(expected_ending)
        if issue.number != number or not is_in_repo:
            raise Gone(f"Issue {number} of {repo} was transferred to another repository")
        return issue

    def labelled(self, repo: str, label: str) -> Page[Issue]:
        """Lists the newest open Issues with this label."""
        return self._client.page(Issue, f"/repos/{repo}/issues", "", labels=label, state="open")

    def reactions(self, repo: str, number: int) -> list[Reaction]:
        """Lists the first hundred reactions on an issue."""
        return self._client.page(Reaction, f"{_issue_path(repo, number)}/reactions", "").items

    # Reading the rest of the project

    def repository(self, repo: str) -> Repository:
        """Returns a repository's details."""
        if repo not in self._repositories:
            self._repositories[repo] = self._client.get(Repository, f"/repos/{repo}")
        return self._repositories[repo]

    def diff(self, repo: str, sha: str) -> Diff:
        """Returns a commit's message and patches."""
        commit = self._client.data(f"/repos/{repo}/commits/{sha}")
        patches = {file["filename"]: file.get("patch") or "" for file in commit.get("files") or []}
        author = (commit.get("author") or {}).get("login") or ""
        return Diff(commit["commit"]["message"], patches, commit.get("html_url") or "", author)

    def commit_comments(self, repo: str, page_number: int) -> Page[CommitComment]:
        """Lists the comments on all commits, oldest first. The first page is 1."""
        return self._client.page(CommitComment, f"/repos/{repo}/comments", "", page=str(page_number))

    def milestones(self, repo: str, page: str = "") -> Page[Milestone]:
        """Lists the open milestones."""
        return self._client.page(Milestone, f"/repos/{repo}/milestones", page, state="open")

    def releases(self, repo: str, at_least: int = 1, since: datetime | None = None) -> list[Release]:
        """Returns the full releases among the ten newest, newest first.

        If those are too few it looks further back, though not past `since`.
        """

        def is_recent(release: Release) -> bool:
            return since is None or release.published_at is None or release.published_at >= since

        path = f"/repos/{repo}/releases"
        newest = self._client.page(Release, path, "", per_page="10")
        found = [release for release in newest.items if release.is_full]
        if len(found) >= at_least or not newest.next or not is_recent(newest.items[-1]):
            return found
        listed = islice(takewhile(is_recent, self._client.every(Release, path)), _MOST_RELEASES_LISTED)
        return list(islice((release for release in listed if release.is_full), at_least))

    def alerts(self, repo: str, source: AlertSource, page: str = "") -> Page[Alert]:
        """Lists the open security alerts from one source."""
        return self._client.page(Alert, f"/repos/{repo}/{source}/alerts", page, state="open")

    # Who is who

    def access_of(self, repo: str, login: str) -> Access:
        if (repo, login) not in self._access:
            self._access[repo, login] = self._fetch_access(repo, login)
        return self._access[repo, login]

    def _fetch_access(self, repo: str, login: str) -> Access:
        try:
            reply = self._client.data(f"/repos/{repo}/collaborators/{login}/permission")
        except Gone:
            return "read"
        if reply["permission"] in ("admin", "maintain", "write"):
            return "write"
        return "triage" if "triage" in (reply["permission"], reply.get("role_name")) else "read"

    def is_self(self, user: User) -> bool:
        return user.is_bot or user.login == self._identity.person

    def reads_as_a_person(self, repo: str) -> bool:
        """Returns whether the repository is read with a personal token."""
        return repo != self._workflows_home and self._identity.person is not None

    def recall_own(self, posts: OwnPosts) -> None:
        self._identity.recall(posts)

    def is_own(self, repo: str, post: Post) -> bool:
        return self._identity.is_own(repo, post)

    # Finding the bot's own posts

    def own_issue(self, repo: str, write_id: str, since: datetime, any_age_label: str = "") -> Issue | None:
        path = f"/repos/{repo}/issues"
        labelled = self._client.page(Issue, path, "", labels=any_age_label, state="all").items if any_age_label else []
        newest_first = self._client.every(Issue, path, state="all", sort="created", direction="desc")
        recent = takewhile(lambda issue: issue.created_at >= since, newest_first)
        return self._first_own(chain(labelled, recent), write_id)

    def own_comment(self, repo: str, number: int, write_id: str, since: datetime) -> Comment | None:
        self.issue(repo, number)  # Raises if the issue was transferred, before anything is posted on it.
        comments = self._client.every(Comment, f"{_issue_path(repo, number)}/comments", since=in_utc(since))
        return self._first_own(comments, write_id)

    def own_commit_comment(self, repo: str, sha: str, write_id: str) -> CommitComment | None:
        """Looks for the bot's comment with this marker on a commit."""
        return self._first_own(self._client.every(CommitComment, f"/repos/{repo}/commits/{sha}/comments"), write_id)

    def _first_own(self, posts: Iterable[P], write_id: str) -> P | None:
        marked = (post for post in posts if marker_in(post.body) == write_id)
        return next((post for post in marked if self._identity.wrote(post)), None)

    # Writing

    def can_reach(self, repo: str) -> bool:
        return True

    def keep_unsent(self, action: Action) -> Receipt:
        raise Invalid("A live mind sends its writes, and keeps none back")

    def open_issue(self, repo: str, title: str, body: str, labels: list[str], assignees: list[str]) -> Issue:
        path = f"/repos/{repo}/issues"
        try:
            issue = self._client.post(Issue, path, title=title, body=body, labels=labels, assignees=assignees)
        except Invalid:
            if not assignees:
                raise
            # GitHub refuses the whole Issue if one person cannot be assigned.
            issue = self._client.post(Issue, path, title=title, body=body, labels=labels)
        self._identity.note_own(issue)
        return issue

    def rewrite(self, repo: str, number: int, text: str) -> None:
        issue = self.issue(repo, number)
        body = text.rstrip()
        if write_id := marker_in(issue.body):
            body += f"\n\n{marker(write_id)}"
        if issue.state == "open" and issue.body.replace("\r\n", "\n").strip() != body:
            self._client.request("PATCH", _issue_path(repo, number), body=body)

    def add_comment(self, repo: str, number: int, body: str) -> Comment:
        comment = self._client.post(Comment, f"{_issue_path(repo, number)}/comments", body=body)
        self._identity.note_own(comment)
        return comment

    def add_commit_comment(self, repo: str, sha: str, body: str) -> CommitComment:
        """Posts a comment on a commit, in exactly one attempt, and returns it."""
        return self._client.post(CommitComment, f"/repos/{repo}/commits/{sha}/comments", body=body)

    def react(self, repo: str, post: str) -> None:
        """Puts 👀 on a post, which is given by its path, as `issues/12`, `issues/comments/34` or `comments/56`."""
        self._client.request("POST", f"/repos/{repo}/{post}/reactions", content="eyes")

    def add_labels(self, repo: str, number: int, labels: list[str]) -> None:
        self._client.request("POST", f"{_issue_path(repo, number)}/labels", labels=labels)

    def remove_label(self, repo: str, number: int, label: str) -> None:
        self._client.request("DELETE", f"{_issue_path(repo, number)}/labels/{quote(label, safe='')}")

    def add_assignees(self, repo: str, number: int, logins: list[str]) -> Issue:
        return self._client.post(Issue, f"{_issue_path(repo, number)}/assignees", assignees=logins)

    def close(self, repo: str, number: int, reason: str, original: int = 0) -> None:
        duplicate_of = {"duplicate_issue_id": self.issue(repo, original).id} if original else {}
        self._client.request("PATCH", _issue_path(repo, number), state="closed", state_reason=reason, **duplicate_of)

    def reopen(self, repo: str, number: int) -> None:
        self._client.request("PATCH", _issue_path(repo, number), state="open")

    # Pull requests

    def requested_reviewers(self, repo: str, number: int) -> list[str]:
        """Lists the people whose review of a pull request is awaited."""
        reply = self._client.data(f"/repos/{repo}/pulls/{number}/requested_reviewers")
        return [user["login"] for user in reply["users"]]

    def request_review(self, repo: str, number: int, logins: list[str]) -> None:
        """Asks people to review a pull request."""
        self._client.request("POST", f"/repos/{repo}/pulls/{number}/requested_reviewers", reviewers=logins)

    def open_draft(self, repo: str, branch: str, base: str, title: str, body: str) -> Issue:
        """Opens a draft pull request, and returns it."""
        path = f"/repos/{repo}/pulls"
        return self._client.post(Issue, path, head=branch, base=base, title=title, body=body, draft=True)

    def pull_from(self, repo: str, branch: str) -> Issue | None:
        """Returns the pull request from one of the repository's own branches, whether it is open or not."""
        owner = repo.partition("/")[0]
        pulls = self._client.page(Issue, f"/repos/{repo}/pulls", "", head=f"{owner}:{branch}", state="all").items
        return pulls[0] if pulls else None

    # Removing what a proof has made. A run deletes nothing. Each raises `Gone` for what does not exist.

    def delete_label(self, repo: str, label: str) -> None:
        """Deletes a label from the repository, and so from every issue."""
        self._client.request("DELETE", f"/repos/{repo}/labels/{quote(label, safe='')}")

    def delete_commit_comment(self, repo: str, comment_id: int) -> None:
        self._client.request("DELETE", f"/repos/{repo}/comments/{comment_id}")


def _issue_path(repo: str, number: int) -> str:
    return f"/repos/{repo}/issues/{number}"
