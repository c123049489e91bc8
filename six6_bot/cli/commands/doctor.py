"""`six6 doctor`."""

from typing import Annotated

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Json, Live
from six6_bot.cli.output import print_json, print_text
from six6_bot.cli.proof_wiring import prove_deployment
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.errors import ForgeError, Notice, NotRecorded, UsageError
from six6_bot.protocol.health import Health
from six6_bot.setup.doctor import check_health
from six6_bot.setup.preflight import GitHubPreflight, check_endpoint
from six6_bot.setup.proof.report import ProofReport
from six6_bot.sources.http import Http
from six6_bot.store.branch.backends import BRANCH, StateBranch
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
            _report_proof(environment, prove_deployment(wiring, access, health), as_json=as_json)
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
        setup = wiring.run_setup()
        notices += setup.notices
        environment.backend.refresh()
    except (ForgeError, NotRecorded) as error:
        return None, [*notices, error.notice("GitHub")]
    for endpoint in dict.fromkeys(wiring.endpoints.values()):
        notices.append(check_endpoint(endpoint, Http().probe))
    if environment.has_credentials:
        notices += _github_preflight(wiring).notices()
    return setup.access, notices


def _github_preflight(wiring: Wiring) -> GitHubPreflight:
    environment = wiring.environment
    backend = environment.backend
    return GitHubPreflight(
        get_forge=lambda: wiring.forge,
        get_app_permissions=lambda: environment.grant.permissions if environment.grant else None,
        try_push=backend.try_push if isinstance(backend, StateBranch) else None,
        repos=wiring.repos,
        home=environment.repo,
        state_branch=BRANCH,
        live=environment.live,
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
