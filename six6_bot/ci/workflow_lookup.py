"""Looks up a workflow's own name and state, once a run."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from six6_bot.github.ci import Workflow, WorkflowRun
from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import ForgeError, Gone, RateLimited
from six6_bot.reading.reading import Reading
from six6_bot.text.inert import one_line


@dataclass(frozen=True)
class WorkflowLookup:
    """Asks GitHub about the workflows of one repository, and keeps the answers."""

    forge: Forge
    repo: str
    _answers: dict[str, Workflow | None] = field(default_factory=dict)

    def get(self, reading: Reading, workflow: str) -> Workflow | None:
        """Returns the workflow with this id, or None if GitHub does not know it."""
        if workflow not in self._answers:
            reading.count_request()
            try:
                self._answers[workflow] = self.forge.ci.workflow(self.repo, workflow)
            except Gone:
                self._answers[workflow] = None
            except RateLimited:
                raise
            except ForgeError:
                # Nothing is known of it then, which must not keep its failures from being reported.
                self._answers[workflow] = Workflow()
        return self._answers[workflow]

    def name(self, reading: Reading, run: WorkflowRun, workflow_runs: list[WorkflowRun]) -> str:
        """Returns the name of a run's workflow. The run's own `name` is its `run-name`, if the workflow sets one.

        Where GitHub gives no name and the run's cannot be the workflow's, the file's name stands in.
        """
        workflow = self.get(reading, str(run.workflow_id)) if run.workflow_id else None
        if workflow and workflow.name:
            return one_line(workflow.name)
        names_vary = any(other.name != run.name for other in workflow_runs)
        if run.path and (names_vary or has_run_name(run)):
            return one_line(file_name(run))
        return one_line(run.name) or "CI"


def has_run_name(run: WorkflowRun) -> bool:
    """Says whether a run is evidently named by `run-name`. Otherwise a push's title is its commit's message."""
    return run.event == "push" and run.name == run.display_title


def file_name(run: WorkflowRun) -> str:
    """Returns the name of the workflow's file, such as "deploy.yml"."""
    return PurePosixPath(run.path.partition("@")[0]).name
