"""Actions on the fake GitHub: a repository's workflows and their runs."""

import re
from datetime import datetime, timedelta

from tests.fakes.failure import Failure
from tests.fakes.shapes import workflow_file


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
        """The address of the log of a run's one job, by the run's id."""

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
    """Returns the workflows, one workflow, the runs of one or of all, or one run."""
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
    raise Failure(404, "Not Found")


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
