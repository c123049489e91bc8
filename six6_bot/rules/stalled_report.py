"""The rule `stalled`: a maintainer has taken or confirmed a severe report, and it has lain still since."""

from datetime import timedelta

from six6_bot.project.item import TrackerItem
from six6_bot.project.turns.turn import Reason, Turn
from six6_bot.rules.importance import NOTABLE
from six6_bot.rules.owed import OwedLine, OwedRule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.text.phrases import listing

_STILL_FOR = timedelta(days=14)


class StalledReport(OwedRule):
    name = "stalled"
    reasons = (Reason.SEVERE_IN_HAND,)
    is_raised_by_severity = False  # A maintainer knows of it, so it goes after what nobody has seen.

    def is_due(self, given: RuleInput, item: TrackerItem, turn: Turn) -> bool:
        return given.has_reached(turn.since + _STILL_FOR)

    def line(self, given: RuleInput, item: TrackerItem, turn: Turn) -> OwedLine:
        in_hand = f"It is assigned to {listing(item.assignees)}" if item.assignees else "A maintainer took it up"
        why = f"{in_hand}, and nothing has happened since {given.day(turn.since)}."
        return OwedLine(why, "Say where it stands, or hand it on.", NOTABLE)
