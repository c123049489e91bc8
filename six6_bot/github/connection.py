"""Connects to GitHub. Importing this takes half a second, which a run with no token need not pay."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from github import Auth

from six6_bot.github.client import GitHubClient, Response
from six6_bot.github.forge import Forge
from six6_bot.github.identity import Identity
from six6_bot.protocol.errors import Forbidden


def connect(api_url: str, token: str, *, login: str = "", workflow_token: str = "", home: str = "") -> Forge:
    """Returns GitHub, read and written with a token.

    `login` is the account that the token acts as, where the caller knows that. If the token is a person's, the
    repository `home` is reached with `workflow_token` instead.
    """
    auth = Auth.Token(token) if token else None
    client = GitHubClient(api_url, auth)
    identity = Identity(client, login)
    if not home or workflow_token in ("", token):
        return Forge(client, identity)
    return Forge(_TwoTokenClient(api_url, auth, workflow_token, home, identity), identity, home)


class _TwoTokenClient(GitHubClient):
    """Reaches the home repository as the workflow, and all else with the other token, if that is a person's.

    Nobody is notified of their own posts, and a fine-grained personal token cannot read checks. What the workflow
    is refused, such as Dependabot's alerts, is tried as the person.
    """

    def __init__(
        self, api_url: str, auth: Auth.Auth | None, workflow_token: str, home: str, identity: Identity
    ) -> None:
        super().__init__(api_url, auth)
        self._workflow = GitHubClient(api_url, Auth.Token(workflow_token))
        self._identity = identity
        self._home = home.lower()
        self._home_paths = {f"/repos/{self._home}/"}

    def request(self, method: str, path: str, query: dict[str, str] | None = None, /, **body: object) -> Response:
        folder = f"{urlsplit(path).path.lower()}/"
        if any(home_path in folder for home_path in self._home_paths) and self._identity.person:
            with suppress(Forbidden):
                response = self._workflow.request(method, path, query, **body)
                if folder == f"/repos/{self._home}/":  # The links to further pages name a repository by its id.
                    self._home_paths.add(f"/repositories/{response.data.get('id')}/")
                return response
        return super().request(method, path, query, **body)

    def query(self, query: str, **variables: str | None) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        repo = f"{variables.get('owner')}/{variables.get('name')}".lower()
        if repo == self._home and self._identity.person:
            return self._workflow.query(query, **variables)
        return super().query(query, **variables)
