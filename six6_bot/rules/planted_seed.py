"""The rule `seed`: a seed, as it is compared with findings and decided on. Topic-lab opens its Issue."""

from six6_bot.protocol.decisions import Decision
from six6_bot.rules.parts import NO_LINE, FeedbackKind, Matter
from six6_bot.rules.rule import Rule

SLOT_PREFIX = "idea:"
"""Starts the slot of the fact that says what became of a seed's Issue."""


class PlantedSeed(Rule):
    name = "seed"
    can_be_disabled = False
    line = NO_LINE
    matter = Matter(is_opinion=True)
    # A seed that a person or an agent sowed is of neither kind, since it says nothing about the bot's judgement.
    feedback_kinds = (
        FeedbackKind("idea", "the rules' ideas", thread="librarian", covers=lambda seed: seed.origin == "rules"),
        FeedbackKind("daydream", "a model's ideas", thread="daydream", covers=lambda seed: seed.origin == "model"),
    )


def memory_slot(decision: Decision) -> str:
    """Returns the slot of a decision's fact in the memory. A later fact in the same slot supersedes it."""
    if decision.finding.rule == PlantedSeed.name:
        return SLOT_PREFIX + decision.url if decision.url else ""
    return " ".join(sorted(decision.finding.topics))
