"""Finds what was asked or decided before about a finding, so that a matter gets one Issue and a no holds."""

from six6_bot.protocol.base import digest
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.seeds import Seed
from six6_bot.rules import rule_of
from six6_bot.rules.mute_or_pause import MuteOrPause
from six6_bot.rules.planted_seed import PlantedSeed
from six6_bot.rules.policy.matters import cited_subjects, has_new_evidence, same_matter

_MOST_EARLIER_ANSWERS = 3


def earlier_decision(finding: Finding, decisions: list[Decision]) -> Decision | None:
    """Returns the latest decision that still covers the finding."""
    anchors = set(finding.anchors)
    may_be_reworded = finding.origin == "model" or rule_of(finding).matter.is_opinion
    for decision in reversed(decisions):
        # This test is only for speed. It must let through every pair that `same_matter` can accept.
        asked = decision.finding
        is_apart = anchors.isdisjoint(asked.anchors) and asked.id != finding.id
        if is_apart and not may_be_reworded and asked.origin != "model":
            continue
        if _covers(decision, finding) and not _is_outgrown(decision, finding):
            return decision
    return None


def id_after_refusals(finding: Finding, decisions: list[Decision]) -> str:
    """Returns the finding's id, or a new one if it has outgrown a refusal. A new question needs a marker of its own."""
    finding_id = finding.id
    for decision in decisions:
        if decision.id == finding_id and _is_outgrown(decision, finding):
            finding_id = f"{finding.rule}-{digest(finding_id, length=8)}"
    return finding_id


def seed_about_same_matter(finding: Finding, seeds: list[Seed]) -> Seed | None:
    """Returns a living seed about the same matter. One that has ended, or was fixed, gives way to new evidence."""
    for seed in seeds:
        fixed_at = seed.growth.fixed_at if seed.growth else None
        if seed.status == "composted" and not fixed_at:
            continue
        as_finding = seed.as_finding(finding.since)
        ended_at = seed.planting.fate_at if seed.planting and seed.planting.fate else fixed_at
        if ended_at is not None and has_new_evidence(finding, as_finding, ended_at):
            continue
        if same_matter(as_finding, finding):
            return seed
    return None


def decided_before(finding: Finding, decisions: list[Decision]) -> list[Decision]:
    """Returns the last answers on the same or a related matter, which a new Issue must name."""
    answered = [decision for decision in decisions if decision.answer and is_precedent(decision)]
    related = [decision for decision in answered if _is_related(decision.finding, finding)]
    return related[-_MOST_EARLIER_ANSWERS:]


def is_precedent(decision: Decision) -> bool:
    """Says whether the memory and later questions should name a decision. A checklist, a mute or a pause is none."""
    return not decision.is_checklist and decision.finding.rule != MuteOrPause.name


def _is_related(earlier: Finding, finding: Finding) -> bool:
    shares_evidence = not cited_subjects(earlier).isdisjoint(cited_subjects(finding))
    shares_topic = not set(earlier.topics).isdisjoint(finding.topics)
    return shares_evidence or shares_topic or same_matter(earlier, finding)


def _covers(decision: Decision, finding: Finding) -> bool:
    if decision.finding.id == finding.id:
        return True
    # Only what a person saw speaks for another finding: a model's dismissal must not silence a rule.
    if decision.status in ("withdrawn", "dismissed", "remembered"):
        return False
    return not _is_go_ahead(decision) and same_matter(decision.finding, finding)


def _is_go_ahead(decision: Decision) -> bool:
    """Says whether it was a yes to what a person brought up, which says nothing against the next thing like it."""
    if decision.answer is None or not decision.answer.option:
        return False
    chosen = decision.options[decision.answer.option - 1]
    return chosen.effect in rule_of(decision.finding).matter.go_aheads


def _is_outgrown(decision: Decision, finding: Finding) -> bool:
    """Says whether enough has happened since the decision for the matter to be raised again."""
    was_turned_down = decision.status in ("rejected", "expired")
    # A yes to an idea can be outgrown too, since the trouble can come back after the idea was carried out.
    if not was_turned_down and decision.finding.rule != PlantedSeed.name:
        return False
    decided_at = decision.answer.at if decision.answer else (decision.settled_at or decision.raised_at)
    return has_new_evidence(finding, decision.finding, decided_at)
