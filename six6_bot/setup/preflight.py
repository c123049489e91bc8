"""The checks that `six6 doctor` makes of GitHub and of the models' endpoints. They only read."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus

from six6_bot.agent.model import Endpoint
from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import Level, Notice, Six6Error
from six6_bot.protocol.forge import Repository
from six6_bot.sources.github import own_workflows
from six6_bot.store.branch.backends import BRANCH, StateBranch

Probe = Callable[[str, Mapping[str, str]], tuple[int, bytes]]
"""Takes an address and headers, and returns the status and the body of the response."""

PERMISSIONS = "permissions"
"""The name of the check on what the token may do."""
_KEY_REFUSED = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
_ANTHROPIC_VERSION = {"anthropic-version": "2023-06-01"}
_NEEDED_PERMISSIONS = {"contents": "write", "issues": "write", "actions": "read"}


def check_endpoint(endpoint: Endpoint, probe: Probe) -> Notice:
    """Checks an endpoint, its key and its model by listing the provider's models, which costs nothing."""
    model = endpoint.model
    source = f"endpoint of {model}"
    try:
        status, body = _list_models(endpoint, probe)
    except Six6Error as error:
        return Notice(source, "error", f"{model}: {error.message}", "Check LLM_API_BASE, or its `base_url`.")
    if status in _KEY_REFUSED:
        return Notice(source, "error", f"{model}: the provider refused the key", "Replace the key.")
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR and status != HTTPStatus.NOT_IMPLEMENTED:
        message = f"{model}: the provider is out of service ({status}), so the key was not checked"
        return Notice(source, "warn", message, "Try again later.")
    try:
        page = json.loads(body)
        listed_names = [str(entry["id"]) for entry in page["data"]]
    except (ValueError, TypeError, KeyError):
        return Notice(source, "note", f"The endpoint of {model} answers, and does not list its models")
    # A server with one model answers to any name, and some put a prefix or a tag on theirs.
    is_listed = any(model in name for name in listed_names)
    if len(listed_names) > 1 and not is_listed and not page.get("has_more"):
        remedy = "Check LLM_MODEL: models are retired often."
        return Notice(source, "warn", f"The provider does not list {model}", remedy)
    return Notice(source, "note", f"The endpoint of {model} answers")


def _list_models(endpoint: Endpoint, probe: Probe) -> tuple[int, bytes]:
    """Returns the status and the body of the endpoint's list of models.

    Anthropic takes a Bearer key for completions, but wants its own header here, also behind a proxy. So a key that is
    refused is offered to the same address once more in that way.
    """
    url = f"{endpoint.base_url}/models"
    status, body = probe(url, {"Authorization": f"Bearer {endpoint.api_key}"})
    if status not in _KEY_REFUSED:
        return status, body
    with suppress(Six6Error):
        second_status, second_body = probe(url, {"x-api-key": endpoint.api_key, **_ANTHROPIC_VERSION})
        if second_status == HTTPStatus.OK:
            # A list that is open to callers with no key says nothing about this one.
            status_without_key, _ = probe(url, _ANTHROPIC_VERSION)
            if status_without_key != HTTPStatus.OK:
                return second_status, second_body
    return status, body


def issues_are_off(repo: str, level: Level) -> Notice:
    """Returns the notice for a repository that has no Issues, in the same words for `doctor` and for a run."""
    remedy = "Turn them on under Settings > General > Features."
    return Notice(f"{repo} conversation", level, f"{repo}: Issues are switched off", remedy)


@dataclass(frozen=True)
class GitHubPreflight:
    """Checks that the token can see every repository, and that the home repository is ready for the bot."""

    forge: Forge
    app_permissions: Mapping[str, str] | None
    """None when the token is not an App's."""
    branch: StateBranch | None
    """None for a local mind."""
    home: str
    now: datetime

    def notices(self, repos: Sequence[str]) -> Iterator[Notice]:
        """Makes the checks, and yields the result of each."""
        for repo in repos:
            source = f"{repo} repository"
            try:
                repository = self.forge.repository(repo)
            except Six6Error as error:
                yield Notice(source, "error", f"{repo}: {error.message}", error.remedy)
                continue
            yield Notice(source, "note", f"The token can see {repo}")
            if repo == self.home:
                yield from self._check_home(repository)

    @property
    def _fault_level(self) -> Level:
        """A local mind neither posts nor pushes, so for it a fault of the home repository is only a warning."""
        return "error" if self.branch else "warn"

    def _check_home(self, repository: Repository) -> Iterator[Notice]:
        yield self._check_visibility(repository)
        yield self._check_issues(repository)
        yield from self._check_permissions(repository)
        if self.branch:
            success = f"git may push to {BRANCH}, unless a branch rule forbids it"
            yield self._attempt("push", self.branch.try_push, success)
        yield from self._check_workflows()

    def _check_visibility(self, repository: Repository) -> Notice:
        what_is_stored = f"{BRANCH} and the bot's Issues"
        if repository.private:
            return Notice("visibility", "note", f"{self.home} is private, and so are {what_is_stored}")
        remedy = "For a private mind, use a private copy of the repository."
        return Notice("visibility", "note", f"{self.home} is public, so anyone can read {what_is_stored}", remedy)

    def _check_issues(self, repository: Repository) -> Notice:
        if not repository.has_issues:
            return issues_are_off(self.home, self._fault_level)
        return self._attempt("issues", lambda: self.forge.issues(self.home, self.now), "Issues are on, and can be read")

    def _check_permissions(self, repository: Repository) -> Iterator[Notice]:
        granted = self.app_permissions
        if granted is not None:
            remedy = "Add it under the App's Permissions, and accept that in its installation."
            for name, needed in _NEEDED_PERMISSIONS.items():
                if granted.get(name) not in (needed, "write"):
                    yield Notice(PERMISSIONS, self._fault_level, f"The App lacks `{name}: {needed}`", remedy)
        elif repository.permissions.get("pull") and not repository.permissions.get("push"):
            remedy = "Use a token of someone who has."
            yield Notice(PERMISSIONS, self._fault_level, "The token's user has no write access", remedy)
        else:
            message = "Whether the token may write Issues, because GitHub tells that only on a write"
            yield Notice(PERMISSIONS, "info", message, "It needs `issues: write`. `--prove` tries it.")

    def _check_workflows(self) -> list[Notice]:
        try:
            listed = self.forge.ci.workflows(self.home)
        except Six6Error as error:
            return [error.notice(own_workflows.WORKFLOWS, "warn")]
        if not any(own_workflows.is_bot_workflow(workflow.name) for workflow in listed):
            remedy = (
                "In a fork, turn them on under the Actions tab. "
                "Elsewhere run `six6 install`, unless cron starts the bot."
            )
            return [Notice(own_workflows.WORKFLOWS, "info", f"{self.home} has no workflow of six6", remedy)]
        faults = list(own_workflows.disabled(listed))
        return faults or [Notice(own_workflows.WORKFLOWS, "note", "The workflows are enabled")]

    def _attempt(self, source: str, request: Callable[[], object], success: str) -> Notice:
        """Makes a request, and returns its error or else a note with the text `success`."""
        try:
            request()
        except Six6Error as error:
            return error.notice(source, self._fault_level)
        return Notice(source, "note", success)
