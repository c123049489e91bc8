"""The rule `question`: a question in Discussions has no response, or one under an issue has no answer.

A question gets no line if it stands so deep in a long comment that the bot cannot quote it.
"""

from six6_bot.rules.importance import MINOR, ROUTINE, SLIGHT
from six6_bot.rules.owed import Explanation, OwedRule, quotation, with_words_of
from six6_bot.rules.rule_input import RuleInput
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.posts.speech import Act, sentence_that
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.turn import Reason, Turn


class UnansweredQuestion(OwedRule):
    name = "question"
    reasons = (Reason.NO_RESPONSE, Reason.ASKED)
    is_raised_by_severity = False

    def covers(self, thread: Thread, turn: Turn) -> bool:
        if turn.why is Reason.ASKED:
            # A question that the excerpt lacks is deep in a long comment, where it is often rhetorical.
            return bool(thread.remembered("question's words", lambda: sentence_that((Act.ASKS,), turn.cause.excerpt)))
        return thread.opened.kind == "discussion"

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        if turn.why is Reason.NO_RESPONSE:
            return Explanation("No maintainer has answered this question in Discussions.", "Answer it.", ROUTINE)
        is_by_author = turn.cause.actor == thread.opened.actor
        who = "Its author" if is_by_author else turn.cause.actor
        day = given.day(turn.since)
        exchange = Exchange(thread)
        importance = MINOR if is_by_author and not exchange.is_a_talk else SLIGHT
        if last := exchange.last_word_after(turn.cause):
            return with_words_of(last, Explanation(f"{who} asked something on {day}.", "", importance), given)
        words = quotation(turn.cause, Act.ASKS)
        if not words.endswith("?"):
            return Explanation(f"{who} wrote on {day}", "", importance, words)
        if is_by_author:
            importance = ROUTINE
        elif not exchange.is_a_talk:
            importance = MINOR
        return Explanation(f"{who} asked something on {day}", "Answer it.", importance, words)
