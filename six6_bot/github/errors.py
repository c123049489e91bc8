"""Tells GitHub's refusals apart, and gives each its remedy."""

import re

from github import GithubException

from six6_bot.protocol.errors import BadToken, Forbidden, ForgeError, Gone, Invalid, Locked, RateLimited
from six6_bot.text import lazy_re

_LONGEST_MESSAGE = 300
_UP_TO_REPOSITORY = lazy_re.compile(r"^.*?/(?:repos/[^/]+/[^/]+|repositories/\d+)")
# The item is locked, its author has blocked the bot, or it has reached GitHub's limit of 2500 comments.
_CLOSED_TO_COMMENTS = lazy_re.compile(r"(?i)\blocked\b|blocked|\b2500\b")
_ABOUT_PERMISSION = lazy_re.compile(
    r"(?i)not accessible|permission|\brights\b|\bscopes?\b|\b(?:push|write|admin) access\b|^forbidden$|^$"
)
_COMMIT_COMMENTS = lazy_re.compile(r"/commits/\w+/comments$")
_PERMISSION_BY_PATH = {
    "/actions/": "actions",
    "/dependabot/": "vulnerability-alerts",
    "/code-scanning/": "security-events",
    "/releases": "contents",
    "/commits/": "contents",
    "/branches/": "contents",
    "/git/": "contents",
    "/pulls": "pull-requests",
    "/comments": "contents",
    "/contents": "contents",
    "/compare/": "contents",
    "/readme": "contents",
}


def as_forge_error(error: GithubException, verb: str, path: str) -> ForgeError:
    """Returns the error, with its remedy, for a request with this HTTP verb and path that GitHub refused."""
    message = _message_of(error)
    if _is_rate_limit(error, message):
        return RateLimited("GitHub's rate limit is reached", "The next run goes on from here.")
    if error.status == 401:
        return BadToken("GitHub does not accept the token", "Set GITHUB_TOKEN to a valid one.")
    if error.status == 410 and re.search(r"(?i)disabled", message):
        return Forbidden("Issues are switched off", "Turn them on under Settings > General > Features.")
    # A re-run is also refused when the run is too old, has had too many attempts, or is still under way.
    if error.status == 403 and path.endswith("/rerun-failed-jobs") and not _ABOUT_PERMISSION.search(message):
        return Invalid(f"GitHub refused the re-run ({message})")
    if error.status == 403 and _CLOSED_TO_COMMENTS.search(message):
        return Locked(f"GitHub takes no more comments on this thread ({message})")
    if error.status == 403:
        return _forbidden(verb, path, message)
    if error.status in (404, 410):
        return Gone(f"{path} does not exist, or the token cannot see it", "Check the name and the token's access.")
    if 400 <= error.status < 500 and error.status != 408:  # After a timeout, the request may have had its effect.
        return Invalid(f"GitHub rejected {verb} {path} ({error.status} {message})")
    return ForgeError(f"GitHub answered with status {error.status}", "The next run tries again.")


def _message_of(error: GithubException) -> str:
    if not isinstance(error.data, dict):
        return ""
    message = str(error.data.get("message", ""))
    details = error.data.get("errors") or []
    causes = [_cause(detail) for detail in (details if isinstance(details, list) else [details])]
    if causes:
        message += f": {'; '.join(causes)}"
    return message[:_LONGEST_MESSAGE]


def _cause(detail: object) -> str:
    """Words one entry of `errors`, which is a sentence, or a field with its value and what is wrong with it."""
    if not isinstance(detail, dict):
        return str(detail)
    return str(
        detail.get("message") or " ".join(str(detail[key]) for key in ("field", "value", "code") if detail.get(key))
    )


def _is_rate_limit(error: GithubException, message: str) -> bool:
    """Returns whether a rate limit is the cause. GitHub reports one as 429, or as a 403 like any other refusal."""
    if error.status == 429:
        return True
    if error.status != 403:
        return False
    headers = error.headers or {}
    return "rate limit" in message.lower() or "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"


def _forbidden(verb: str, path: str, message: str) -> Forbidden:
    """Blames a permission only where GitHub does. An archived repository and single sign-on are a 403 too."""
    if verb == "POST" and _COMMIT_COMMENTS.search(path) and _ABOUT_PERMISSION.search(message):
        # That takes no more than the push of the state, which has just worked.
        remedy = "Turn them on under Settings > General, or give commands on an issue."
        return Forbidden(f"GitHub refused a reply on a commit, so commit comments are off ({message})", remedy)
    permission = _permission_for(verb, path)
    if not permission or not _ABOUT_PERMISSION.search(message):
        return Forbidden(f"GitHub refused {verb} {path} ({message or 403})", "It can work once that is mended.")
    remedy = f"Add `{permission}` to the workflow's `permissions`, or grant it to the token."
    if re.search(r"/issues/\d", path):
        remedy += " On a pull request it takes `pull-requests: write`."
    return Forbidden(f"GitHub refused a request that needs `{permission}` ({message or 403})", remedy)


def _permission_for(verb: str, path: str) -> str:
    """Returns the line of a workflow's `permissions` that a request needs, if any. On issues, the bot must write."""
    path_in_repository = _UP_TO_REPOSITORY.sub("", path)
    for prefix, scope in _PERMISSION_BY_PATH.items():
        if path_in_repository.startswith(prefix):
            access = "read" if verb == "GET" else "write"
            return f"{scope}: {access}"
    return "issues: write" if path_in_repository.startswith(("/issues", "/labels", "/milestones")) else ""
