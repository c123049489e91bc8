"""Tells whether two findings are about the same matter, and whether a matter has new evidence.

Two things are the same matter if they share half of their evidence, or if two thirds of the shorter one's telling words
are in the other and they name no different numbers. Synonyms get past that, so models are shown the refusals too.
"""

from datetime import datetime

from six6_bot.protocol.findings import Finding
from six6_bot.rules import call_rule, rule_of
from six6_bot.text.wording import rewords

_NEW_PEOPLE_NEEDED = 3


def same_matter(one: Finding, other: Finding) -> bool:
    """Says whether two findings are one matter: by id or anchor, and for opinions by evidence or wording too."""
    if one.id == other.id or not set(one.anchors).isdisjoint(other.anchors):
        return True
    if not _may_be_rewordings(one, other):
        return False
    if _share_most_evidence(one, other):
        return True
    one_words = call_rule(one, lambda rule: rule.matter.words(one))
    return rewords(one_words, call_rule(other, lambda rule: rule.matter.words(other)))


def has_new_evidence(finding: Finding, earlier: Finding, since: datetime) -> bool:
    """Says whether three people who had no part in an opinion before have each raised it in a new issue since."""
    if not rule_of(finding).matter.is_opinion:
        return False
    known_people = {evidence.by for evidence in earlier.evidence}
    known_subjects = cited_subjects(earlier)
    later = [each for each in finding.evidence if each.at > since and each.subject not in known_subjects]
    new_people = {evidence.by for evidence in later if evidence.by} - known_people
    return len(new_people) >= _NEW_PEOPLE_NEEDED


def cited_subjects(finding: Finding) -> set[str]:
    return {evidence.subject for evidence in finding.evidence}


def _may_be_rewordings(one: Finding, other: Finding) -> bool:
    """Says whether two findings could be one matter in different words: both are opinions, or a model made one."""
    is_by_a_model = "model" in (one.origin, other.origin)
    one_matter = rule_of(one).matter
    if not is_by_a_model and not one_matter.is_opinion:
        return False
    other_matter = rule_of(other).matter
    if one_matter.matches_only_itself or other_matter.matches_only_itself:
        return False
    return is_by_a_model or other_matter.is_opinion


def _share_most_evidence(one: Finding, other: Finding) -> bool:
    """Says whether they share at least two subjects, and half of those of the one that cites fewer."""
    one_subjects = cited_subjects(one)
    other_subjects = cited_subjects(other)
    fewer = min(len(one_subjects), len(other_subjects))
    return len(one_subjects & other_subjects) >= max(2, fewer / 2)
