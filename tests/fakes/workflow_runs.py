"""Actions on the fake GitHub: a repository's workflows and their runs."""

import re

from tests.fakes.failure import Failure


class WorkflowRuns:
    """The part of a `Repo` that is about Actions."""

    def __init__(self):
        self.default_branch = "main"
        self.workflows = {"six6 tick": "active"}
        self.deleted_workflows = set()
        self.runs = []
        self.reruns = []
        """The id of each run that the bot has started again."""
        self.logs = {}
        """The address of the log of a run's one job, by the run's id."""

    def ci(self, *conclusions, name="CI", sha=None, **more):
        """Adds a finished workflow run on the default branch for each conclusion, oldest first."""
        for conclusion in conclusions:
            run = next(self.hub.ids)
            self.runs.append(
                {
                    "id": run,
                    "name": name,
                    "workflow_id": sum(name.encode()),
                    "event": "push",
                    "status": "completed",
                    "conclusion": conclusion,
                    "head_branch": self.default_branch,
                    "head_sha": sha or f"{run:07x}".ljust(40, "a"),
                    "display_title": "Change the parser",
                    "run_attempt": 1,
                    "created_at": self.hub.clock.tick(),
                    "html_url": f"{self.web}/actions/runs/{run}",
                    **more,
                }
            )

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
        return {"state": "deleted" if int(match[1]) in repo.deleted_workflows else "active"}
    if match := re.fullmatch(r"actions/workflows/(\d+)/runs", subpath):
        return [run for run in _listed_runs(repo, query) if run["workflow_id"] == int(match[1])]
    if match := re.fullmatch(r"actions/runs/(\d+)", subpath):
        return _find_run(repo, int(match[1]))
    raise Failure(404, "Not Found")


def rerun(repo, run_id):
    """Starts a run again, and returns the reply's body."""
    run = _find_run(repo, run_id)
    run.update(run_attempt=run["run_attempt"] + 1, status="queued", conclusion=None)
    repo.reruns.append(run["id"])
    return {}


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
