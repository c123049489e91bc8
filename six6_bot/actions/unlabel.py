"""Takes one label off an issue or a pull request."""

from six6_bot.actions.verb import IssueChange
from six6_bot.protocol.forge import Issue
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.ports import Tracker
from six6_bot.threads.changes import Change, ThreadChange


class RemoveLabel(IssueChange):
    name = "unlabel"
    past_tense = "Took the label off"
    causes_event = "unlabeled"
    causes_change = Change.UNLABELLED

    def apply(self, tracker: Tracker, action: Action) -> None:
        tracker.remove_label(action.repo, action.number, action.labels[0])

    def is_in_effect(self, issue: Issue, action: Action) -> bool:
        return bool(issue.missing_labels(action.labels))

    def is_overtaken(self, action: Action, change: ThreadChange) -> bool:
        is_put_back = change.kind is Change.LABELLED and change.names_one_of(action.labels)
        return is_put_back or super().is_overtaken(action, change)
