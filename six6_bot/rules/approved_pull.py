"""The rule `approved`: a pull request is approved, nothing stands in its way, and it is not merged.

"LGTM" and "ACK" count. Remarks beside an approval block nothing, but the line then quotes them and advises no merge.
Where most of the last 150 merged pull requests had more approvals, it asks for another review.
"""

from six6_bot.rules.importance import PRESSING, ROUTINE
from six6_bot.rules.owed import Explanation, OwedRule, with_last_word, with_words_of
from six6_bot.rules.rule_input import RuleInput
from six6_bot.text.courtesy import has_reservation
from six6_bot.text.phrases import listing
from six6_bot.threads.event import Event
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.posts.speech import Act, further_words
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.habits import review_habits
from six6_bot.threads.turns.pulls import ONE_SITTING, approvals
from six6_bot.threads.turns.turn import Reason, Turn


class ApprovedPull(OwedRule):
    name = "approved"
    reasons = (Reason.APPROVED,)

    def wording_depends_on(self, given: RuleInput, thread: Thread) -> object:
        return review_habits(given.world, thread.repo).approvals

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        exchange = Exchange(thread)
        approved = approvals(exchange)
        by = "by" if len(approved) > 1 else "on"
        # "Looks good, but two things before I ACK" may be no approval.
        is_sure = all(post.state == "approved" or not has_reservation(post.excerpt) for post in approved)
        verb = "approved" if is_sure else "reviewed"
        why = f"{listing(post.actor for post in approved)} {verb} it {by} {given.day(approved[-1].at)}."
        if thread.is_first_contribution:
            why = f"It is a first contribution. {why}"
        if thread.checks == "passing":
            why += " Checks pass."
        remark = _weightiest_remark(exchange, turn)
        has_enough = len(approved) >= review_habits(given.world, thread.repo).approvals
        if not has_enough:
            next_step = "Most have more approvals when they are merged, so review it too."
        else:
            next_step = "Decide whether it is ready." if remark else "Merge it, or say what it still needs."
        importance = ROUTINE if thread.people.can_merge(thread.opened) else PRESSING
        if exchange.is_a_maintainers_own and remark and exchange.last_word_after(approved[-1]):
            importance = ROUTINE  # Maintainers still debate it among themselves.
        if remark and remark.does(Act.ASKS) and remark is exchange.posts[-1] and remark.at > turn.since + ONE_SITTING:
            next_step = ""  # The question may be for its author.
            importance = ROUTINE
        if remark and remark.does(Act.ASKS) and exchange.is_by_author(exchange.posts[-1]):
            why += " Its author had the last word."
        stands_out = has_enough and (remark is None or len(approved) > 1)
        explanation = Explanation(why, next_step, importance, stands_out=stands_out)
        if remark:
            return with_words_of(remark, explanation, given)
        return with_last_word(explanation, given, thread, turn)


def _weightiest_remark(exchange: Exchange, turn: Turn) -> Event | None:
    """Returns a maintainer's last further words with or since the first approval. Those with a reservation go first."""
    remarks = []
    for post in filter(exchange.is_by_maintainer, exchange.posts):
        came_with_it = post.actor == turn.cause.actor and post.at > turn.since - ONE_SITTING
        if (came_with_it or post.at >= turn.since) and further_words(post.excerpt):
            remarks.append(post)
    return max(remarks, key=lambda post: (has_reservation(post.excerpt), post.at), default=None)
