"""Stands in for a verb that this version does not have, such as one that a later version stored."""

from datetime import datetime

from six6_bot.actions.verb import Verb
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.outbox import Action, Receipt, Write
from six6_bot.protocol.ports import Tracker


class UnknownVerb(Verb):
    """Can be named in the log, and fails whenever it is to be done."""

    past_tense = "Did something to"
    model_may_recommend = False

    def __init__(self, name: str) -> None:
        self.name = name

    def perform(self, tracker: Tracker, action: Action, now: datetime) -> Receipt:
        raise self.error()

    def find_done(self, tracker: Tracker, write: Write, since: datetime, now: datetime) -> Receipt | None:
        raise self.error()

    def thread_of(self, action: Action) -> int:
        return 0  # Its number may be that of anything.

    def error(self) -> Invalid:
        return Invalid(f"This version of six6-bot has no action `{self.name}`", "Upgrade it, or do this by hand.")
