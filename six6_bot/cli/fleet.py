"""`six6 fleet`: a hub repository gives each of many others an ordinary run."""

import json
import subprocess
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from six6_bot.adapters.git import Git, complaint, with_token
from six6_bot.adapters.state_backends import BRANCH
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live, aside, say, say_json
from six6_bot.cli.wiring import Wiring
from six6_bot.fleet.results import Line, Outcome, combined, shards
from six6_bot.protocol.errors import Six6Error, UsageError
from six6_bot.protocol.ports import Deadline
from six6_bot.protocol.settings import repository
from six6_bot.store.disk import write_atomically
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

fleet = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Run many repositories from one hub.")

_JOB_SECONDS = 50 * 60
_MARGIN_SECONDS = 120
_THE_HUBS_OWN = (
    "SIX6_APP_ID",
    "SIX6_APP_KEY",
    "SIX6_SECRETS",
    "GITHUB_STEP_SUMMARY",
    "GITHUB_OUTPUT",
    "GITHUB_WORKFLOW_REF",
)


def _hub(base_dir: Path | None) -> tuple[Environment, bool]:
    """The place, and whether its logs are public."""
    environment = Environment(base_dir)
    if environment.app is None or not environment.repo:
        remedy = "Set SIX6_APP_ID and SIX6_APP_KEY, and install the App on the hub and on each repository."
        raise UsageError("A fleet needs a GitHub App, which gives each repository a token of its own", remedy)
    return environment, not Wiring(environment).forge.repository(environment.repo).private


@fleet.command()
def plan(base_dir: BaseDir = None, live: Live = False) -> None:
    """Print the jobs as JSON, for a matrix."""
    environment, public = _hub(base_dir)
    wanted = environment.settings.fleet
    repos = wanted.repos
    if not repos and environment.app:
        listed = environment.app.repositories(environment.repo)
        usable = [
            r
            for r in listed
            if not r.get("archived") and r.get("has_issues", True) and r["full_name"] != environment.repo
        ]
        repos = [r["full_name"] for r in usable if not (public and r.get("private"))]
        if len(repos) < len(usable):
            aside(f"six6: {len(usable) - len(repos)} private repositories are left out, because this hub is public.")
    chosen = {repo.lower(): repo for repo in repos if not any(fnmatch(repo.lower(), p.lower()) for p in wanted.exclude)}
    jobs = shards(sorted(chosen.values()), wanted.per_job)
    environment.output("shards", json.dumps(jobs))
    say_json(jobs)


@fleet.command()
def run(
    repos: Annotated[list[str], typer.Argument(metavar="OWNER/NAME...")], base_dir: BaseDir = None, live: Live = False
) -> None:
    """Give each repository a run with its own token, and keep the results in fleet/ below the base directory."""
    try:
        repos = [repository(repo) for repo in repos]
    except ValueError as error:
        raise UsageError(str(error)) from None
    environment, public = _hub(base_dir)
    deadline, failed = Deadline(_JOB_SECONDS), False
    # Each hour starts elsewhere, so that the same ones are not always left over.
    first = int(environment.now.timestamp() // 3600) % len(repos)
    for repo in repos[first:] + repos[:first]:
        try:
            if deadline.left < environment.settings.deadline.total_seconds() / 2:
                raise Six6Error("Its job ran out of time before its turn", "Lower `fleet.per_job`.")
            outcome = _run_one(environment, repo, live=live, public=public)
        except (Six6Error, OSError) as error:
            outcome = Outcome(repo=repo, failure=one_line(str(error)))
        failed |= bool(outcome.failure)
        write_atomically(environment.base_dir / "fleet" / f"{repo.replace('/', '~')}.json", outcome.as_line().encode())
        say(f"{repo}: {outcome.failure or outcome.tally}")
    if failed:
        raise typer.Exit(1)


def _run_one(hub: Environment, repo: str, *, live: bool, public: bool) -> Outcome:
    """In a process of its own, which never sees the App's key."""
    from six6_bot.adapters.github import GitHub

    assert hub.app is not None
    grant = hub.app.grant(repo)
    if public and GitHub(hub.api_url, grant.token, hub.now).repository(repo).private:
        raise Six6Error("It is private, and this hub's logs are public", "Make the hub private.")
    variables = {name: value for name, value in hub.variables.items() if name not in _THE_HUBS_OWN}
    own = {"GITHUB_REPOSITORY": repo, "GITHUB_TOKEN": grant.token, "SIX6_HUB": str(hub.root)}
    own["SIX6_CAN_RERUN"] = str(grant.permissions.get("actions") == "write")
    with tempfile.TemporaryDirectory() as folder:
        git = Git(Path(folder), with_token(variables, grant.token, hub.server))
        cloned = git.attempt("clone", "--quiet", "--depth=50", "--", f"{hub.server}/{repo}.git", "checkout")
        if cloned.returncode:
            raise Six6Error(f"It cannot be cloned: {complaint(cloned)}")
        # -P keeps the checkout off the import path, where its files could stand in for our libraries.
        command = [
            sys.executable,
            "-P",
            "-m",
            "six6_bot",
            "run",
            "--json",
            "--base-dir",
            f"{folder}/mind",
            *["--live"] * live,
        ]
        seconds = hub.settings.deadline.total_seconds() + _MARGIN_SECONDS
        try:
            done = subprocess.run(
                command,
                cwd=f"{folder}/checkout",
                env=variables | own,
                capture_output=True,
                timeout=seconds,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise Six6Error("Its run did not end in time", "The next run goes on from its last push.") from None
    return _outcome(repo, f"{hub.server}/{repo}/tree/{BRANCH}", done)


def _outcome(repo: str, page: str, done: subprocess.CompletedProcess[bytes]) -> Outcome:
    outcome = Outcome(repo=repo, page=page)
    if done.returncode:
        said = done.stderr.decode(errors="replace")
        told = said.partition("six6: ")[2] or said.strip().rpartition("\n")[2]
        outcome.failure = shorten(one_line(told or f"It ended with status {done.returncode}."), 400)
    if done.stdout.strip():
        brief = json.loads(done.stdout)
        outcome.tally = brief["headline"].partition(": ")[2]
        for heading, lines in brief["sections"].items():
            outcome.lines += [
                Line(heading=heading, text=line["text"], link=next(iter(line["links"]), "")) for line in lines
            ]
    return outcome


@fleet.command()
def brief(base_dir: BaseDir = None, live: Live = False) -> None:
    """Print one brief for all the results in fleet/ below the base directory."""
    environment = Environment(base_dir)
    outcomes = []
    for path in sorted((environment.base_dir / "fleet").rglob("*.json")):
        try:
            outcomes.append(Outcome.model_validate_json(path.read_bytes()))
        except ValidationError:
            outcomes.append(Outcome(repo=path.stem.replace("~", "/"), failure="Its result cannot be read."))
    planned = [repo for job in json.loads(environment.variable("SIX6_SHARDS") or "[]") for repo in job["repos"].split()]
    text = combined(outcomes, planned)
    environment.summarise(text)
    say(text)
