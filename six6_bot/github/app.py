"""Acts as a GitHub App, whose key is exchanged for a token that lasts an hour and reaches one repository."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import jwt
from github import Auth

from six6_bot.github.client import GitHubClient
from six6_bot.protocol.errors import BadToken, Forbidden, RateLimited, Refused, UsageError
from six6_bot.text.redact import register_secret


@dataclass(frozen=True)
class Grant:
    """An installation token, and what it may do."""

    token: str = field(repr=False)
    permissions: dict[str, str]
    login: str = ""
    """The account that the token acts as, such as `my-six6[bot]`."""


class App:
    """A GitHub App, known by its id and its private key."""

    def __init__(self, api_url: str, app_id: str, key: str) -> None:
        self._api_url = api_url
        # A key that was pasted into a one-line field has `\n` for its line breaks.
        self._auth = Auth.AppAuth(app_id, key.replace("\\n", "\n"))
        try:
            self._auth.create_jwt()
        except (jwt.PyJWTError, ValueError, TypeError, AttributeError):
            remedy = "Give the whole .pem file that GitHub generated, with its BEGIN and END lines."
            raise UsageError("SIX6_APP_KEY is not a private key", remedy) from None

    def grant(self, repo: str) -> Grant:
        """Returns a token for this repository alone."""
        _, _, name = repo.partition("/")
        return self._create_token(repo, repositories=[name])

    def repositories(self, repo: str) -> list[dict[str, Any]]:
        """Returns all repositories of the installation that covers `repo`, read with a token for metadata alone."""
        grant = self._create_token(repo, permissions={"metadata": "read"})
        client = GitHubClient(self._api_url, Auth.Token(grant.token))
        with _refusals_explained(repo):
            return [each for page in client.pages("/installation/repositories") for each in page["repositories"]]

    def _create_token(self, repo: str, **scope: object) -> Grant:
        """Returns a token of the installation that covers `repo`, narrowed to `scope`."""
        client = GitHubClient(self._api_url, self._auth)
        with _refusals_explained(repo):
            installation = client.data(f"/repos/{repo}/installation")
            granted = client.request("POST", f"/app/installations/{installation['id']}/access_tokens", **scope).data
        register_secret(granted["token"])
        slug = installation.get("app_slug")
        return Grant(granted["token"], granted.get("permissions") or {}, f"{slug}[bot]" if slug else "")


@contextmanager
def _refusals_explained(repo: str) -> Iterator[None]:
    """Gives GitHub's refusals the causes and remedies that they have for an App."""
    try:
        yield
    except RateLimited:
        raise
    except BadToken:
        remedy = "Check that SIX6_APP_ID and SIX6_APP_KEY are of one App."
        raise Forbidden("GitHub does not accept the App's key", remedy) from None
    except Refused:
        remedy = "Install it there, under the App's Install App page."
        raise Forbidden(f"The App is not installed on {repo}", remedy) from None
