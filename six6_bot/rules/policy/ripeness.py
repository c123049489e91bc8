"""What a seed needs before it gets an Issue. Topic-lab plants by this, and the brief says what is still missing.

The bot's own seed needs one person behind it, and one more for every eight who opened an issue in the last 90 days, up
to three. Setting `rules.recurring_people` fixes the number.
"""

import math
from datetime import datetime, timedelta

from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.settings import Settings
from six6_bot.rules.policy.feedback import FeedbackWeights, feedback_kind
from six6_bot.store.disk import Store
from six6_bot.store.files import FINDINGS
from six6_bot.text.phrases import count, listing
from six6_bot.threads.world import World

FULL_MATURITY = 100
_SIZE_MEASURED_OVER = timedelta(days=90)
_AUTHORS_FOR_ONE_MORE = 8


def people_for_size(world: World, settings: Settings, now: datetime) -> int:
    """Returns how many people an idea needs. Unless the settings give a number, a small project needs fewer."""
    needed = settings.rules.recurring_people
    if "recurring_people" in settings.rules.model_fields_set:
        return needed
    authors = {issue.opened.actor for issue in world.issues(now - _SIZE_MEASURED_OVER)}
    return min(needed, 1 + len(authors) // _AUTHORS_FOR_ONE_MORE)


def people_behind_an_idea(store: Store, settings: Settings) -> int:
    """Returns that number as the last tick has worked it out, which spares reading the signals."""
    return FINDINGS.view(store).people_behind_an_idea or settings.rules.recurring_people


def supporters(seed: Seed) -> set[str]:
    """Returns the people whose words have watered the seed."""
    return {evidence.by for evidence in seed.growth.water} if seed.growth else set()


def supporters_missing(seed: Seed, people: int) -> int:
    """Returns how many more people must be behind the seed, whatever its maturity."""
    if seed.is_backed_by_hand:
        return 0
    return max(0, people - len(supporters(seed)))


def maturity_needed(seed: Seed, finding: Finding, settings: Settings, feedback: FeedbackWeights) -> int:
    """Returns the least maturity at which the seed is planted. It is higher for a kind that has not been welcome."""
    ripe_at = settings.ideas.plant_above + 1
    if seed.is_backed_by_hand:
        return ripe_at
    margin = feedback.importance_adjustment(feedback_kind(finding))
    return ripe_at - min(0, margin) * settings.ideas.water


def people_needed(
    seed: Seed, finding: Finding, settings: Settings, feedback: FeedbackWeights, people: int
) -> int | None:
    """Returns how many more people would have to ask now for it to be planted, or None if no number would do."""
    needed = maturity_needed(seed, finding, settings, feedback)
    shortfall = needed - seed.maturity
    if shortfall <= 0:
        return supporters_missing(seed, people)
    if needed > FULL_MATURITY or not settings.ideas.water:
        return None
    return max(math.ceil(shortfall / settings.ideas.water), supporters_missing(seed, people))


def describe_water(water: list[Evidence]) -> str:
    """Returns a phrase such as "2 reports and 1 person who commented"."""
    reports = sum(map(is_report, water))
    notes = sum(evidence.is_note for evidence in water)
    kinds = [
        (reports, "report", "reports"),
        (len(water) - reports - notes, "person who commented", "people who commented"),
        (notes, "note", "notes"),
    ]
    return listing(count(number, singular, plural) for number, singular, plural in kinds if number)


def is_report(evidence: Evidence) -> bool:
    """Says whether the evidence is an issue itself, and not a comment in one."""
    return evidence.id == evidence.subject and not evidence.is_note
