"""The rule `read-as-owed`: a model finds that it is your turn, where the rules took it for the author's.

The rules go by phrases, and can misjudge a comment. So the job brief-editor has a model read the last posts of
such a thread. Its verdict is stored in `data/readings.json`, and this rule puts the thread back into the brief.
"""

from collections.abc import Iterator

from six6_bot.protocol.findings import Finding
from six6_bot.rules.importance import NOTABLE, PRESSING
from six6_bot.rules.owed import Explanation, OwedRule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.threads.event import POSTS
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns.turn import Reason, Turn


def rests_on_words(turn: Turn) -> bool:
    """Says whether a person's post made it the author's turn. A draft, a label or a check cannot be misjudged."""
    return turn.whose == "author" and turn.cause.kind in POSTS and not turn.cause.thread.people.is_by_bot(turn.cause)


class ReadAsOwed(OwedRule):
    name = "read-as-owed"
    reasons = tuple(reason for reason in Reason if reason.whose == "author")
    is_raised_by_severity = False

    def find(self, given: RuleInput) -> Iterator[Finding]:
        return super().find(given) if given.readings.threads else iter(())

    def covers(self, thread: Thread, turn: Turn) -> bool:
        return rests_on_words(turn)

    def is_due(self, given: RuleInput, thread: Thread, turn: Turn) -> bool:
        verdict = given.readings.of(thread)
        return verdict is not None and verdict.owes == "maintainers" and super().is_due(given, thread, turn)

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        why = f"{turn.cause.actor} wrote on {given.day(turn.since)}, and a model reads that as leaving it with you."
        return Explanation(why, "Look at it again.", PRESSING if thread.is_pull else NOTABLE)
