"""The rule `superseded`: a pull request fixes an issue that another has already fixed."""

from six6_bot.rules.importance import NOTABLE
from six6_bot.rules.owed import Explanation, OwedRule, with_last_word
from six6_bot.rules.rule_input import RuleInput
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import issues_named_by
from six6_bot.threads.turns.turn import Reason, Turn


class SupersededPull(OwedRule):
    name = "superseded"
    reasons = (Reason.SUPERSEDED,)

    def is_due(self, given: RuleInput, thread: Thread, turn: Turn) -> bool:
        """It has its line at once, since that takes the place of one which asked for a review."""
        return True

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        merged = turn.cause.thread
        issues = [issue for issue in issues_named_by(thread, given.world) if issue.number in merged.fixes]
        merge = f"{given.label(merged)} was merged on {given.day(turn.since)}"
        why = f"It is superseded: {merge}, and fixed {given.labels(issues)}."
        line = Explanation(why, "Close it, or say what it adds.", NOTABLE, stands_out=True)
        return with_last_word(line, given, thread, turn)
