"""The rule `still-happens`: a closed issue may still happen, or its missing details came, and nobody has reacted."""

from six6_bot.rules.importance import MINOR, NOTABLE, SLIGHT
from six6_bot.rules.owed import Explanation, OwedRule, with_words_of
from six6_bot.rules.rule_input import RuleInput
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.turn import Reason, Turn


class StillHappens(OwedRule):
    name = "still-happens"
    reasons = (Reason.STILL_HAPPENS,)

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        exchange = Exchange(thread)
        last = exchange.last_word_after(turn.cause) or turn.cause
        since_then = [post for post in exchange.posts if post.at >= turn.since]
        people = {post.actor for post in since_then if post.does(Act.PERSISTS, Act.CONFIRMS, Act.SHOWS)}
        # One person may well have another trouble that only looks the same.
        importance = NOTABLE if len(people) > 1 else MINOR
        # Most of what follows a close is talk. After a long one, it takes several people to make it news.
        is_news = last.does(Act.PERSISTS, Act.SHOWS, Act.DELIVERS)
        if exchange.is_a_talk:
            is_news = last.does(Act.PERSISTS) and len(people) > 1
        if not is_news:
            importance = SLIGHT
        return with_words_of(last, Explanation("It is closed.", "", importance), given, Act.PERSISTS)
