"""Starts a workflow that the owner has listed, such as the project's coding agent."""

from datetime import datetime
from typing import cast

from six6_bot.actions.verb import Verb
from six6_bot.github.forge import Forge
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.errors import Gone, Invalid
from six6_bot.protocol.outbox import Action, Receipt, Write
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.settings import Settings
from six6_bot.text.phrases import listing
from six6_bot.threads.changes import Change


class StartWorkflow(Verb):
    name = "start_workflow"
    past_tense = "Started"
    most_refusals = 0
    can_be_read_back = False
    overtaken_by = (Change.CLOSED, Change.EDITED, Change.ASSIGNED, Change.MAINTAINER_WROTE)
    # The workflow's agent reads what strangers wrote, so they must not be able to make a bare "yes" start it.
    model_may_recommend = False

    def as_approved(self, action: Action, decision: Decision, settings: Settings) -> Action:
        """Adds the question's number and address to the inputs. They are not known before it is posted."""
        if all(workflow.file != action.workflow for workflow in settings.actions.workflows):
            raise Invalid(f"{action.workflow} is no longer in `actions.workflows`", "Choose another option.")
        inputs = action.inputs | {"question": str(decision.issue_number), "question_url": decision.url}
        return action.model_copy(update={"inputs": inputs})

    def perform(self, tracker: Tracker, action: Action, now: datetime) -> Receipt:
        forge = cast(Forge, tracker)
        branch = forge.repository(action.repo).default_branch
        try:
            forge.ci.start_workflow(action.repo, action.workflow, branch, action.inputs)
        except (Gone, Invalid) as refusal:
            remedy = (
                f"Check that .github/workflows/{action.workflow} is on {branch},"
                f" and that its `workflow_dispatch` has the inputs {listing(sorted(action.inputs))}."
            )
            raise Invalid(refusal.message, remedy) from None
        return Receipt(at=now)

    def find_done(self, tracker: Tracker, write: Write, since: datetime, now: datetime) -> Receipt | None:
        """Finds nothing, since a run does not show its inputs."""
        return None

    def thread_of(self, action: Action) -> int:
        return int(action.inputs.get("subject") or 0)

    def target(self, action: Action) -> str:
        return f"the workflow {action.workflow}"
