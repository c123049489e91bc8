"""Assigns people to an issue or a pull request."""

from six6_bot.actions.verb import IssueChange
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.forge import Issue
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.ports import Tracker
from six6_bot.threads.changes import Change, ThreadChange


class Assign(IssueChange):
    name = "assign"
    past_tense = "Assigned"
    causes_event = "assigned"
    causes_change = Change.ASSIGNED
    takes_assignees = True

    def apply(self, tracker: Tracker, action: Action) -> None:
        issue = tracker.add_assignees(action.repo, action.number, action.assignees)
        # GitHub answers with a success even where it leaves a person off.
        if not self.is_in_effect(issue, action):
            raise Invalid(f"GitHub would not assign {', '.join(action.assignees)}")

    def is_in_effect(self, issue: Issue, action: Action) -> bool:
        return not issue.missing_assignees(action.assignees)

    def is_overtaken(self, action: Action, change: ThreadChange) -> bool:
        if change.kind is Change.ASSIGNED:
            return not self.causes(action, change)
        if change.kind is Change.UNASSIGNED:
            return not change.name or change.names_one_of(action.assignees)
        return super().is_overtaken(action, change)
