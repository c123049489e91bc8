"""The rule `still-happens`: somebody says that a closed issue still happens, and no maintainer has reacted."""

from datetime import timedelta

from six6_bot.rules.importance import MINOR, NOTABLE
from six6_bot.rules.owed import Explanation, OwedRule, quotation
from six6_bot.rules.rule_input import RuleInput
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.turn import Reason, Turn

_SHOWN_FOR = timedelta(days=180)


class StillHappens(OwedRule):
    name = "still-happens"
    reasons = (Reason.STILL_HAPPENS,)

    def is_due(self, given: RuleInput, thread: Thread, turn: Turn) -> bool:
        """What was said years ago of a closed issue is mostly about a version that nobody runs."""
        return given.is_within(turn.since, _SHOWN_FOR) and super().is_due(given, thread, turn)

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        why = f"It is closed, but {turn.cause.actor} said on {given.day(turn.since)} that it still happens"
        since_then = [post for post in Exchange(thread).posts if post.at >= turn.since]
        people = {post.actor for post in since_then if post.does(Act.PERSISTS, Act.CONFIRMS)}
        # One passer-by may well have another trouble that only looks the same.
        is_weighty = len(people) > 1 or thread.opened.actor in people
        words = quotation(turn.cause, Act.PERSISTS)
        return Explanation(why, "Reopen it, or ask for a new report.", NOTABLE if is_weighty else MINOR, words)
