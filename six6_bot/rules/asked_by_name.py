"""The rule `asked`: a maintainer was asked something by name, or asked for a review, and has not answered."""

from six6_bot.rules.importance import MINOR, NOTABLE, SLIGHT
from six6_bot.rules.owed import Explanation, OwedRule, quotation
from six6_bot.rules.rule_input import RuleInput
from six6_bot.text.phrases import listing
from six6_bot.threads.exchange import Exchange, after
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.turn import Reason, Turn


class AskedByName(OwedRule):
    name = "asked"
    reasons = (Reason.ASKED_BY_NAME,)

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        asked = listing(turn.waits_on)
        day = given.day(turn.since)
        if turn.cause.kind == "review_requested":
            return Explanation(f"A review by {asked} was requested on {day}.", "Review it, or pass it on.", NOTABLE)
        # Maintainers can reach each other, and a talk that has gone on has mostly left the question behind.
        has_moved_on = sum(post.actor != turn.cause.actor for post in after(Exchange(thread).posts, turn.since)) > 1
        importance = MINOR if thread.people.is_by_maintainer(turn.cause) and not thread.is_pull else NOTABLE
        if has_moved_on:
            importance = SLIGHT
        words = quotation(turn.cause, Act.ASKS, Act.REMINDS)
        if words.startswith("@") and words.endswith("?"):
            return Explanation(f"{turn.cause.actor} asked {asked} on {day}", "Answer it.", importance, words)
        return Explanation(f"{turn.cause.actor} mentioned {asked} on {day}", "", importance, words)
