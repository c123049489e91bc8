"""Closes an issue, as completed, as not planned or as a duplicate."""

from datetime import datetime

from six6_bot.actions.issue_change import IssueChange
from six6_bot.actions.verb import ChangeDraft
from six6_bot.protocol.decisions import Option
from six6_bot.protocol.forge import Issue
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.ports import Tracker


class Close(IssueChange):
    name = "close"
    past_tense = "Closed"
    causes_signal = "closed"
    model_may_propose = True
    model_may_recommend = False

    def apply(self, tracker: Tracker, action: Action) -> None:
        tracker.close(action.repo, action.number, action.reason)

    def is_in_effect(self, issue: Issue, action: Action) -> bool:
        return issue.state == "closed"

    def may_have_been_undone(self, tracker: Tracker, action: Action, since: datetime) -> bool:
        return tracker.issue(action.repo, action.number).state_reason == "reopened"

    def as_option(self, draft: ChangeDraft) -> Option | None:
        if draft.target is None:
            return None
        return Option(
            effect="write",
            name=f"Close {draft.target.label}",
            done=f"I closed {draft.target.label}",
            actions=[Action(verb=self.name, repo=draft.repo, number=draft.target.number or 0)],
        )
