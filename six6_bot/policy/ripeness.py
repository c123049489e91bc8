"""What a seed needs before it gets an Issue. Topic-lab plants by this, and the brief says what is still missing."""

import math

from six6_bot.policy.feedback import FeedbackWeights, feedback_kind
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.settings import Settings

FULL_MATURITY = 100


def supporters(seed: Seed) -> set[str]:
    """Returns the people whose words have watered the seed."""
    return {evidence.by for evidence in seed.growth.water} if seed.growth else set()


def supporters_missing(seed: Seed, settings: Settings) -> int:
    """Returns how many more people must be behind the seed, whatever its maturity."""
    if _is_backed_by_hand(seed):
        return 0
    return max(0, settings.rules.recurring_people - len(supporters(seed)))


def maturity_needed(seed: Seed, finding: Finding, settings: Settings, feedback: FeedbackWeights) -> int:
    """Returns the least maturity at which the seed is planted. It is higher for a kind that has not been welcome."""
    ripe_at = settings.ideas.plant_above + 1
    if _is_backed_by_hand(seed):
        return ripe_at
    margin = feedback.importance_adjustment(feedback_kind(finding))
    return ripe_at - min(0, margin) * settings.ideas.water


def people_needed(seed: Seed, finding: Finding, settings: Settings, feedback: FeedbackWeights) -> int | None:
    """Returns how many more people would have to ask now for it to be planted, or None if no number would do."""
    needed = maturity_needed(seed, finding, settings, feedback)
    shortfall = needed - seed.maturity
    if shortfall <= 0:
        return supporters_missing(seed, settings)
    if needed > FULL_MATURITY or not settings.ideas.water:
        return None
    return max(math.ceil(shortfall / settings.ideas.water), supporters_missing(seed, settings))


def _is_backed_by_hand(seed: Seed) -> bool:
    """Says whether a person added or watered it, which is always support enough."""
    return seed.by_hand or bool(seed.growth and seed.growth.by_hand)
