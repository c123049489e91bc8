"""The rule `approved`: a pull request is approved, nothing stands in its way, and it is not merged.

"LGTM" and "ACK" count. An approval leaves the turn with the author while another maintainer awaits an answer, or if it
came with three remarks or more on lines of the change. Where most of the last 50 merged pull requests had more
approvals, the line asks for another review and not for a merge.
"""

from six6_bot.rules.importance import MINOR, NOTABLE, PRESSING, ROUTINE
from six6_bot.rules.owed import Explanation, OwedRule, with_reminder
from six6_bot.rules.rule_input import RuleInput
from six6_bot.text.phrases import listing
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.pulls import approvals, usual_approvals
from six6_bot.threads.turns.turn import Reason, Turn


class ApprovedPull(OwedRule):
    name = "approved"
    reasons = (Reason.APPROVED,)

    def wording_depends_on(self, given: RuleInput, thread: Thread) -> object:
        return usual_approvals(given.world, thread.repo)

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        approved = approvals(Exchange(thread))
        by = "by" if len(approved) > 1 else "on"
        why = f"{listing(post.actor for post in approved)} approved it {by} {given.day(approved[-1].at)}."
        if thread.is_first_contribution:
            why = f"It is a first contribution. {why}"
        if thread.checks == "passing":
            why += " Checks pass."
        is_a_maintainers = thread.people.is_by_maintainer(thread.opened)
        if len(approved) < usual_approvals(given.world, thread.repo):
            next_step = "Most have more approvals when they are merged, so review it too."
            importance = MINOR if is_a_maintainers else NOTABLE
        else:
            next_step = "Merge it, or say what it still needs."
            importance = ROUTINE if thread.people.can_merge(thread.opened) else PRESSING
        if is_a_maintainers and len(approved) == 1:
            importance = MINOR  # Its author knows of the approval, and may want another.
        return with_reminder(Explanation(why, next_step, importance), given, thread, turn)
