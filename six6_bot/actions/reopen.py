"""Reopens a closed issue."""

from datetime import datetime

from six6_bot.actions.verb import IssueChange
from six6_bot.protocol.forge import Issue
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.ports import Tracker
from six6_bot.threads.changes import Change


class Reopen(IssueChange):
    name = "reopen"
    past_tense = "Reopened"
    causes_event = "reopened"
    causes_change = Change.REOPENED
    overtaken_by = (Change.CLOSED, Change.LOCKED, Change.MAINTAINER_WROTE)

    def apply(self, tracker: Tracker, action: Action) -> None:
        tracker.reopen(action.repo, action.number)

    def is_in_effect(self, issue: Issue, action: Action) -> bool:
        return issue.state != "closed"

    def may_have_been_undone(self, tracker: Tracker, action: Action, since: datetime) -> bool:
        closed_at = tracker.issue(action.repo, action.number).closed_at
        return closed_at is None or closed_at >= since
