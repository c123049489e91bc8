"""Comments on a commit, to reply to a command that was given there."""

from datetime import datetime
from typing import cast

from six6_bot.actions.verb import Verb
from six6_bot.github.forge import Forge
from six6_bot.protocol.forge import CommitComment
from six6_bot.protocol.outbox import Action, Receipt, Write
from six6_bot.protocol.ports import Tracker


class CommentOnCommit(Verb):
    """Only GitHub has commits to comment on, and only a command that was read there leads to this."""

    name = "comment_on_commit"
    past_tense = "Commented on"
    carries_marker = True

    def perform(self, tracker: Tracker, action: Action, now: datetime) -> Receipt:
        return _receipt(cast(Forge, tracker).add_commit_comment(action.repo, action.commit, action.body))

    def find_done(self, tracker: Tracker, write: Write, since: datetime, now: datetime) -> Receipt | None:
        comment = cast(Forge, tracker).own_commit_comment(write.action.repo, write.action.commit, write.id)
        return _receipt(comment) if comment else None

    def target(self, action: Action) -> str:
        return f"commit {action.commit[:7]}"


def _receipt(comment: CommitComment) -> Receipt:
    return Receipt(at=comment.created_at, url=comment.html_url, by=comment.user.login, body=comment.body)
