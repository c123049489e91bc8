"""Actions on the fake GitHub: a repository's workflows and their runs."""

import re
from datetime import datetime, timedelta

from tests.fakes.failure import Failure
from tests.fakes.shapes import user, workflow_file


class WorkflowRuns:
    """The part of a `Repo` that is about Actions."""

    def __init__(self):
        self.default_branch = "main"
        self.workflows = {"six6 tick": "active"}
        self.deleted_workflows = set()
        self.disabled_workflows = set()
        self.workflow_names = {}
        """The name of each workflow that has run, by its id."""
        self.rerun_refusal = ""
        """If set, every re-run is refused with 403 and this message."""
        self.runs = []
        self.reruns = []
        """The id of each run that the bot has started again."""
        self.logs = {}
        """The address of each job's log, by the job's id."""
        self.jobs = {}
        """The jobs of each run and attempt. Without any, a run with a log has one failed job, with the run's id."""
        self.pushed = []
        """The commits of the default branch that can be compared, oldest first."""

    def ci(self, *conclusions, name="CI", sha=None, run_name=None, minutes=0, **more):
        """Adds a finished workflow run on the default branch for each conclusion, oldest first.

        Each starts now and lasts `minutes`. As on the site, a `run_name` replaces the run's name and its title.
        """
        workflow_id = sum(name.encode())
        self.workflow_names[workflow_id] = name
        for conclusion in conclusions:
            run = next(self.hub.ids)
            started = self.hub.clock.tick()
            ended = datetime.fromisoformat(started) + timedelta(minutes=minutes)
            self.runs.append(
                {
                    "id": run,
                    "name": run_name or name,
                    "path": workflow_file(name),
                    "workflow_id": workflow_id,
                    "event": "push",
                    "status": "completed",
                    "conclusion": conclusion,
                    "head_branch": self.default_branch,
                    "head_sha": sha or f"{run:07x}".ljust(40, "a"),
                    "display_title": run_name or "Change the parser",
                    "run_attempt": 1,
                    "created_at": started,
                    "run_started_at": started,
                    "updated_at": f"{ended:%Y-%m-%dT%H:%M:%SZ}",
                    "html_url": f"{self.web}/actions/runs/{run}",
                    **more,
                }
            )

    def job(self, name="test", conclusion="failure", step="Run the tests", log=""):
        """Adds a job to the latest attempt of the last run. `log` is the address of its log."""
        run = self.runs[-1]
        job = _job(self, run["id"], next(self.hub.ids), name, conclusion)
        steps = [("Set up job", "success"), (step, conclusion), ("Complete job", "success")]
        job["steps"] = [
            {"name": step_name, "number": number, "status": "completed", "conclusion": step_conclusion}
            for number, (step_name, step_conclusion) in enumerate(steps, start=1)
        ]
        self.jobs.setdefault((run["id"], run["run_attempt"]), []).append(job)
        if log:
            self.logs[job["id"]] = log
        return job

    def try_again(self, conclusion):
        """Lets another attempt of the last run finish."""
        run = self.runs[-1]
        run.update(run_attempt=run["run_attempt"] + 1, conclusion=conclusion)

    def push_to_main(self, message, by="writer"):
        """Adds a commit to the default branch, and returns its hash. With no `by`, its author has no account."""
        sha = f"{next(self.hub.ids):07x}".ljust(40, "c")
        commit = {
            "message": message,
            "author": {"name": by or "No Account"},
            "committer": {"date": self.hub.clock.stamp()},
        }
        self.pushed.append({"sha": sha, "commit": commit, "author": user(by) if by else None})
        return sha

    def flap(self, name="Nightly", sha="f" * 40):
        """Adds the next scheduled run of a workflow that goes fail, fail, pass on one commit, again and again."""
        earlier = [run for run in self.runs if run["workflow_id"] == sum(name.encode())]
        conclusion = "success" if len(earlier) % 3 == 2 else "failure"
        self.ci(conclusion, name=name, sha=sha, event="schedule")

    def time_out(self, minutes=30, **more):
        """Adds a run that hangs until its time limit, and lets that time and an hour pass. It ends as cancelled."""
        self.ci("cancelled", minutes=minutes, **more)
        self.hub.clock.advance(minutes=minutes + 60)

    def rename_branch(self, name):
        """Renames the default branch. As on the site, earlier runs keep the old name."""
        self.default_branch = name


