"""The notes that say what a token may not read, with the line that would let it."""

from six6_bot.protocol.errors import Notice

_WHAT_IT_READS = {
    "pull-requests": "Reviews and conflicts of pull requests",
    "issues": "The earlier comments of old issues",
    "checks": "Check runs on pull requests",
    "statuses": "Commit statuses on pull requests",
    "discussions": "Questions in Discussions",
}


def fine_grained_token(repo: str) -> Notice:
    """Returns the note for a personal token that is refused check runs. Only the fine-grained kind is."""
    message = f"{_WHAT_IT_READS['checks']} in {repo}, because a fine-grained personal token cannot read them"
    return Notice(f"{repo} checks", "info", message, "Use a classic token, or an App.")


def lacks_permission(repo: str, permission: str) -> Notice:
    """Returns the note for a missing permission. It is no fault: an older workflow does not grant these."""
    message = f"{_WHAT_IT_READS[permission]} in {repo}, because the token may not read them"
    remedy = f"Add `{permission}: read` to the workflow's `permissions`, or grant it to the App or token."
    return Notice(f"{repo} {permission}", "info", message, remedy)
