"""`six6 doctor`."""

import typer

from six6_bot.adapters.http import Http
from six6_bot.adapters.state_backends import BRANCH, StateBranch
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Json, Live
from six6_bot.cli.output import print_json, print_text
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol.errors import ForgeError, Notice, NotRecorded
from six6_bot.protocol.health import Health
from six6_bot.runtime.doctor import check_health
from six6_bot.runtime.preflight import GitHubPreflight, check_endpoint
from six6_bot.text.phrases import sentence


def doctor(base_dir: BaseDir = None, live: Live = False, as_json: Json = False) -> None:
    """Check the token, the repository, the workflows, the models and the state. Each fault has its remedy."""
    environment = Environment(base_dir, live=live)
    wiring = Wiring(environment)
    models = wiring.models_in_use()
    with environment.locked() as store:
        setup_notices = _check_setup(wiring)
        health = check_health(store, environment.settings, setup_notices, models, environment.now)
        if not live:
            store.commit()
    if as_json:
        print_json(health.as_data())
    else:
        _print_health(health, models)
    if health.status == "error":
        raise typer.Exit(1)


def _check_setup(wiring: Wiring) -> list[Notice]:
    """Sets up as a run would and fetches the state. If that works, it checks the endpoints and GitHub too."""
    environment = wiring.environment
    notices = list(wiring.model_notices)
    try:
        notices += wiring.run_setup().notices
        environment.backend.refresh()
    except (ForgeError, NotRecorded) as error:
        return [*notices, error.notice("GitHub")]
    for endpoint in dict.fromkeys(wiring.endpoints.values()):
        notices.append(check_endpoint(endpoint, Http().probe))
    if environment.has_credentials:
        notices += _github_preflight(wiring).notices()
    return notices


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
