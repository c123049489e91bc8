"""What the bot can change on GitHub, one verb a file. A new verb is added to `VERBS`."""

from six6_bot.actions.assign import Assign
from six6_bot.actions.close import Close
from six6_bot.actions.comment import AddComment
from six6_bot.actions.comment_on_commit import CommentOnCommit
from six6_bot.actions.label import AddLabels
from six6_bot.actions.open_issue import OpenIssue
from six6_bot.actions.open_pull import OpenPull
from six6_bot.actions.reopen import Reopen
from six6_bot.actions.request_review import RequestReview
from six6_bot.actions.rerun import Rerun
from six6_bot.actions.start_workflow import StartWorkflow
from six6_bot.actions.unknown import UnknownVerb
from six6_bot.actions.unlabel import RemoveLabel
from six6_bot.actions.verb import Verb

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


def verb_named(name: str) -> Verb:
    """Returns the verb of that name. For an unknown name it returns one that fails when it is to be done."""
    return next((verb for verb in VERBS if verb.name == name), UnknownVerb(name))
