"""Proves the permission to re-run a workflow, without starting any."""

from contextlib import suppress

from six6_bot.protocol.errors import Invalid
from six6_bot.setup.proof.trial import Trial

_NAME = "Have the permission to re-run CI"


def prove_rerun(trial: Trial) -> None:
    """Asks to re-run the run that is making this proof.

    GitHub always refuses that, because the run is under way. Its words are different if the permission is missing.
    """
    run_id = trial.own_run_id
    if not trial.access.can_rerun:
        trial.skip(_NAME, "The bot is not set to offer re-runs.")
    elif run_id is None:
        trial.skip(_NAME, "Only a proof on Actions can try it and start nothing.")
    else:
        trial.attempt(_NAME, lambda: _ask_to_rerun(trial, run_id), is_optional=True)


def _ask_to_rerun(trial: Trial, run_id: int) -> None:
    with suppress(Invalid):
        trial.forge.ci.rerun_failed_jobs(trial.repo, run_id)
