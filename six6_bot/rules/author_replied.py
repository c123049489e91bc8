"""The rule `replied`: the author has answered a maintainer, pushed, or asked for review again.

On an issue, a log or a file counts whoever has sent it. Other replies are quoted, since they may be no answer.
"""

from dataclasses import replace

from six6_bot.rules.importance import MINOR, NOTABLE, PRESSING, ROUTINE, SLIGHT
from six6_bot.rules.owed import Explanation, OwedRule, last_word, quotation, with_last_word, with_words_of
from six6_bot.rules.rule_input import RuleInput
from six6_bot.text.phrases import listing
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.habits import review_habits
from six6_bot.threads.turns.turn import Reason, Turn

_WHAT_THE_AUTHOR_DID = {
    "pushed": "pushed",
    "review_requested": "asked for another review",
    "ready": "marked it ready",
}


class AuthorReplied(OwedRule):
    name = "replied"
    reasons = (Reason.AUTHOR_REPLIED,)

    def wording_depends_on(self, given: RuleInput, thread: Thread) -> object:
        habits = review_habits(given.world, thread.repo)
        return habits.reviews_work_of(thread.opened.actor), habits.is_slow

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        if not thread.is_pull:
            return _on_an_issue(given, thread, turn)
        what = _WHAT_THE_AUTHOR_DID.get(turn.cause.kind, "answered")
        why = f"Its author {what} on {given.day(turn.since)}, and no maintainer has reviewed it since."
        if thread.checks == "passing":
            why += " Checks pass."
        habits = review_habits(given.world, thread.repo)
        last = last_word(thread, turn)
        calls_for_it = turn.cause.kind == "review_requested" or (last and (last.addresses or last.does(Act.REMINDS)))
        is_one_more_round = Exchange(thread).is_a_talk or not Exchange(thread).authors_posts
        # Where long waits are normal, a push or one more word in a long review is the ordinary queue.
        importance = NOTABLE if habits.is_slow and is_one_more_round and not calls_for_it else PRESSING
        # Maintainers can reach each other, and some merge their own work. An outsider can only wait.
        if thread.people.is_by_maintainer(thread.opened):
            importance = ROUTINE if habits.reviews_work_of(thread.opened.actor) else MINOR
        return with_last_word(Explanation(why, "Look at it again.", importance), given, thread, turn)


def _on_an_issue(given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
    reply = turn.cause
    asked = f"{listing(turn.waits_on)} asked" if turn.waits_on else "Its label asked for more"
    who = "the reporter" if reply.actor == thread.opened.actor else reply.actor
    day = given.day(turn.since)
    exchange = Exchange(thread)
    last = exchange.last_word_after(reply)
    if reply.does(Act.SHOWS) and (last is None or last.actor == reply.actor):
        line = Explanation(f"{asked}, and {who} answered on {day}", "Read the answer, and reply.", NOTABLE)
    else:
        # In a longer talk a maintainer's question is mostly an argument, and so is the reply.
        is_idle_talk = exchange.is_a_talk and not exchange.posts[-1].does(Act.REMINDS, Act.DELIVERS)
        line = Explanation(f"{asked}, and {who} wrote on {day}", "", SLIGHT if is_idle_talk else MINOR)
    if last:
        return with_words_of(last, replace(line, why=f"{line.why}."), given)
    return replace(line, quote=quotation(reply))
