"""Closes an issue, as completed, as not planned or as a duplicate."""

from datetime import datetime

from six6_bot.actions.verb import IssueChange
from six6_bot.protocol.forge import Issue
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.ports import Tracker
from six6_bot.threads.changes import Change, ThreadChange


class Close(IssueChange):
    name = "close"
    past_tense = "Closed"
    causes_event = "closed"
    causes_change = Change.CLOSED
    model_may_recommend = False

    def apply(self, tracker: Tracker, action: Action) -> None:
        tracker.close(action.repo, action.number, action.reason, action.original)

    def is_in_effect(self, issue: Issue, action: Action) -> bool:
        return issue.state == "closed"

    def is_overtaken(self, action: Action, change: ThreadChange) -> bool:
        """A close can lose a report, so any change overtakes it but a program's label, or one that agrees with it."""
        is_labelling = change.kind in (Change.LABELLED, Change.UNLABELLED)
        agrees = change.kind is Change.LABELLED and action.reason in change.name.lower()
        return not (is_labelling and (change.is_by_program or agrees))

    def may_have_been_undone(self, tracker: Tracker, action: Action, since: datetime) -> bool:
        return tracker.issue(action.repo, action.number).state_reason == "reopened"
