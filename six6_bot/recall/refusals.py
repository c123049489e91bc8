"""Was this asked before, or refused? Every module checks here before it speaks."""

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding
from six6_bot.recall.terms import terms

_SHARED_TERMS = 0.6


def same_words(one: str, other: str) -> bool:
    """Whether two short texts are rewordings of each other."""
    left, right = set(terms(one)), set(terms(other))
    return bool(left and right) and len(left & right) / len(left | right) >= _SHARED_TERMS


def same_matter(one: Finding, other: Finding) -> bool:
    """Identity comes from the evidence. Wording counts only for a model, which can cite other evidence next time."""
    if one.id == other.id or not set(one.anchors).isdisjoint(other.anchors):
        return True
    return "model" in (one.origin, other.origin) and same_words(one.summary, other.summary)


def earlier_decision(finding: Finding, decisions: list[Decision]) -> Decision | None:
    """The latest decision that already covers the finding."""
    return next((decision for decision in reversed(decisions) if _covers(decision, finding)), None)


def _covers(decision: Decision, finding: Finding) -> bool:
    if decision.finding.id == finding.id:
        return True
    # Only what a person saw speaks for another finding: a model's dismissal must not silence a rule.
    return decision.status not in ("withdrawn", "dismissed", "remembered") and same_matter(decision.finding, finding)


def is_muted(finding: Finding, decisions: list[Decision]) -> bool:
    muted = {topic for decision in decisions for topic in decision.muted}
    return bool(finding.topics) and muted.issuperset(finding.topics)
