"""The rule `unreviewed`: an outsider's pull request has had no review from a maintainer.

It asks after a week, if that fixes a severe report which nobody has taken.
"""

from six6_bot.rules.importance import PRESSING
from six6_bot.rules.owed import Explanation, OwedRule, with_reminder
from six6_bot.rules.parts import FeedbackKind
from six6_bot.rules.rule_input import RuleInput
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.turn import Reason, Turn


class UnreviewedPull(OwedRule):
    name = "unreviewed"
    reasons = (Reason.NO_RESPONSE, Reason.NO_REVIEW)
    feedback_kinds = (FeedbackKind("fix", "fixes that wait for a review"),)

    def covers(self, thread: Thread, turn: Turn) -> bool:
        return thread.is_pull

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        sentences = []
        if thread.is_first_contribution:
            sentences.append("It is a first contribution.")
        if thread.checks == "passing":
            sentences.append("Checks pass.")
        if turn.why is Reason.NO_REVIEW:
            sentences.append(
                f"{turn.cause.actor} saw it on {given.day(turn.since)}, and no maintainer has reviewed it."
            )
        elif any(post.actor != thread.opened.actor for post in Exchange(thread).posts):
            sentences.append("No maintainer has reviewed it.")
        else:
            sentences.append("Nobody has reviewed it.")
        return with_reminder(
            Explanation(" ".join(sentences), "Review it, or say who will.", PRESSING), given, thread, turn
        )
