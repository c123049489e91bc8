"""The rule `replied`: the author has answered a maintainer, pushed, or asked for review again."""

from dataclasses import replace

from six6_bot.rules.importance import MINOR, NOTABLE, PRESSING, ROUTINE
from six6_bot.rules.owed import Explanation, OwedRule, with_reminder
from six6_bot.rules.rule_input import RuleInput
from six6_bot.text.phrases import listing
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.turn import Reason, Turn

_WHAT_THE_AUTHOR_DID = {
    "pushed": "pushed",
    "review_requested": "asked for another review",
    "ready": "marked it ready",
}


class AuthorReplied(OwedRule):
    name = "replied"
    reasons = (Reason.AUTHOR_REPLIED,)

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        day = given.day(turn.since)
        if not thread.is_pull:
            why = f"{listing(turn.waits_on)} asked, and the reporter answered on {day}."
            return Explanation(why, "Read the answer, and reply.", NOTABLE)
        what = _WHAT_THE_AUTHOR_DID.get(turn.cause.kind, "answered")
        why = f"Its author {what} on {day}, and no maintainer has reviewed it since."
        if thread.checks == "passing":
            why += " Checks pass."
        explanation = with_reminder(Explanation(why, "Look at it again.", PRESSING), given, thread, turn)
        if not thread.people.is_by_maintainer(thread.opened):
            return explanation
        # Maintainers can reach each other. An outsider can only wait.
        has_reminded = bool(explanation.quote) and Exchange(thread).posts[-1].does(Act.REMINDS)
        return replace(explanation, importance=ROUTINE if has_reminded else MINOR)
