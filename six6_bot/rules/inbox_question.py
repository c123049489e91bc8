"""The rule `task`: a question that a person or another program has put in the inbox."""

from six6_bot.rules.parts import NO_LINE, Matter
from six6_bot.rules.rule import Rule


class InboxQuestion(Rule):
    name = "task"
    line = NO_LINE
    can_be_disabled = False
    matter = Matter(is_opinion=True, go_aheads=("write", "remember"))
