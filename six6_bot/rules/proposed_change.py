"""The rule `proposal`: a change that a model proposes for a task from `/six6 do`. The verb words its option."""

from six6_bot.rules.rule import Facts, Rule


class ProposedChange(Rule[Facts]):
    name = "proposal"
    section = None
    question_template = "questions/proposal"
    can_be_disabled = False
    has_options_by_a_model = True
    matches_only_itself = True
