"""Tells GitHub's refusals apart, and gives each its remedy."""

import re

from github import GithubException

from six6_bot.protocol.errors import Forbidden, ForgeError, Gone, Invalid, RateLimited

_PERMISSIONS = {
    "/actions/": "actions",
    "/dependabot/": "vulnerability-alerts",
    "/code-scanning/": "security-events",
    "/releases": "contents",
    "/commits/": "contents",
}


def explained(error: GithubException, verb: str, path: str) -> ForgeError:
    said = str(error.data.get("message", "") if isinstance(error.data, dict) else "")[:200]
    headers = error.headers or {}
    limited = "rate limit" in said.lower() or "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
    if error.status == 429 or (error.status == 403 and limited):
        return RateLimited("GitHub's rate limit is reached", "The next run goes on from here.")
    if error.status == 401:
        return Forbidden("GitHub does not accept the token", "Set GITHUB_TOKEN to a valid one.")
    if error.status == 410 and re.search(r"(?i)disabled", said):
        return Forbidden("Issues are switched off", "Turn them on under Settings > General > Features.")
    if error.status == 403 and re.search(r"(?i)\blocked\b|blocked|\b2500\b", said):
        return Invalid(f"GitHub takes no more comments on this thread ({said})")
    if error.status == 403:
        area = re.sub(r"^.*?/(?:repos/[^/]+/[^/]+|repositories/\d+)", "", path)
        scope = next((scope for part, scope in _PERMISSIONS.items() if area.startswith(part)), "issues")
        need = f"{scope}: {'read' if verb == 'GET' and scope != 'issues' else 'write'}"
        return Forbidden(
            f"GitHub refused a request that needs `{need}` ({said or 403})",
            f"Add `{need}` to the workflow's `permissions`, or grant it to the token."
            + " On a pull request it takes `pull-requests: write`." * bool(re.search(r"/issues/\d", path)),
        )
    if error.status in (404, 410):
        return Gone(f"{path} does not exist, or the token cannot see it", "Check the name and the token's access.")
    if 400 <= error.status < 500 and error.status != 408:
        return Invalid(f"GitHub rejected {verb} {path} ({error.status} {said})")
    return ForgeError(f"GitHub answered with status {error.status}", "The next run tries again.")
