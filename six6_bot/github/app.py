"""Acts as a GitHub App, whose key is exchanged for a token that lasts an hour and reaches one repository."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import jwt
import requests
from github import Auth, Github, GithubException

from six6_bot.protocol.errors import Forbidden, ForgeError, RateLimited, UsageError
from six6_bot.text.redact import register_secret

_TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class Grant:
    """An installation token, and what it may do."""

    token: str = field(repr=False)
    permissions: dict[str, str]
    login: str = ""
    """The account that the token acts as, such as `my-six6[bot]`."""


class _JsonResponse(NamedTuple):
    headers: dict[str, Any]
    body: Any


class App:
    """A GitHub App, known by its id and its private key."""

    def __init__(self, api_url: str, app_id: str, key: str) -> None:
        self._api_url = api_url.rstrip("/")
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
        return self._create_token(repo, {"repositories": [name]})

    def repositories(self, repo: str) -> list[dict[str, Any]]:
        """Returns all repositories of the installation that covers `repo`, read with a token for metadata alone."""
        grant = self._create_token(repo, {"permissions": {"metadata": "read"}})
        auth = Auth.Token(grant.token)
        repositories: list[dict[str, Any]] = []
        page = "/installation/repositories?per_page=100"
        while page:
            response = self._request(auth, "GET", page, repo)
            repositories += response.body["repositories"]
            page = _next_page(response)
        return repositories

    def _create_token(self, repo: str, scope: dict[str, object]) -> Grant:
        """Returns a token of the installation that covers `repo`, narrowed to `scope`."""
        installation = self._request(self._auth, "GET", f"/repos/{repo}/installation", repo).body
        path = f"/app/installations/{installation['id']}/access_tokens"
        granted = self._request(self._auth, "POST", path, repo, scope).body
        register_secret(granted["token"])
        slug = installation.get("app_slug")
        return Grant(granted["token"], granted.get("permissions") or {}, f"{slug}[bot]" if slug else "")

    def _request(self, auth: Auth.Auth, method: str, path: str, repo: str, body: object = None) -> _JsonResponse:
        """Sends one request, or raises a ForgeError. `repo` is only for the error's message."""
        client = Github(
            auth=auth, base_url=self._api_url, timeout=_TIMEOUT_SECONDS, retry=None, api_version="2022-11-28"
        )
        try:
            headers, data = client.requester.requestJsonAndCheck(method, path, input=body)
        except GithubException as error:
            raise _as_forge_error(error, repo) from None
        except (requests.RequestException, RuntimeError, AssertionError, ValueError) as error:
            message = f"GitHub gave no usable answer ({type(error).__name__})"
            raise ForgeError(message, "The next run tries again.") from None
        return _JsonResponse(headers, data)


def _next_page(response: _JsonResponse) -> str:
    """Returns the address of the next page, or "" on the last."""
    for link in requests.utils.parse_header_links(response.headers.get("link", "")):
        if link.get("rel") == "next":
            return link["url"]
    return ""


def _as_forge_error(error: GithubException, repo: str) -> ForgeError:
    """Returns the error, with its remedy, for a request that GitHub refused the App."""
    if error.status == 401:
        remedy = "Check that SIX6_APP_ID and SIX6_APP_KEY are of one App."
        return Forbidden("GitHub does not accept the App's key", remedy)
    if error.status == 429 or "rate limit" in str(error.data).lower():
        return RateLimited("GitHub's rate limit is reached", "The next run goes on from here.")
    if error.status in (403, 404, 422):
        return Forbidden(f"The App is not installed on {repo}", "Install it there, under the App's Install App page.")
    return ForgeError(f"GitHub answered with status {error.status}", "The next run tries again.")
