"""`six6 doctor`, and its proof of a deployment."""

import platform
from contextlib import suppress
from typing import Annotated

import typer

from six6_bot import __version__
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Json, Live
from six6_bot.cli.output import print_json, print_text
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.errors import ForgeError, Notice, NotRecorded, Six6Error, UsageError
from six6_bot.protocol.health import Health
from six6_bot.runtime.notifying import as_warnings, stored_faults
from six6_bot.setup.doctor import check_health
from six6_bot.setup.preflight import GitHubPreflight, check_endpoint
from six6_bot.setup.proof import prove
from six6_bot.setup.proof.report import ProofReport
from six6_bot.setup.proof.trial import Step, Trial
from six6_bot.sources.http import Http
from six6_bot.store.branch.backends import StateBranch
from six6_bot.text.phrases import sentence
from six6_bot.text.templates import render

Prove = Annotated[
    bool, typer.Option("--prove", help="With --live: try each write that a run needs, and close what that opens.")
]


def doctor(base_dir: BaseDir = None, live: Live = False, as_json: Json = False, prove: Prove = False) -> None:
    """Check the token, the repository, the workflows, the models and the state. Each fault has its remedy."""
    if prove and not live:
        raise UsageError("--prove tries writes on GitHub, so it needs --live", "Run: six6 doctor --live --prove")
    environment = Environment(base_dir, live=live)
    wiring = Wiring(environment)
    models = wiring.models_in_use()
    with environment.locked() as store:
        access, setup_notices = _check_setup(wiring)
        health = check_health(store, environment.settings, setup_notices, models, environment.now)
        if not live:
            store.commit()
        if prove:
            report = ProofReport(health, _try_writes(wiring, access), _describe_setup(wiring), _private_names(wiring))
            _report_proof(environment, report, as_json=as_json)
            return
    if as_json:
        print_json(health.as_data())
    else:
        _print_health(health, models)
    if health.status == "error":
        raise typer.Exit(1)


def _check_setup(wiring: Wiring) -> tuple[RepoAccess | None, list[Notice]]:
    """Sets up as a run would and fetches the state. If that works, it checks the endpoints and GitHub too.

    Returns the rights that a run would have, or None if it could not start, and the results.
    """
    environment = wiring.environment
    notices = list(wiring.model_notices)
    try:
        run = wiring.whole_run()
        notices += run.setup_notices
        environment.backend.refresh()
        preflight = _github_preflight(wiring) if environment.has_credentials else None
    except (ForgeError, NotRecorded) as error:
        return None, [*notices, error.notice("GitHub")]
    for endpoint in dict.fromkeys(wiring.endpoints.values()):
        notices.append(check_endpoint(endpoint, Http().probe))
    if run.notifier:
        notices += as_warnings(run.notifier.address_faults() or stored_faults(environment.store))
    if preflight:
        notices += preflight.notices(wiring.repos)
    return run.access, notices


def _github_preflight(wiring: Wiring) -> GitHubPreflight:
    environment = wiring.environment
    return GitHubPreflight(
        forge=wiring.forge,
        app_permissions=environment.grant.permissions if environment.grant else None,
        branch=environment.backend if isinstance(environment.backend, StateBranch) else None,
        home=environment.repo,
        now=environment.now,
    )


def _print_health(health: Health, models: list[str]) -> None:
    for check in health.own_checks():
        label = "not seen" if check.unseen else check.status
        print_text(f"{label}: {sentence(check.message)} {check.remedy}")
    about_models = f"Models: {', '.join(models)}." if models else "No model, so rules work alone."
    print_text(f"Health: {health.status}. {about_models}")


def _report_proof(environment: Environment, report: ProofReport, *, as_json: bool) -> None:
    """Prints the report, and exits 1 if the proof has failed. The job's summary also has it as text to copy."""
    markdown = report.as_markdown()
    environment.add_to_job_summary(render("proof/summary", report=markdown.strip()))
    if as_json:
        print_json(report.as_data())
    else:
        print_text(markdown)
    if report.has_failed:
        raise typer.Exit(1)


def _try_writes(wiring: Wiring, access: RepoAccess | None) -> list[Step]:
    """Tries the writes, unless `access` is None because GitHub could not be read. The caller holds the lock."""
    environment = wiring.environment
    branch = environment.backend
    if not access or not isinstance(branch, StateBranch):
        return []
    own_run_id = environment.run_id if environment.is_in_home_workflow else 0
    return prove(Trial(wiring.forge, branch, access, environment.now, own_run_id))


def _describe_setup(wiring: Wiring) -> dict[str, str]:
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
