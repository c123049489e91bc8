"""`six6 doctor --live --prove`: tries each write that a run needs, and closes or removes what it has made.

Nothing goes through the outbox, so the state and the attention budget stay as they are.

It cleans up after a failure too, and names what it could not remove. If it is killed, the next proof closes its Issue.
"""

from six6_bot.setup.proof.issue import prove_issue
from six6_bot.setup.proof.push import prove_push
from six6_bot.setup.proof.rerun import prove_rerun
from six6_bot.setup.proof.trial import Step, Trial

_WHY_NO_PULL_REQUEST = (
    'One cannot be deleted. It needs "Allow GitHub Actions to create and approve pull requests" in the settings.'
)


def prove(trial: Trial) -> list[Step]:
    """Returns the result of each write and of each clean-up. A write that fails stops only those that need it."""
    for part in (prove_push, prove_issue, prove_rerun):
        part(trial)
    trial.skip("Open a draft pull request", _WHY_NO_PULL_REQUEST)
    return trial.steps
