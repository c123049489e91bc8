"""`six6 run`, and the other names under which a run can be started."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Literal

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.local_page import kept_current
from six6_bot.cli.options import BaseDir, Json, Live
from six6_bot.cli.run_report import report_run
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol import jobs
from six6_bot.protocol.errors import Six6Error, UsageError
from six6_bot.store.last_run import LastRun, note_run
from six6_bot.text.inert import one_line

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
    """Also notes the run on this machine, for the dashboard. A command that was used wrongly is no run."""
    try:
        with Wiring(environment).locked_run(requested_job=requested_job) as run:
            notices = run.execute()
            _note(environment, "")  # The errors of a run that came to its end are in the health file.
            report_run(environment, run, notices, as_json=as_json)
    except (UsageError, typer.Exit):
        raise
    except Exception as error:
        with kept_current(environment):
            _note(environment, str(error) if isinstance(error, Six6Error) else f"{type(error).__name__}: {error}")
        raise


def _note(environment: Environment, error: str) -> None:
    with suppress(OSError):  # The run's own error says more than this one would.
        environment.create_base_dir()
        note_run(environment.store, LastRun(at=environment.now, error=one_line(error)))
