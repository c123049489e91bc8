"""The rule `task`: a question that a person or another program has put in the inbox."""

from six6_bot.protocol.decisions import Option
from six6_bot.rules.rule import Facts, Rule


class InboxQuestion(Rule[Facts]):
    name = "task"
    section = None
    can_be_disabled = False
    is_opinion = True

    def is_go_ahead(self, option: Option) -> bool:
        return True