def read_actions(repo, subpath, query):
    """Returns the workflows, one workflow, the runs of one or of all, one run, or its jobs."""
    if subpath == "actions/runs":
        return _listed_runs(repo, query)
    if subpath == "actions/workflows":
        return {"workflows": [{"name": name, "state": state} for name, state in repo.workflows.items()]}
    if match := re.fullmatch(r"actions/workflows/(\d+)", subpath):
        return _workflow(repo, int(match[1]))
    if match := re.fullmatch(r"actions/workflows/(\d+)/runs", subpath):
        return [run for run in _listed_runs(repo, query) if run["workflow_id"] == int(match[1])]
    if match := re.fullmatch(r"actions/runs/(\d+)", subpath):
        return _find_run(repo, int(match[1]))
    if match := re.fullmatch(r"actions/runs/(\d+)(?:/attempts/(\d+))?/jobs", subpath):
        run = _find_run(repo, int(match[1]))
        return {"jobs": _jobs(repo, run["id"], int(match[2] or run["run_attempt"]))}
    raise Failure(404, "Not Found")


def runner_log(output, ending="Process completed with exit code 1."):
    """Returns a job's log as the runner frames it, with one step that prints `output` and fails."""
    before = ["##[group]Run actions/checkout@v4", "##[endgroup]", "error: of a step that passed"]
    header = ["##[group]Run make test", "env:", "  IN_THE_HEADER: error: yes", "##[endgroup]"]
    after = [f"##[error]{ending}", "Post job cleanup.", "error: while cleaning up"]
    lines = [*before, *header, *output.removesuffix("\n").split("\n"), *after]
    return "\ufeff" + "".join(f"2026-03-02T09:00:00.1234567Z {line}\n" for line in lines)


def log_address(repo, job_id):
    """Returns where a job's log is stored. As on the site, one that has expired is a 410."""
    if job_id not in repo.logs:
        raise Failure(410, "Server Error")
    return repo.logs[job_id]


def compare(repo, base, head, query):
    """Returns the first page of the commits after `base`, up to `head`."""
    hashes = [commit["sha"] for commit in repo.pushed]
    if base not in hashes or head not in hashes:
        raise Failure(404, "Not Found")
    commits = repo.pushed[hashes.index(base) + 1 : hashes.index(head) + 1]
    address = f"{repo.web}/compare/{base}...{head}"
    return {"html_url": address, "total_commits": len(commits), "commits": commits[: int(query["per_page"])]}


def rerun(repo, run_id):
    """Starts a run again, and returns the reply's body."""
    run = _find_run(repo, run_id)
    if repo.rerun_refusal:
        raise Failure(403, repo.rerun_refusal)
    if run["status"] == "in_progress":
        raise Failure(403, "This workflow is already running")
    run.update(run_attempt=run["run_attempt"] + 1, status="queued", conclusion=None)
    repo.reruns.append(run["id"])
    return {}


def _jobs(repo, run_id, attempt):
    if (run_id, attempt) in repo.jobs:
        return repo.jobs[run_id, attempt]
    return [_job(repo, run_id, run_id, "test", "failure")] if run_id in repo.logs else []


def _job(repo, run_id, job_id, name, conclusion):
    address = f"{repo.web}/actions/runs/{run_id}/job/{job_id}"
    return {"id": job_id, "run_id": run_id, "name": name, "conclusion": conclusion, "html_url": address}


def _workflow(repo, workflow_id):
    if workflow_id not in repo.workflow_names:
        raise Failure(404, "Not Found")
    state = "active"
    if workflow_id in repo.disabled_workflows:
        state = "disabled_manually"
    if workflow_id in repo.deleted_workflows:
        state = "deleted"
    return {"id": workflow_id, "name": repo.workflow_names[workflow_id], "state": state}


def _listed_runs(repo, query):
    """Returns the workflow runs that a query asks for, newest first. Its `status` may also be a conclusion."""
    runs = repo.runs[::-1]
    if "branch" in query:
        runs = [run for run in runs if run["head_branch"] == query["branch"]]
    if "status" in query:
        runs = [run for run in runs if query["status"] in (run["status"], run["conclusion"])]
    return runs


def _find_run(repo, run_id):
    for run in repo.runs:
        if run["id"] == run_id:
            return run
    raise Failure(404, "Not Found")
