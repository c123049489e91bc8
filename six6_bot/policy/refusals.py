"""Was this asked before, refused or muted? Every module checks here before it speaks."""

from datetime import datetime

from six6_bot.protocol.base import digest
from six6_bot.protocol.decisions import EVERYTHING, WORDS, Decision
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.seeds import Seed
from six6_bot.text.terms import terms
from six6_bot.text.wording import rewords

_OPINIONS = ("recurring", "idea", "seed", "task", "label")
"""The rules whose findings can be put in other words. A red workflow or one crash report is only itself."""
_NEW_PEOPLE = 3


def same_matter(one: Finding, other: Finding) -> bool:
    """Identity comes from the evidence, and for an opinion from its words too, since it can cite other evidence."""
    if one.id == other.id or not set(one.anchors).isdisjoint(other.anchors):
        return True
    rules = {one.rule, other.rule}
    if rules & {"order", "proposal"} or not (rules <= set(_OPINIONS) or "model" in (one.origin, other.origin)):
        return False
    left, right = ({item.subject for item in finding.evidence} for finding in (one, other))
    same_evidence = len(left & right) >= max(2, min(len(left), len(right)) / 2)
    return same_evidence or rewords(_words(one), _words(other))


def _words(finding: Finding) -> str:
    return str(finding.facts.get("title") or finding.summary)


def has_new_evidence(finding: Finding, earlier: Finding, since: datetime) -> bool:
    """Materially new: three people who had no part in it before have each raised it in a new thread."""
    people, threads = {item.by for item in earlier.evidence}, {item.subject for item in earlier.evidence}
    new = {item.by for item in finding.evidence if item.at > since and item.subject not in threads} - people
    return finding.rule in _OPINIONS and len(new - {""}) >= _NEW_PEOPLE


def _is_outgrown(decision: Decision, finding: Finding) -> bool:
    """An idea that was carried out can be outgrown too, by its trouble coming back."""
    ended = decision.status in ("rejected", "expired") or decision.finding.rule == "seed"
    since = decision.answer.at if decision.answer else decision.settled_at or decision.raised_at
    return ended and has_new_evidence(finding, decision.finding, since)


def earlier_decision(finding: Finding, decisions: list[Decision]) -> Decision | None:
    """The latest decision that still covers the finding."""
    # `near` is only for speed, and must let through every pair that `same_matter` can accept.
    anchors, is_opinion = set(finding.anchors), finding.rule in _OPINIONS or finding.origin == "model"
    near = (
        decision
        for decision in reversed(decisions)
        if is_opinion
        or (other := decision.finding).id == finding.id
        or other.origin == "model"
        or anchors.intersection(other.anchors)
    )
    covering = (decision for decision in near if _covers(decision, finding))
    return next((decision for decision in covering if not _is_outgrown(decision, finding)), None)


def _covers(decision: Decision, finding: Finding) -> bool:
    if decision.finding.id == finding.id:
        return True
    # Only what a person saw speaks for another finding: a model's dismissal must not silence a rule.
    if decision.status in ("withdrawn", "dismissed", "remembered"):
        return False
    # A yes to what a person brought up says nothing against the next thing like it.
    rule = decision.finding.rule
    chosen = decision.options[decision.answer.option - 1] if decision.answer and decision.answer.option else None
    is_go_ahead = chosen is not None and (rule == "task" or (rule == "label" and chosen.effect == "remember"))
    return not is_go_ahead and same_matter(decision.finding, finding)


def id_after_refusals(finding: Finding, decisions: list[Decision]) -> str:
    """A finding that has outgrown a refusal is a new question, and needs an id and a marker of its own."""
    found = finding.id
    for decision in decisions:
        if decision.id == found and _is_outgrown(decision, finding):
            found = f"{finding.rule}-{digest(found, length=8)}"
    return found


def seed_about_same_matter(finding: Finding, seeds: list[Seed]) -> Seed | None:
    """A seed that is growing or planted, and is about the same. Once its Issue has ended, new evidence outgrows it."""
    for seed in seeds:
        other = seed.as_finding(finding.since)
        ended = seed.planting.fate_at if seed.planting and seed.planting.fate else None
        is_outgrown = ended is not None and has_new_evidence(finding, other, ended)
        if seed.status != "composted" and same_matter(other, finding) and not is_outgrown:
            return seed
    return None


def decided_before(finding: Finding, decisions: list[Decision]) -> list[Decision]:
    """The last answers on the same matter, which a new Issue must name."""
    subjects = {item.subject for item in finding.evidence}

    def bears_on_it(earlier: Finding) -> bool:
        cited = {item.subject for item in earlier.evidence}
        return bool(subjects & cited or set(finding.topics) & set(earlier.topics)) or same_matter(earlier, finding)

    return [d for d in decisions if d.answer and d.finding.rule != "order" and bears_on_it(d.finding)][-3:]


def is_muted(finding: Finding, decisions: list[Decision]) -> bool:
    mutes = [decision for decision in decisions if decision.muted]
    muted = {topic for mute in mutes for topic in mute.muted}
    if finding.topics and muted.issuperset(finding.topics):
        return True
    threads = [item.subject for item in finding.evidence[:1] if item.number and finding.origin != "person"]
    if not muted.isdisjoint([finding.id, *finding.anchors, *threads]):
        return True
    if any(mute.matter and same_matter(mute.matter, finding) for mute in mutes):
        return True
    phrases = [topic.removeprefix(WORDS) for topic in muted if topic.startswith(WORDS) and finding.rule != "label"]
    return any(set(terms(phrase)) <= set(terms(finding.summary)) for phrase in phrases)


def pause_in_force(decisions: list[Decision], now: datetime) -> Decision | None:
    pauses = (decision for decision in decisions if EVERYTHING in decision.muted)
    return next((pause for pause in pauses if pause.expires_at is None or now < pause.expires_at), None)
