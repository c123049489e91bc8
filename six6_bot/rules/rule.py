"""What a rule is: a name, a search, and the parts that say what becomes of its findings."""

from collections.abc import Iterator

from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Finding
from six6_bot.rules.parts import FeedbackKind, Line, Log, Matter, Question
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import STIRRING


class Rule:
    """One kind of finding. A subclass sets `name`, writes `find`, and names the parts in which it differs.

    This class itself stands in for a rule that a stored finding names and this version does not have.
    """

    name = ""
    """Stored with each finding and listed in `rules.disabled`, so it must never change."""
    can_be_disabled = True
    """False for what a person brings up, which is never ignored."""
    needs_every_comment = False
    """Whether its findings stay as they were while comments are unread, because they claim that nobody has replied."""

    line: Line = Line(STIRRING)
    log: Log = Log()
    question: Question = Question()
    matter: Matter = Matter()
    feedback_kinds: tuple[FeedbackKind, ...] = ()
    """Empty for a rule that does not learn from answers."""

    def find(self, given: RuleInput) -> Iterator[Finding]:
        """Yields all that is so now. A finding that is not yielded again has ended."""
        return iter(())

    def finding_id(self, key: str) -> str:
        """Returns the id for a finding. The same key must give the same id in every run."""
        return f"{self.name}-{digest(key, length=8)}"
