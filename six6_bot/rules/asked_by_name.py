"""The rule `asked`: a maintainer was asked something by name, or asked for a review, and has not answered."""

from six6_bot.rules.importance import MINOR, NOTABLE, ROUTINE
from six6_bot.rules.owed import Explanation, OwedRule, quotation
from six6_bot.rules.rule_input import RuleInput
from six6_bot.text.phrases import listing
from six6_bot.threads.exchange import Exchange, after
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.turn import Reason, Turn

_POSTS_THAT_MOVE_ON = 3


class AskedByName(OwedRule):
    name = "asked"
    reasons = (Reason.ASKED_BY_NAME,)

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        asked = listing(turn.waits_on)
        day = given.day(turn.since)
        is_among_maintainers = thread.people.is_by_maintainer(thread.opened) and thread.people.is_by_maintainer(
            turn.cause
        )
        if turn.cause.kind == "review_requested":
            importance = MINOR if thread.people.is_by_maintainer(thread.opened) else ROUTINE
            return Explanation(f"A review by {asked} was requested on {day}.", "Review it, or pass it on.", importance)
        words = quotation(turn.cause, Act.ASKS, Act.REMINDS)
        has_moved_on = len(after(Exchange(thread).posts, turn.since)) >= _POSTS_THAT_MOVE_ON
        importance = MINOR if is_among_maintainers or has_moved_on or not words else NOTABLE
        return Explanation(f"{turn.cause.actor} asked {asked} on {day}", "Answer it.", importance, words)
