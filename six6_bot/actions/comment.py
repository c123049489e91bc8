"""Comments on an issue or a pull request."""

from datetime import datetime

from six6_bot.actions.verb import Verb
from six6_bot.protocol.outbox import Action, Receipt, Write
from six6_bot.protocol.ports import Tracker
from six6_bot.threads.changes import Change


class AddComment(Verb):
    name = "comment"
    past_tense = "Commented on"
    carries_marker = True
    overtaken_by = (
        Change.CLOSED,
        Change.REOPENED,
        Change.LOCKED,
        Change.EDITED,
        Change.AUTHOR_WROTE,
        Change.MAINTAINER_WROTE,
    )

    def perform(self, tracker: Tracker, action: Action, now: datetime) -> Receipt:
        return Receipt.of(tracker.add_comment(action.repo, action.number, action.body))

    def find_done(self, tracker: Tracker, write: Write, since: datetime, now: datetime) -> Receipt | None:
        comment = tracker.own_comment(write.action.repo, write.action.number, write.id, since)
        return Receipt.of(comment) if comment else None
