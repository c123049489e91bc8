"""The rule `replied`: the author has answered a maintainer, pushed, or asked for review again.

On an issue, a log or a file counts whoever has sent it. Other replies are quoted, since they may be no answer.
"""

from dataclasses import replace

from six6_bot.rules.importance import MINOR, NOTABLE, PRESSING, ROUTINE, SLIGHT
from six6_bot.rules.owed import Explanation, OwedRule, quotation, with_last_word, with_words_of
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
        return review_habits(given.world, thread.repo).reviews_work_of(thread.opened.actor)

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        if not thread.is_pull:
            return _on_an_issue(given, thread, turn)
        what = _WHAT_THE_AUTHOR_DID.get(turn.cause.kind, "answered")
        why = f"Its author {what} on {given.day(turn.since)}, and no maintainer has reviewed it since."
        if thread.checks == "passing":
            why += " Checks pass."
        importance = PRESSING
        # Maintainers can reach each other, and some merge their own work. An outsider can only wait.
        if thread.people.is_by_maintainer(thread.opened):
            is_reviewed = review_habits(given.world, thread.repo).reviews_work_of(thread.opened.actor)
            importance = ROUTINE if is_reviewed else MINOR
        line = Explanation(why, "Look at it again.", importance, stands_out=turn.cause.kind == "review_requested")
        return with_last_word(line, given, thread, turn)


def _on_an_issue(given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
    reply = turn.cause
    asked = f"{listing(turn.waits_on)} asked" if turn.waits_on else "Its label asked for more"
    who = "the reporter" if reply.actor == thread.opened.actor else reply.actor
    day = given.day(turn.since)
    exchange = Exchange(thread)
    last = exchange.last_word_after(reply)
    # In a longer talk a maintainer's question is mostly an argument, and so is the reply.
    if reply.does(Act.SHOWS) and (last is None or last.actor == reply.actor):
        importance = MINOR if exchange.is_a_talk else NOTABLE
        line = Explanation(f"{asked}, and {who} answered on {day}", "Read the answer, and reply.", importance)
    else:
        is_idle_talk = exchange.is_a_talk and not exchange.posts[-1].does(Act.REMINDS, Act.DELIVERS)
        line = Explanation(f"{asked}, and {who} wrote on {day}", "", SLIGHT if is_idle_talk else MINOR)
    if last:
        return with_words_of(last, replace(line, why=f"{line.why}."), given)
    return replace(line, quote=quotation(reply))
