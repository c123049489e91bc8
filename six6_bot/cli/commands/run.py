"""`six6 run`, and the other names under which a run can be started."""

from collections.abc import Callable
from typing import Annotated, Literal

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.last_run import noting_the_run
from six6_bot.cli.options import BaseDir, Json, Live
from six6_bot.cli.run_report import report_run
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol import jobs

_JOB_BY_COMMAND = {job.command.name: job for job in jobs.JOBS if job.command}
HELP_BY_COMMAND = {
    "run": "Do everything that is due, then print the brief.",
    **{job.command.name: job.command.help for job in jobs.JOBS if job.command},
}
_JOB_BY_BEAT = {"heartbeat": jobs.AUTOLOOP, "daily": jobs.TOPIC_LAB, "nightly": jobs.MEDITATION, "idle": jobs.DAYDREAM}


def make_command(name: str) -> Callable[..., None]:
    """Returns the function for a command of `HELP_BY_COMMAND`. All but `run` request their job."""
    requested_job = _JOB_BY_COMMAND.get(name)

    def command(base_dir: BaseDir = None, live: Live = False, as_json: Json = False) -> None:
        _run_and_report(Environment(base_dir, live=live), requested_job, as_json=as_json)

    return command


def pulse(
    beat: Annotated[Literal["heartbeat", "daily", "nightly", "idle"], typer.Argument()],
    base_dir: BaseDir = None,
    live: Live = False,
    as_json: Json = False,
) -> None:
    """six6's names for autoloop, topic-lab, meditate and daydream."""
    _run_and_report(Environment(base_dir, live=live), _JOB_BY_BEAT[beat], as_json=as_json)


def _run_and_report(environment: Environment, requested_job: jobs.Job | None, *, as_json: bool) -> None:
    with noting_the_run(environment), Wiring(environment).locked_run(requested_job=requested_job) as run:
        notices = run.execute()
        report_run(environment, run, notices, as_json=as_json)
