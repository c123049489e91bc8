"""Adds labels to an issue or a pull request."""

from six6_bot.actions.verb import IssueChange
from six6_bot.protocol.forge import Issue
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.ports import Tracker
from six6_bot.threads.changes import Change, ThreadChange
from six6_bot.threads.label_names import sort_of


class AddLabels(IssueChange):
    name = "label"
    past_tense = "Labelled"
    causes_event = "labeled"
    causes_change = Change.LABELLED
    overtaken_by = (Change.CLOSED, Change.LOCKED, Change.EDITED)

    def apply(self, tracker: Tracker, action: Action) -> None:
        tracker.add_labels(action.repo, action.number, action.labels)

    def is_in_effect(self, issue: Issue, action: Action) -> bool:
        return not issue.missing_labels(action.labels)

    def is_overtaken(self, action: Action, change: ThreadChange) -> bool:
        """It must not put back what was taken off, nor add a rival to the area or the type that a person chose."""
        if change.kind is Change.UNLABELLED:
            return change.names_one_of(action.labels)
        if change.kind is Change.LABELLED and not change.is_by_program and not self.causes(action, change):
            return sort_of(change.name) in set(map(sort_of, action.labels)) - {"state"}
        return super().is_overtaken(action, change)
