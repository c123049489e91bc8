"""Asks people to review a pull request."""

from datetime import datetime
from typing import cast

from six6_bot.actions.verb import Verb
from six6_bot.github.forge import Forge
from six6_bot.protocol.outbox import Action, Receipt, Write
from six6_bot.protocol.ports import Tracker
from six6_bot.threads.changes import Change


class RequestReview(Verb):
    name = "request_review"
    past_tense = "Requested a review of"
    causes_event = "review_requested"
    most_refusals = 0
    overtaken_by = (Change.CLOSED, Change.REVIEW_CANCELLED)

    def perform(self, tracker: Tracker, action: Action, now: datetime) -> Receipt:
        cast(Forge, tracker).request_review(action.repo, action.number, action.assignees)
        return Receipt(at=now, number=action.number)

    def find_done(self, tracker: Tracker, write: Write, since: datetime, now: datetime) -> Receipt | None:
        action = write.action
        requested = cast(Forge, tracker).requested_reviewers(action.repo, action.number)
        is_done = set(map(str.lower, action.assignees)) <= set(map(str.lower, requested))
        return Receipt(at=now, number=action.number) if is_done else None
