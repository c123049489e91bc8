"""A GitHub App on the fake GitHub: it checks signatures, and each token reaches only what it was made for."""

import re
from datetime import timedelta
from functools import cache

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.fakes import shapes
from tests.fakes.github import Failure


@cache
def private_key(name="app"):
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    ).decode()


class FakeApp:
    def __init__(self, github):
        self.github, self.tokens, self.not_installed = github, {}, set()
        self.permissions = {"contents": "write", "issues": "write", "actions": "write"}
        self.variables = {"SIX6_APP_ID": "7", "SIX6_APP_KEY": private_key(), "GITHUB_TOKEN": ""}
        github.app, github.login = self, "my-six6[bot]"

    def admits(self, token, path):
        found = re.match(r"/repos/([^/]+/[^/]+)", path)
        repo = self.github.repos.get(found[1]) if found else None
        if token in self.tokens and repo and repo.private and repo.name.partition("/")[2] not in self.tokens[token]:
            raise Failure(404, "Not Found")
        return token in self.tokens

    def route(self, method, path, query, token, body):
        if path == "/installation/repositories" and token in self.tokens:
            return self._listing(int(query.get("page", 1)))
        if not path.endswith(("/installation", "/access_tokens")):
            return None
        public = serialization.load_pem_private_key(private_key().encode(), None).public_key()
        try:
            jwt.decode(token, public, algorithms=["RS256"], issuer="7")
        except jwt.PyJWTError:
            raise Failure(401, "A JSON web token could not be decoded") from None
        if method == "GET":
            if path.removeprefix("/repos/").removesuffix("/installation") in self.not_installed:
                raise Failure(404, "Not Found")
            return 200, shapes.installation(self.permissions), {}
        made = f"installation-token-{next(self.github.ids)}"
        self.tokens[made] = body.get("repositories", [])
        ends = f"{self.github.clock.now + timedelta(hours=1):%Y-%m-%dT%H:%M:%SZ}"
        return 201, {"token": made, "expires_at": ends, "permissions": body.get("permissions", self.permissions)}, {}

    def _listing(self, page):
        repos = list(self.github.repos.values())
        following = f'<{self.github.url}/installation/repositories?page={page + 1}>; rel="next"'
        return (
            200,
            {"total_count": len(repos), "repositories": [*map(shapes.repository, repos[(page - 1) * 20 : page * 20])]},
            {"Link": following} if page * 20 < len(repos) else {},
        )
