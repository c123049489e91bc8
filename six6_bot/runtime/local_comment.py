"""Runs a local mind after a comment in its tracker, and finds out how it responded."""

from dataclasses import dataclass
from datetime import datetime

from six6_bot.protocol.errors import Notice
from six6_bot.protocol.signals import LOCAL
from six6_bot.runtime.run import Run
from six6_bot.store.files import OUTBOX


@dataclass(frozen=True)
class CommentResponse:
    """What a run did about a comment."""

    replies: list[str]
    """The bot's new comments on that Issue, without their hidden markers."""
    has_unsent_writes: bool
    """Whether the run made a write that only a live mind would have sent to GitHub."""
    notices: list[Notice]


def respond_to_comment(run: Run, issue_number: int, posted_at: datetime) -> CommentResponse:
    """Executes the run, and returns what it added in response to the comment. The caller holds the lock."""
    earlier_comments = {other.id for other in run.tracker.comments(LOCAL, posted_at).items}
    earlier_writes = {write.id for write in OUTBOX.load(run.store)}
    notices = run.execute()
    replies = [
        _without_marker(reply.body)
        for reply in run.tracker.comments(LOCAL, posted_at).items
        if reply.id not in earlier_comments and reply.number == issue_number
    ]
    new_writes = [write for write in OUTBOX.load(run.store) if write.id not in earlier_writes]
    has_unsent_writes = any(write.receipt and not write.receipt.sent for write in new_writes)
    return CommentResponse(replies, has_unsent_writes, notices)


def _without_marker(body: str) -> str:
    return body.rpartition("<!--")[0].strip()
