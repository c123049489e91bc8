"""The rule `proposal`: a change that a model proposes for a task from `/six6 do`."""

from six6_bot.rules.parts import NO_LINE, Matter, Question
from six6_bot.rules.rule import Rule


class _Proposal(Question):
    template = "questions/proposal"


class ProposedChange(Rule):
    name = "proposal"
    can_be_disabled = False
    line = NO_LINE
    question = _Proposal()
    matter = Matter(matches_only_itself=True)
