"""Chooses between a person's token and the workflow's, for each request."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from six6_bot.github.client import GitHubClient, Response
from six6_bot.protocol.errors import Forbidden


class TwoTokenClient(GitHubClient):
    """Reaches the home repository as the workflow, and all else with the other token, if that is a person's.

    Nobody is notified of their own posts, and a fine-grained personal token cannot read checks. What the workflow
    is refused, such as Dependabot's alerts, is tried as the person.
    """

    def __init__(
        self, api_url: str, token: str, timeout: int, *, workflow_token: str, home: str, is_personal: Callable[[], bool]
    ) -> None:
        super().__init__(api_url, token, timeout)
        self._workflow = GitHubClient(api_url, workflow_token, timeout)
        self._is_personal = is_personal
        self._home = home.lower()
        self._home_paths = {f"/repos/{self._home}/"}

    def request(self, method: str, path: str, query: dict[str, str] | None = None, /, **body: object) -> Response:
        folder = f"{urlsplit(path).path.lower()}/"
        if any(home_path in folder for home_path in self._home_paths) and self._is_personal():
            with suppress(Forbidden):
                response = self._workflow.request(method, path, query, **body)
                if folder == f"/repos/{self._home}/":  # The links to further pages name a repository by its id.
                    self._home_paths.add(f"/repositories/{response.data.get('id')}/")
                return response
        return super().request(method, path, query, **body)

    def query(self, query: str, **variables: str | None) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        repo = f"{variables.get('owner')}/{variables.get('name')}".lower()
        if repo == self._home and self._is_personal():
            return self._workflow.query(query, **variables)
        return super().query(query, **variables)
