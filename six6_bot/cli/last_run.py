"""Finds out when the bot last ran: from a file in this machine's cache, or else from GitHub.

The state cannot tell, since a run that is idle or fails leaves it as it was.
"""

from datetime import timedelta

from six6_bot.cli.environment import Environment
from six6_bot.cli.wiring import Wiring
from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import BadToken, Notice, Six6Error
from six6_bot.sources.github import own_workflows
from six6_bot.store.last_run import LastRun, noted_run

_CACHE_IS_ENOUGH_FOR = timedelta(hours=1)
_ERROR_BY_CONCLUSION = {
    "success": "",
    "failure": "Its job on Actions failed.",
    "timed_out": "Its job on Actions ran out of time.",
    "startup_failure": "Its workflow could not start.",
}
"""A skipped or a cancelled job says nothing about the bot."""


def find_last_run(environment: Environment) -> tuple[LastRun | None, list[Notice]]:
    """Returns the latest run that is known, and what asking GitHub for it has shown to be wrong."""
    noted = noted_run(environment.store)
    is_fresh = noted is not None and environment.now - noted.at < _CACHE_IS_ENOUGH_FOR
    if is_fresh or not (environment.live and environment.repo and environment.has_credentials):
        return noted, []
    try:
        forge = Wiring(environment).forge
        runs = _runs_on_actions(forge, environment.repo)
        notices = list(own_workflows.disabled(forge.ci.workflows(environment.repo)))
    except BadToken as error:
        return noted, [error.notice("GitHub")]
    except Six6Error as error:
        not_seen = f"The runs on Actions: {error.message}"  # An `info` is listed under the heading "Not seen".
        return noted, [Notice("last run", "info", not_seen, error.remedy)]
    if noted:
        runs.append(noted)
    return max(runs, key=lambda run: run.at, default=None), notices


def _runs_on_actions(forge: Forge, repo: str) -> list[LastRun]:
    """Returns the bot's runs among the newest of all workflows."""
    branch = forge.repository(repo).default_branch
    return [
        LastRun(at=run.updated_at or run.created_at, error=_ERROR_BY_CONCLUSION[run.conclusion], url=run.html_url)
        for run in forge.ci.runs(repo, branch, status="completed").items
        if own_workflows.is_bot_workflow(run.name) and run.conclusion in _ERROR_BY_CONCLUSION
    ]
