"""The notices of what could not be read of a repository's threads. The brief lists them under "Not seen"."""

from contextlib import suppress

from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import ForgeError, Notice
from six6_bot.protocol.sync import ThreadKind
from six6_bot.text.phrases import listing

_MOST_NAMED = 5
_KINDS: dict[ThreadKind, tuple[str, str]] = {
    "issue": ("Issues", "`issues: read`"),
    "pull": ("Pull requests", "`pull-requests: read`"),
    "discussion": ("Questions in Discussions", "`discussions: read`"),
}
_CHECKS = ("statusCheckRollup", "contexts")
"""GitHub refuses some tokens all of a commit's checks, and others each single one."""
_FIELDS = {
    **dict.fromkeys(_CHECKS, ("Checks on pull requests", "`checks: read` and `statuses: read`")),
    "checkSuite": ("The workflows behind checks", "`actions: read`"),
}


def refused_kind(repo: str, kind: ThreadKind) -> Notice:
    """Returns the note for a missing permission. It is no fault: an older workflow does not grant them all."""
    return _lacks_permission(repo, *_KINDS[kind])


def refused_field(forge: Forge, repo: str, name: str) -> Notice:
    if name in _CHECKS and _is_read_as_a_person(forge, repo):  # Only the fine-grained kind is refused.
        message = f"Checks on pull requests in {repo}, because a fine-grained personal token cannot read them"
        return Notice(f"{repo} checks", "info", message, "Use a classic token, or an App.")
    if name in _FIELDS:
        return _lacks_permission(repo, *_FIELDS[name])
    what = "Teams that are asked for a review" if name == "requestedReviewer" else f"The field `{name}` of some threads"
    return Notice(f"{repo} {name}", "info", f"{what} in {repo}, because GitHub does not show that to this token")


def failed_listing(repo: str, kind: ThreadKind) -> Notice:
    what, _ = _KINDS[kind]
    return Notice(f"{repo} {what}", "warn", f"{what} in {repo} could not be listed in time", "Each run tries again.")


def failed_threads(repo: str, numbers: list[int]) -> Notice:
    names = [f"#{number}" for number in sorted(numbers)[:_MOST_NAMED]]
    if len(numbers) > _MOST_NAMED:
        names.append(f"{len(numbers) - _MOST_NAMED} more")
    message = f"{listing(names)} in {repo}, which GitHub did not give in time or at all"
    return Notice(f"{repo} threads", "info", message, "Later runs try again.")


def _lacks_permission(repo: str, what: str, permissions: str) -> Notice:
    remedy = f"Add {permissions} to the workflow's `permissions`, or grant that to the App or token."
    return Notice(f"{repo} {what}", "info", f"{what} in {repo}, because the token may not read them", remedy)


def _is_read_as_a_person(forge: Forge, repo: str) -> bool:
    with suppress(ForgeError):  # The note is worth giving without that.
        return forge.reads_as_a_person(repo)
    return False
