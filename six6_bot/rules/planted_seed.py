"""The rule `seed`: a seed, as it is compared with findings and decided on. Topic-lab opens its Issue."""

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding
from six6_bot.rules.rule import Facts, FeedbackKind, Rule

SLOT_PREFIX = "idea:"
"""Starts the slot of the fact that says what became of a seed's Issue."""
_SOWN_BY_RULES = FeedbackKind("idea", "the rules' ideas", thread="librarian")
_SOWN_BY_A_MODEL = FeedbackKind("daydream", "a model's ideas", thread="daydream")


class PlantedSeed(Rule[Facts]):
    name = "seed"
    section = None
    feedback_kinds = (_SOWN_BY_RULES, _SOWN_BY_A_MODEL)
    can_be_disabled = False
    is_opinion = True
    # The trouble can come back after the idea was carried out.
    yes_can_be_outgrown = True

    def feedback_kind(self, finding: Finding) -> FeedbackKind | None:
        """Returns nothing for a seed that a person or an agent sowed, which says nothing about the bot's judgement."""
        return {"rules": _SOWN_BY_RULES, "model": _SOWN_BY_A_MODEL}.get(finding.origin)

    def memory_slot(self, decision: Decision) -> str:
        return SLOT_PREFIX + decision.url if decision.url else ""
