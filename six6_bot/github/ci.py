"""The `CiApi` port on GitHub's REST API. The port says what each method does."""

from six6_bot.github.client import GitHubClient, read_payload
from six6_bot.protocol.ci import Comparison
from six6_bot.protocol.forge import Job, Page


class GitHubCi:
    def __init__(self, client: GitHubClient) -> None:
        self._client = client

    def jobs_of_attempt(self, repo: str, run: int, attempt: int, page: str = "") -> Page[Job]:
        response = self._client.raw_page(f"/repos/{repo}/actions/runs/{run}/attempts/{attempt}/jobs", page)
        return Page([read_payload(Job, job) for job in response.data["jobs"]], response.next_page)

    def compare(self, repo: str, base: str, head: str, most: int) -> Comparison:
        response = self._client.raw_page(f"/repos/{repo}/compare/{base}...{head}", "", per_page=str(most), page="1")
        return read_payload(Comparison, response.data)
