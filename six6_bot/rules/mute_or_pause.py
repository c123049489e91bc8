"""The rule `order`: a mute or a pause. It is kept as a decision, so every module meets it when it checks for a no."""

from six6_bot.rules.rule import Facts, Rule


class MuteOrPause(Rule[Facts]):
    name = "order"
    section = None
    can_be_disabled = False
    is_listed_as_decision = False
    matches_only_itself = True
