"""GitHub Actions: workflows, their runs and jobs, and the commits between two runs."""

from typing import TYPE_CHECKING
from urllib.parse import quote

from six6_bot.protocol.base import Time
from six6_bot.protocol.forge import Page, Payload, User

if TYPE_CHECKING:
    from six6_bot.github.client import GitHubClient


class WorkflowRun(Payload):
    """One run of an Actions workflow."""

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
    run_started_at: Time | None = None
    """When its latest attempt began."""
    updated_at: Time | None = None
    """For a finished run, when it ended."""


class Workflow(Payload):
    """An Actions workflow, and whether it is switched on."""

    name: str = ""
    state: str = "active"

    @property
    def is_retired(self) -> bool:
        """Whether it was deleted or switched off, so that it will not run again by itself."""
        return self.state == "deleted" or self.state.startswith("disabled")


class JobStep(Payload):
    """One step of a job."""

    name: str = ""
    conclusion: str = ""
    completed_at: Time | None = None


class Job(Payload):
    """One job of a workflow run."""

    id: int
    name: str = ""
    conclusion: str = ""
    html_url: str = ""
    completed_at: Time | None = None
    steps: list[JobStep] = []

    @property
    def has_failed(self) -> bool:
        return self.conclusion in ("failure", "timed_out")

    @property
    def failed_step(self) -> JobStep | None:
        """The first step that failed or was stopped."""
        return next((step for step in self.steps if step.conclusion in ("failure", "timed_out", "cancelled")), None)

    @property
    def failed_at(self) -> Time | None:
        return self.failed_step.completed_at if self.failed_step else None


class GitAuthor(Payload):
    name: str = ""


class GitCommit(Payload):
    message: str = ""
    author: GitAuthor = GitAuthor()


class ComparedCommit(Payload):
    sha: str
    commit: GitCommit = GitCommit()
    author: User = User(login="")
    """Has no login if GitHub knows no account for the commit's address."""


class Comparison(Payload):
    """The commits that one commit has and another lacks."""

    html_url: str = ""
    total_commits: int = 0
    commits: list[ComparedCommit] = []
    """The oldest of them, oldest first."""


class GitHubCi:
    """Each call is one request."""

    def __init__(self, client: "GitHubClient") -> None:
        self._client = client

    def runs(self, repo: str, branch: str, workflow: str = "", status: str = "") -> Page[WorkflowRun]:
        """Lists the newest runs on a branch, of one workflow or of all. `status` may also be a conclusion."""
        path = f"/repos/{repo}/actions/workflows/{workflow}/runs" if workflow else f"/repos/{repo}/actions/runs"
        filters = {"branch": branch, "status": status} if status else {"branch": branch}
        return self._client.page(WorkflowRun, path, "", "workflow_runs", **filters)

    def run(self, repo: str, run_id: int) -> WorkflowRun:
        """Returns a run as it is now."""
        return self._client.get(WorkflowRun, f"/repos/{repo}/actions/runs/{run_id}")

    def workflow(self, repo: str, workflow: str) -> Workflow:
        """Returns the workflow with this id, or raises `Gone`."""
        return self._client.get(Workflow, f"/repos/{repo}/actions/workflows/{workflow}")

    def workflows(self, repo: str) -> list[Workflow]:
        return self._client.page(Workflow, f"/repos/{repo}/actions/workflows", "", "workflows").items

    def jobs(self, repo: str, run_id: int, attempt: int = 0, page: str = "") -> Page[Job]:
        """Lists the jobs of one attempt of a run, by default the latest."""
        of_attempt = f"/attempts/{attempt}" if attempt else ""
        return self._client.page(Job, f"/repos/{repo}/actions/runs/{run_id}{of_attempt}/jobs", page, "jobs")

    def job_log(self, repo: str, job: int) -> tuple[str, str]:
        """Returns a job's log and the address to fetch it from. GitHub gives one or the other."""
        response = self._client.request("GET", f"/repos/{repo}/actions/jobs/{job}/logs")
        text = str((response.data or {}).get("data", ""))
        return text, response.headers.get("location", "")

    def compare(self, repo: str, base: str, head: str, most: int) -> Comparison:
        """Returns up to `most` of the commits from after `base` to `head`. Raises `Gone` if either is unknown."""
        return self._client.get(Comparison, f"/repos/{repo}/compare/{base}...{head}", per_page=str(most), page="1")

    def rerun_failed_jobs(self, repo: str, run_id: int) -> None:
        """Starts the failed jobs of a run again, in exactly one attempt."""
        self._client.request("POST", f"/repos/{repo}/actions/runs/{run_id}/rerun-failed-jobs")

    def start_workflow(self, repo: str, file: str, branch: str, inputs: dict[str, str]) -> None:
        """Starts a workflow that has the trigger `workflow_dispatch`."""
        path = f"/repos/{repo}/actions/workflows/{quote(file, safe='')}/dispatches"
        self._client.request("POST", path, ref=branch, inputs=inputs)
