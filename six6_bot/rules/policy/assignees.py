"""Chooses whom the bot's Issues are assigned to, which is what notifies people of them."""

from six6_bot.protocol.access import RepoAccess
from six6_bot.store.disk import Store
from six6_bot.store.files import STATUS_ISSUE


def assignees(store: Store, access: RepoAccess) -> list[str]:
    """Returns the deciders, or else whoever started or scheduled this run, or else those who have the status Issue.

    An organisation may name no deciders, and a question must not expire unseen there.
    """
    if access.deciders:
        return list(access.deciders)
    if access.started_by:
        return [access.started_by]
    status_issue = STATUS_ISSUE.view(store)
    return list(status_issue.subscribed) if status_issue.repo == access.home else []
