"""The `WorkApi` port on GitHub's REST API. The port says what each method does."""

from urllib.parse import quote

from six6_bot.github.client import GitHubClient, read_payload
from six6_bot.protocol.forge import Issue
from six6_bot.protocol.repo_files import PLAIN_FILE


class GitHubWork:
    def __init__(self, client: GitHubClient) -> None:
        self._client = client

    def requested_reviewers(self, repo: str, number: int) -> list[str]:
        reply = self._client.request("GET", f"/repos/{repo}/pulls/{number}/requested_reviewers").data
        return [user["login"] for user in reply["users"]]

    def request_review(self, repo: str, number: int, logins: list[str]) -> None:
        self._client.request("POST", f"/repos/{repo}/pulls/{number}/requested_reviewers", reviewers=logins)

    def start_workflow(self, repo: str, file: str, branch: str, inputs: dict[str, str]) -> None:
        path = f"/repos/{repo}/actions/workflows/{quote(file, safe='')}/dispatches"
        self._client.request("POST", path, ref=branch, inputs=inputs)

    def create_tree(self, repo: str, base_commit: str, texts: dict[str, str]) -> str:
        base_tree = self._client.request("GET", f"/repos/{repo}/git/commits/{base_commit}").data["tree"]["sha"]
        files = [{"path": path, "mode": PLAIN_FILE, "type": "blob", "content": text} for path, text in texts.items()]
        return str(
            self._client.request("POST", f"/repos/{repo}/git/trees", base_tree=base_tree, tree=files).data["sha"]
        )

    def create_branch(self, repo: str, branch: str, parent: str, tree: str, message: str) -> None:
        commit = self._client.request(
            "POST", f"/repos/{repo}/git/commits", message=message, tree=tree, parents=[parent]
        ).data
        self._client.request("POST", f"/repos/{repo}/git/refs", ref=f"refs/heads/{branch}", sha=commit["sha"])

    def open_draft(self, repo: str, branch: str, base: str, title: str, body: str) -> Issue:
        response = self._client.request(
            "POST", f"/repos/{repo}/pulls", head=branch, base=base, title=title, body=body, draft=True
        )
        return read_payload(Issue, response.data)

    def pull_from(self, repo: str, branch: str) -> Issue | None:
        owner = repo.partition("/")[0]
        pulls = self._client.page(Issue, f"/repos/{repo}/pulls", "", head=f"{owner}:{branch}", state="all").items
        return pulls[0] if pulls else None
