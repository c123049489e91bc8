"""The rule `stalled`: a severe report that a maintainer took or confirmed has lain still for 14 days."""

from datetime import timedelta

from six6_bot.rules.importance import NOTABLE, SLIGHT
from six6_bot.rules.owed import Explanation, OwedRule, stake_of
from six6_bot.rules.rule_input import RuleInput
from six6_bot.text.phrases import listing
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.turn import Reason, Turn

_STILL_FOR = timedelta(days=14)


class StalledReport(OwedRule):
    name = "stalled"
    reasons = (Reason.SEVERE_IN_HAND,)
    is_raised_by_severity = False  # A maintainer knows of it, so it goes after what nobody has seen.

    def is_due(self, given: RuleInput, thread: Thread, turn: Turn) -> bool:
        return given.has_reached(turn.since + _STILL_FOR)

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        why = f"{_how_it_is_in_hand(thread)}, and nothing has happened since {given.day(turn.since)}."
        return Explanation(why, "Say where it stands, or hand it on.", NOTABLE if stake_of(given, thread) else SLIGHT)


def _how_it_is_in_hand(thread: Thread) -> str:
    if thread.assignees:
        return f"It is assigned to {listing(thread.assignees)}"
    for post in reversed(Exchange(thread).maintainers_posts):
        if post.does(Act.CONFIRMS, Act.PROMISES):
            return f"{post.actor} has looked at it"
    return "Its label says that it is confirmed"
