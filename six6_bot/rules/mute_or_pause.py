"""The rule `order`: a mute or a pause. It is kept as a decision, so every module meets it when it checks for a no."""

from six6_bot.rules.parts import NO_LINE, Matter
from six6_bot.rules.rule import Rule


class MuteOrPause(Rule):
    """It finds nothing. The commands `mute` and `pause` make its findings."""

    name = "order"
    can_be_disabled = False
    line = NO_LINE
    matter = Matter(matches_only_itself=True)
