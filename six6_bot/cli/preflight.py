"""What `doctor` finds out about GitHub and the models, by reading alone."""

import json
from collections.abc import Callable, Iterator

from six6_bot.adapters.http import Http
from six6_bot.adapters.state_backends import BRANCH, StateBranch
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol.errors import Level, Notice, Six6Error
from six6_bot.protocol.forge import Repository
from six6_bot.protocol.ports import Endpoint
from six6_bot.senses import workflows

_NEEDED = {"contents": "write", "issues": "write", "actions": "read"}


def preflight(wiring: Wiring) -> Iterator[Notice]:
    environment = wiring.environment
    for endpoint in dict.fromkeys(wiring.endpoints.values()):
        yield _model(endpoint)
    if not environment.has_credentials:
        return
    for repo in wiring.repos:
        try:
            about = wiring.forge.repository(repo)
        except Six6Error as error:
            yield Notice(f"{repo} repository", "error", f"{repo}: {error.message}", error.remedy)
            continue
        yield Notice(f"{repo} repository", "note", f"The token can see {repo}")
        if repo == environment.repo:
            yield from _home(wiring, about)


def _home(wiring: Wiring, about: Repository) -> Iterator[Notice]:
    environment, forge, repo = wiring.environment, wiring.forge, wiring.environment.repo
    # A local mind works without any of this, so there it is only a warning.
    level: Level = "error" if environment.live else "warn"
    if about.private:
        yield Notice("visibility", "note", f"{repo} is private, and so are {BRANCH} and the bot's Issues")
    else:
        remedy = "For a private mind, use a private copy of the repository."
        yield Notice(
            "visibility", "note", f"{repo} is public, so anyone can read {BRANCH} and the bot's Issues", remedy
        )
    if about.has_issues:
        yield from _tried(
            "issues", level, "Issues are on, and can be read", lambda: forge.issues(repo, environment.now)
        )
    else:
        remedy = "Turn them on under Settings > General > Features."
        yield Notice(f"{repo} conversation", level, f"{repo}: Issues are switched off", remedy)
    yield from _permissions(wiring, about, level)
    if isinstance(environment.backend, StateBranch):
        yield from _tried(
            "push", level, f"git may push to {BRANCH}, unless a branch rule forbids it", environment.backend.try_push
        )
    try:
        listed = forge.workflows(repo)
    except Six6Error as error:
        yield error.notice(workflows.WORKFLOWS, "warn")
        return
    if not any(workflows.is_ours(workflow.name) for workflow in listed):
        remedy = (
            "In a fork, turn them on under the Actions tab. Elsewhere run `six6 install`, unless cron starts the bot."
        )
        yield Notice(workflows.WORKFLOWS, "info", f"{repo} has no workflow of six6", remedy)
    else:
        yield from list(workflows.disabled(listed)) or [
            Notice(workflows.WORKFLOWS, "note", "The workflows are enabled")
        ]


def _permissions(wiring: Wiring, about: Repository, level: Level) -> Iterator[Notice]:
    grant = wiring.environment.grant
    if grant is not None:
        lacking = [
            f"{name}: {need}" for name, need in _NEEDED.items() if grant.permissions.get(name) not in (need, "write")
        ]
        remedy = "Add it under the App's Permissions, and accept that in its installation."
        yield from (Notice("permissions", level, f"The App lacks `{need}`", remedy) for need in lacking)
    elif about.permissions.get("pull") and not about.permissions.get("push"):
        yield Notice("permissions", level, "The token's user has no write access", "Use a token of someone who has.")
    else:
        told = "Whether the token may write Issues, because GitHub tells that only on a write"
        yield Notice("permissions", "info", told, "It needs `issues: write`.")


def _tried(name: str, level: Level, told: str, attempt: Callable[[], object]) -> Iterator[Notice]:
    try:
        attempt()
    except Six6Error as error:
        yield error.notice(name, level)
    else:
        yield Notice(name, "note", told)


def _model(endpoint: Endpoint) -> Notice:
    """Lists the provider's models, which costs nothing."""
    name = f"endpoint of {endpoint.model}"
    try:
        status, body = Http().probe(f"{endpoint.base_url}/models", endpoint.api_key)
    except Six6Error as error:
        return Notice(name, "error", f"{endpoint.model}: {error.message}", "Check LLM_API_BASE, or its `base_url`.")
    if status in (401, 403):
        return Notice(name, "error", f"{endpoint.model}: the provider refused the key", "Replace the key.")
    try:
        served = [str(model["id"]) for model in json.loads(body)["data"]]
    except (ValueError, TypeError, KeyError):
        return Notice(name, "note", f"The endpoint of {endpoint.model} answers, and does not list its models")
    # A server with one model answers to any name, and some put a prefix or a tag on theirs.
    if len(served) > 1 and not any(endpoint.model in model for model in served):
        return Notice(
            name, "warn", f"The provider does not list {endpoint.model}", "Check LLM_MODEL: models are retired often."
        )
    return Notice(name, "note", f"The endpoint of {endpoint.model} answers")
