"""Looks up single issues, for what a repository's listings cannot tell.

GitHub does not announce that an issue was transferred or deleted. So each run looks up a few of those in the brief, and
a report is looked up again just before its question is posted.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from six6_bot.protocol.errors import Gone
from six6_bot.protocol.forge import Event, EventIssue, User
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.signals import Signal
from six6_bot.senses import payloads
from six6_bot.senses.reading import Reading
from six6_bot.senses.trust import TrustLookup, is_machine


@dataclass(frozen=True)
class ItemLookups:
    """Makes one request for each issue, so each method is given few."""

    tracker: Tracker
    repo: str
    reading: Reading

    def find_gone(self, numbers: Iterable[int]) -> None:
        """Adds a close for each of these issues that was deleted or transferred. No listing tells of either."""
        for number in numbers:
            self.reading.count_request()
            try:
                self.tracker.issue(self.repo, number)
            except Gone:
                gone = payloads.gone_signal(self.repo, number, self.reading.now)
                if self.reading.log.get(gone.id) is None:
                    self.reading.signals.append(gone)

    def find_closer(self, closing: Signal, trust: TrustLookup) -> None:
        """Says in the signal who closed the issue, where the repository's events do not show that yet."""
        closes = [event for event in self._events_of(closing) if event.event == "closed"]
        if not closes or closes[-1].created_at < closing.at:
            return
        closer = closes[-1].doer
        closing.id = payloads.close_id(closing.subject, closes[-1].created_at)
        closing.actor = closer.login
        if closer.is_bot or is_machine(self.reading, closer.login):
            closing.trust = "bot"
        elif trust.can_write(self.reading, closer.login):
            closing.trust = "writer"

    def _events_of(self, signal: Signal) -> list[Event]:
        """Returns the events of the signal's issue, with the issue filled in as the repository's listing has it."""
        self.reading.count_request()
        issue = EventIssue(number=signal.number, user=User(login=signal.actor))
        with suppress(Gone):
            events = self.tracker.events_of(self.repo, signal.number)
            return [event.model_copy(update={"issue": issue}) for event in events]
        return []
