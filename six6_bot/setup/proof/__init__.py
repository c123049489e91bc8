"""`six6 doctor --live --prove`: tries each write that a run needs, and closes or removes what it has made.

Nothing goes through the outbox, so the state and the attention budget stay as they are.

It cleans up after a failure too, and names what it could not remove. If it is killed, the next proof closes its Issue.
"""

from contextlib import suppress

from six6_bot.protocol.errors import Invalid
from six6_bot.setup.proof.issue import prove_issue
from six6_bot.setup.proof.push import prove_push
from six6_bot.setup.proof.trial import Step, Trial

_RERUN = "Have the permission to re-run CI"
_WHY_NO_PULL_REQUEST = (
    'One cannot be deleted. It needs "Allow GitHub Actions to create and approve pull requests" in the settings.'
)


def prove(trial: Trial) -> list[Step]:
    """Returns the result of each write and of each clean-up. A write that fails stops only those that need it."""
    for part in (prove_push, prove_issue, _prove_rerun):
        part(trial)
    trial.skip("Open a draft pull request", _WHY_NO_PULL_REQUEST)
    return trial.steps


def _prove_rerun(trial: Trial) -> None:
    """Asks to re-run the run that is making this proof, which shows the permission and starts nothing.

    GitHub always refuses that, because the run is under way. Its words are different if the permission is missing.
    """
    run_id = trial.own_run_id
    if not trial.access.can_rerun:
        trial.skip(_RERUN, "The bot is not set to offer re-runs.")
    elif run_id is None:
        trial.skip(_RERUN, "Only a proof on Actions can try it and start nothing.")
    else:
        trial.attempt(_RERUN, lambda: _ask_to_rerun(trial, run_id), is_optional=True)


def _ask_to_rerun(trial: Trial, run_id: int) -> None:
    with suppress(Invalid):
        trial.forge.ci.rerun_failed_jobs(trial.repo, run_id)
