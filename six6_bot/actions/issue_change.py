"""The part that all verbs share which change an issue and post no text."""

from abc import abstractmethod
from datetime import datetime

from six6_bot.actions.verb import Verb
from six6_bot.protocol.forge import Issue
from six6_bot.protocol.outbox import Action, Receipt, Write
from six6_bot.protocol.ports import Tracker


class IssueChange(Verb):
    """Such a change has no marker, so the issue's present state has to tell whether it was made."""

    @abstractmethod
    def apply(self, tracker: Tracker, action: Action) -> None:
        """Asks the tracker for the change."""

    @abstractmethod
    def is_in_effect(self, issue: Issue, action: Action) -> bool:
        """Says whether the issue already is as the action would leave it."""

    def perform(self, tracker: Tracker, action: Action, now: datetime) -> Receipt:
        self.apply(tracker, action)
        return Receipt(at=now, number=action.number)

    def find_done(self, tracker: Tracker, write: Write, since: datetime, now: datetime) -> Receipt | None:
        issue = tracker.issue(write.action.repo, write.action.number)
        if not self.is_in_effect(issue, write.action):
            return None
        return Receipt(at=now, number=issue.number, url=issue.html_url)
