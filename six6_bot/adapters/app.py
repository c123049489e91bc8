"""Acting as a GitHub App: its key buys a token that lasts an hour and reaches one repository."""

from dataclasses import dataclass, field
from typing import Any

import jwt
import requests
from github import Auth, Github, GithubException

from six6_bot.protocol.errors import Forbidden, ForgeError, RateLimited, UsageError
from six6_bot.text.redact import keep_secret


@dataclass(frozen=True)
class Grant:
    token: str = field(repr=False)
    permissions: dict[str, str]


class App:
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
        return self._grant(repo, {"repositories": [repo.partition("/")[2]]})

    def repositories(self, beside: str) -> list[dict[str, Any]]:
        """Those of the installation that covers `beside`. The token for this can read nothing but their names."""
        auth = Auth.Token(self._grant(beside, {"permissions": {"metadata": "read"}}).token)
        found: list[dict[str, Any]] = []
        page = "/installation/repositories?per_page=100"
        while page:
            headers, data = self._request(auth, "GET", page, beside)
            found += data["repositories"]
            links = requests.utils.parse_header_links(headers.get("link", ""))
            page = next((link["url"] for link in links if link.get("rel") == "next"), "")
        return found

    def _grant(self, repo: str, scope: dict[str, object]) -> Grant:
        installation = self._request(self._auth, "GET", f"/repos/{repo}/installation", repo)[1]
        path = f"/app/installations/{installation['id']}/access_tokens"
        granted = self._request(self._auth, "POST", path, repo, scope)[1]
        keep_secret(granted["token"])
        return Grant(granted["token"], granted.get("permissions") or {})

    def _request(self, auth: Auth.Auth, verb: str, path: str, repo: str, body: object = None) -> tuple[Any, Any]:
        client = Github(auth=auth, base_url=self._api_url, timeout=20, retry=None, api_version="2022-11-28")
        try:
            return client.requester.requestJsonAndCheck(verb, path, input=body)
        except GithubException as error:
            raise _explained(error, repo) from None
        except (requests.RequestException, RuntimeError, AssertionError, ValueError) as error:
            raise ForgeError(
                f"GitHub gave no usable answer ({type(error).__name__})", "The next run tries again."
            ) from None


def _explained(error: GithubException, repo: str) -> ForgeError:
    if error.status == 401:
        return Forbidden(
            "GitHub does not accept the App's key", "Check that SIX6_APP_ID and SIX6_APP_KEY are of one App."
        )
    if error.status == 429 or "rate limit" in str(error.data).lower():
        return RateLimited("GitHub's rate limit is reached", "The next run goes on from here.")
    if error.status in (403, 404, 422):
        return Forbidden(f"The App is not installed on {repo}", "Install it there, under the App's Install App page.")
    return ForgeError(f"GitHub answered with status {error.status}", "The next run tries again.")
