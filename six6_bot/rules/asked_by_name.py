"""The rule `asked`: a maintainer was asked something by name, or asked for a review, and has not answered."""

from six6_bot.rules.importance import MINOR, NOTABLE, PRESSING, SLIGHT
from six6_bot.rules.owed import Explanation, OwedRule, quotation, with_words_of
from six6_bot.rules.rule_input import RuleInput
from six6_bot.text.phrases import listing
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.turn import Reason, Turn


class AskedByName(OwedRule):
    name = "asked"
    reasons = (Reason.ASKED_BY_NAME,)

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        asked = listing(turn.waits_on)
        day = given.day(turn.since)
        exchange = Exchange(thread)
        importance = PRESSING if thread.is_pull and not exchange.is_a_maintainers_own else NOTABLE
        if turn.cause.kind == "review_requested":
            return Explanation(f"A review by {asked} was requested on {day}.", "Review it, or pass it on.", importance)
        mention = f"{turn.cause.actor} mentioned {asked} on {day}"
        if not thread.is_pull and exchange.is_by_maintainer(turn.cause):
            importance = MINOR  # Maintainers can reach each other.
        if not thread.is_pull and exchange.is_a_talk and not exchange.is_by_author(turn.cause):
            importance = SLIGHT  # Mostly an aside.
        if last := exchange.last_word_after(turn.cause):
            # It may answer the question or take it back. An outsider's pull request waits all the same.
            explanation = Explanation(f"{mention}.", "", importance if importance == PRESSING else SLIGHT)
            return with_words_of(last, explanation, given)
        words = quotation(turn.cause, Act.ASKS, Act.REMINDS)
        if words.startswith("@") and words.endswith("?"):
            why = f"{turn.cause.actor} asked {asked} on {day}"
            return Explanation(why, "Answer it.", importance, words, stands_out=thread.is_pull)
        return Explanation(mention, "", importance, words)
