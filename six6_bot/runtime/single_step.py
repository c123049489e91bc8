"""Runs one step that changes the state and has a result, for commands such as `remember` and `import`."""

from collections.abc import Callable
from typing import TypeVar

from six6_bot.modules import Context
from six6_bot.protocol.findings import Thought
from six6_bot.runtime.run import Run

Result = TypeVar("Result")
Step = Callable[[Context], tuple[list[Thought], Result]]
"""Stages changes, and returns its thoughts and a result for the caller. With no thought, nothing is saved."""


def run_single_step(run: Run, job: str, step: Step[Result]) -> Result:
    """Runs and publishes a step under a job's name, and returns its result. The caller holds the lock.

    A step that loses the race to push is run again, so the result is that of its last attempt.
    """
    results = []

    def attempt(context: Context) -> list[Thought]:
        thoughts, result = step(context)
        results.append(result)
        return thoughts

    run.execute_step(job, attempt)
    return results[-1]
