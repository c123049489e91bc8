"""The writes that hand work on, to a reviewer, to a pull request or to a workflow."""

from typing import TYPE_CHECKING
from urllib.parse import quote

from six6_bot.github.files import PLAIN_FILE
from six6_bot.protocol.forge import Issue

if TYPE_CHECKING:
    from six6_bot.github.client import GitHubClient


class GitHubWork:
    """Each write is tried exactly once."""

    def __init__(self, client: "GitHubClient") -> None:
        self._client = client

    def requested_reviewers(self, repo: str, number: int) -> list[str]:
        """Lists the people whose review of a pull request is awaited."""
        reply = self._client.request("GET", f"/repos/{repo}/pulls/{number}/requested_reviewers").data
        return [user["login"] for user in reply["users"]]

    def request_review(self, repo: str, number: int, logins: list[str]) -> None:
        """Asks people to review a pull request."""
        self._client.request("POST", f"/repos/{repo}/pulls/{number}/requested_reviewers", reviewers=logins)

    def start_workflow(self, repo: str, file: str, branch: str, inputs: dict[str, str]) -> None:
        """Starts a workflow that has the trigger `workflow_dispatch`."""
        path = f"/repos/{repo}/actions/workflows/{quote(file, safe='')}/dispatches"
        self._client.request("POST", path, ref=branch, inputs=inputs)

    def create_tree(self, repo: str, base_commit: str, texts: dict[str, str]) -> str:
        """Stores the files of a commit with these texts in place of theirs, and returns the hash of that tree."""
        base_tree = self._client.request("GET", f"/repos/{repo}/git/commits/{base_commit}").data["tree"]["sha"]
        files = [{"path": path, "mode": PLAIN_FILE, "type": "blob", "content": text} for path, text in texts.items()]
        return str(
            self._client.request("POST", f"/repos/{repo}/git/trees", base_tree=base_tree, tree=files).data["sha"]
        )

    def create_branch(self, repo: str, branch: str, parent: str, tree: str, message: str) -> None:
        """Commits a tree, and makes a new branch that points at the commit."""
        commit = self._client.request(
            "POST", f"/repos/{repo}/git/commits", message=message, tree=tree, parents=[parent]
        ).data
        self._client.request("POST", f"/repos/{repo}/git/refs", ref=f"refs/heads/{branch}", sha=commit["sha"])

    def open_draft(self, repo: str, branch: str, base: str, title: str, body: str) -> Issue:
        """Opens a draft pull request, and returns it."""
        path = f"/repos/{repo}/pulls"
        return self._client.post(Issue, path, head=branch, base=base, title=title, body=body, draft=True)

    def pull_from(self, repo: str, branch: str) -> Issue | None:
        """Returns the pull request from one of the repository's own branches, whether it is open or not."""
        owner = repo.partition("/")[0]
        pulls = self._client.page(Issue, f"/repos/{repo}/pulls", "", head=f"{owner}:{branch}", state="all").items
        return pulls[0] if pulls else None
