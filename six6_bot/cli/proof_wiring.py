"""Builds the proof of a deployment, and its report, from the environment."""

import platform
from contextlib import suppress

from six6_bot import __version__
from six6_bot.cli.environment import Environment
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.health import Health
from six6_bot.setup.proof import prove
from six6_bot.setup.proof.report import ProofReport
from six6_bot.setup.proof.trial import Step, Trial
from six6_bot.store.branch.backends import StateBranch


def prove_deployment(wiring: Wiring, access: RepoAccess | None, health: Health) -> ProofReport:
    """Tries the writes, unless `access` is None because GitHub could not be read. The caller holds the lock."""
    steps = _try_writes(wiring, access) if access else []
    return ProofReport(health, steps, _set_up(wiring), _private_names(wiring))


def _try_writes(wiring: Wiring, access: RepoAccess) -> list[Step]:
    environment = wiring.environment
    branch = environment.backend
    if not isinstance(branch, StateBranch):
        return []
    run_id = environment.variable("GITHUB_RUN_ID")
    is_own_run = environment.is_in_home_workflow and run_id.isdecimal()
    return prove(Trial(wiring.forge, branch, access, environment.now, int(run_id) if is_own_run else None))


def _set_up(wiring: Wiring) -> dict[str, str]:
    environment = wiring.environment
    git_version = environment.git.ask("version") or "no git"
    return {
        "Version": f"six6-bot {__version__}, Python {platform.python_version()}, {git_version}, {platform.system()}",
        "Started": "on Actions" if environment.is_in_home_workflow else "outside Actions",
        "Token": _kind_of_token(environment),
        "Models": ", ".join(wiring.models_in_use()) or "none",
    }


def _kind_of_token(environment: Environment) -> str:
    if environment.app:
        return "an App's"
    workflow_token = environment.variable("SIX6_WORKFLOW_TOKEN")
    if not workflow_token:
        return "from GITHUB_TOKEN"
    return "the workflow's own" if workflow_token == environment.token else "one given to the action"


def _private_names(wiring: Wiring) -> dict[str, str]:
    """Returns a stand-in for the mind's folder, and for each repository that is not known to be public."""
    names = {str(wiring.environment.base_dir): "BASE-DIR"}
    for number, repo in enumerate(wiring.repos):
        if not _is_public(wiring, repo):
            names[repo] = f"WATCHED/REPO-{number}" if number else "OWNER/REPO"
    return names


def _is_public(wiring: Wiring, repo: str) -> bool:
    with suppress(Six6Error):
        return not wiring.forge.repository(repo).private
    return False
