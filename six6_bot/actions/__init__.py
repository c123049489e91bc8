"""What the bot can change on GitHub, one verb a file. A new verb is added to `VERBS`."""

from six6_bot.actions.assign import Assign
from six6_bot.actions.close import Close
from six6_bot.actions.comment import AddComment
from six6_bot.actions.comment_on_commit import CommentOnCommit
from six6_bot.actions.docs_change import OPEN_PULL
from six6_bot.actions.label import AddLabels
from six6_bot.actions.open_issue import OpenIssue
from six6_bot.actions.open_pull import OpenPull
from six6_bot.actions.reopen import Reopen
from six6_bot.actions.request_review import RequestReview
from six6_bot.actions.rerun import Rerun
from six6_bot.actions.start_workflow import StartWorkflow
from six6_bot.actions.unlabel import RemoveLabel
from six6_bot.actions.verb import UnknownVerb, Verb
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.signals import LOCAL

VERBS: list[Verb] = [
    AddComment(),
    CommentOnCommit(),
    AddLabels(),
    RemoveLabel(),
    Assign(),
    Close(),
    Reopen(),
    OpenIssue(),
    OpenPull(),
    Rerun(),
    RequestReview(),
    StartWorkflow(),
]

PROPOSABLE_VERBS = ("comment", "label", "assign", "close", "reopen", "open_issue", OPEN_PULL)
"""The changes that a model may propose."""


def verb_named(name: str) -> Verb:
    """Returns the verb of that name. For an unknown name it returns one that fails when it is to be done."""
    return next((verb for verb in VERBS if verb.name == name), UnknownVerb(name))


def possible_changes(access: RepoAccess) -> tuple[str, ...]:
    """Returns what a model may propose from here. In a fork, a number means a thread that the bot only reads."""
    is_watching = access.project != (access.writable or access.project)
    if is_watching and access.is_fork:
        return ("open_issue",)
    can_open_pull = not (is_watching or access.is_fork or access.home == LOCAL)
    return tuple(verb for verb in PROPOSABLE_VERBS if can_open_pull or verb != OPEN_PULL)
