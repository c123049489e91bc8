"""A GitHub App on the fake GitHub: it checks signatures, and each token reaches only what it was made for."""

import re
from datetime import timedelta
from functools import cache

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.fakes import shapes
from tests.fakes.failure import Failure

_APP_ID = "7"
_PAGE_SIZE = 20


@cache
def private_key(name="app"):
    """Returns an RSA key as PEM text. The same name gives the same key within a process."""
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    ).decode()


class FakeApp:
    """Installs itself on a fake GitHub, where the bot then acts as `my-six6[bot]`."""

    def __init__(self, github):
        self.github = github
        self.tokens = {}
        """For each token that was given out, the repositories that it was made for, without their owner."""
        self.not_installed = set()
        self.permissions = {"contents": "write", "issues": "write", "actions": "write"}
        self.variables = {"SIX6_APP_ID": _APP_ID, "SIX6_APP_KEY": private_key(), "GITHUB_TOKEN": ""}
        github.app = self
        github.login = "my-six6[bot]"

    def admits(self, token, path):
        """Returns whether the App gave out this token. A private repository that it was not made for is a 404."""
        if token not in self.tokens:
            return False
        match = re.match(r"/repos/([^/]+/[^/]+)", path)
        repo = self.github.repos.get(match[1]) if match else None
        if repo and repo.private and repo.name.partition("/")[2] not in self.tokens[token]:
            raise Failure(404, "Not Found")
        return True

    def route(self, method, path, query, token, body):
        """Answers a request to one of the App's own endpoints, and returns None for any other."""
        if path == "/installation/repositories" and token in self.tokens:
            return self._list_repositories(int(query.get("page", 1)))
        if not path.endswith(("/installation", "/access_tokens")):
            return None
        _check_signature(token)
        if method == "GET":
            return self._installation(path.removeprefix("/repos/").removesuffix("/installation"))
        return self._new_token(body)

    def _installation(self, repo_name):
        if repo_name in self.not_installed:
            raise Failure(404, "Not Found")
        return 200, shapes.installation(self.permissions), {}

    def _new_token(self, body):
        token = f"installation-token-{next(self.github.ids)}"
        self.tokens[token] = body.get("repositories", [])
        expires_at = f"{self.github.clock.now + timedelta(hours=1):%Y-%m-%dT%H:%M:%SZ}"
        permissions = body.get("permissions", self.permissions)
        return 201, {"token": token, "expires_at": expires_at, "permissions": permissions}, {}

    def _list_repositories(self, page):
        repos = list(self.github.repos.values())
        end = page * _PAGE_SIZE
        listed = [shapes.repository(repo) for repo in repos[end - _PAGE_SIZE : end]]
        headers = {}
        if end < len(repos):
            headers["Link"] = f'<{self.github.url}/installation/repositories?page={page + 1}>; rel="next"'
        return 200, {"total_count": len(repos), "repositories": listed}, headers


def _check_signature(token):
    """Refuses a JSON web token that the App's key did not sign."""
    public_key = serialization.load_pem_private_key(private_key().encode(), None).public_key()
    try:
        jwt.decode(token, public_key, algorithms=["RS256"], issuer=_APP_ID)
    except jwt.PyJWTError:
        raise Failure(401, "A JSON web token could not be decoded") from None
