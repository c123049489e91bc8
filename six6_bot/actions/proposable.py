"""The changes that a model may propose."""

from six6_bot.actions.docs_change.proposal import OPEN_PULL
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.signals import LOCAL

PROPOSABLE_VERBS = ("comment", "label", "assign", "close", "reopen", "open_issue", OPEN_PULL)


def possible_changes(access: RepoAccess) -> tuple[str, ...]:
    """Returns the changes that can be made from here. In a fork, a number means a thread that the bot only reads."""
    is_watching = access.project != (access.writable or access.project)
    if is_watching and access.is_fork:
        return ("open_issue",)
    can_open_pull = not (is_watching or access.is_fork or access.home == LOCAL)
    return tuple(verb for verb in PROPOSABLE_VERBS if can_open_pull or verb != OPEN_PULL)
