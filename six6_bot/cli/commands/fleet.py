"""`six6 fleet`: a hub repository gives each of many others an ordinary run."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live
from six6_bot.cli.output import print_json, print_message, print_text
from six6_bot.cli.wiring import Wiring
from six6_bot.fleet.results import (
    combined_brief,
    load_results,
    matrix_jobs,
    repos_in_matrix,
    save_result,
    usable_repos,
    without_excluded,
)
from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.settings import repository

if TYPE_CHECKING:
    from six6_bot.github.app import App

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Run many repositories from one hub.")


@app.command()
def plan(base_dir: BaseDir = None, live: Live = False) -> None:
    """Print the jobs as JSON, for a matrix."""
    environment = Environment(base_dir)
    github_app = _require_app(environment)
    hub_is_public = _is_public(environment)
    settings = environment.settings.fleet
    repos = settings.repos
    if not repos:
        usable = usable_repos(github_app.repositories(environment.repo), environment.repo)
        repos = [name for name, is_private in usable.items() if not (is_private and hub_is_public)]
        if left_out := len(usable) - len(repos):
            print_message(f"{left_out} private repositories are left out, because this hub is public.")
    jobs = matrix_jobs(without_excluded(repos, settings.exclude), settings.per_job)
    environment.set_step_output("shards", json.dumps(jobs))
    print_json(jobs)


@app.command()
def run(
    repos: Annotated[list[str], typer.Argument(metavar="OWNER/NAME...")], base_dir: BaseDir = None, live: Live = False
) -> None:
    """Give each repository a run with its own token, and keep the results in fleet/ below the base directory."""
    from six6_bot.fleet.members import Hub  # It imports PyGithub, which most commands do not need.

    try:
        repos = [repository(repo) for repo in repos]
    except ValueError as error:
        raise UsageError(str(error)) from None
    environment = Environment(base_dir)
    hub = Hub(
        app=_require_app(environment),
        api_url=environment.api_url,
        server=environment.server,
        root=environment.root,
        variables=environment.variables,
        is_public=_is_public(environment),
        live=live,
        seconds_per_run=environment.settings.deadline.total_seconds(),
    )
    any_failed = False
    for result in hub.run_members(repos, environment.now):
        save_result(environment.base_dir, result)
        print_text(f"{result.repo}: {result.failure or result.tally}")
        any_failed |= bool(result.failure)
    if any_failed:
        raise typer.Exit(1)


@app.command()
def brief(base_dir: BaseDir = None, live: Live = False) -> None:
    """Print one brief for all the results in fleet/ below the base directory."""
    environment = Environment(base_dir)
    results = load_results(environment.base_dir)
    planned_repos = repos_in_matrix(environment.variable("SIX6_SHARDS"))
    text = combined_brief(results, planned_repos)
    environment.add_to_job_summary(text)
    print_text(text)


def _require_app(environment: Environment) -> "App":
    if environment.app is None or not environment.repo:
        remedy = "Set SIX6_APP_ID and SIX6_APP_KEY, and install the App on the hub and on each repository."
        raise UsageError("A fleet needs a GitHub App, which gives each repository a token of its own", remedy)
    return environment.app


def _is_public(environment: Environment) -> bool:
    """Returns whether anyone can read the hub, and so its logs."""
    return not Wiring(environment).forge.repository(environment.repo).private
