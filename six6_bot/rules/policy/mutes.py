"""Reads the mutes and the pause that are in force. Each is a decision whose `muted` list is not empty."""

from datetime import datetime

from six6_bot.protocol.decisions import EVERYTHING, WORDS, Decision
from six6_bot.protocol.findings import Finding
from six6_bot.rules import call_rule, rule_of
from six6_bot.rules.labelled_issue import LabelledIssue
from six6_bot.rules.model_finding import ModelFinding
from six6_bot.rules.planted_seed import PlantedSeed
from six6_bot.rules.policy.matters import same_matter
from six6_bot.text.terms import terms


def is_muted(finding: Finding, decisions: list[Decision]) -> bool:
    """Says whether a mute covers the finding: by its topics, id, anchor, first issue, matter or words."""
    mutes = [decision for decision in decisions if decision.muted]
    if not mutes:
        return False
    muted = {topic for mute in mutes for topic in mute.muted}
    if finding.topics and muted.issuperset(finding.topics):
        return True
    if finding.id in muted or not muted.isdisjoint(finding.anchors) or _is_about_muted_thread(finding, muted):
        return True
    if any(mute.matter and _covers(mute.matter, finding) for mute in mutes):
        return True
    # A maintainer who labels an issue wants the question, whatever words its title has.
    return finding.rule != LabelledIssue.name and _has_muted_words(finding, muted)


def muted_threads(findings: list[Finding], decisions: list[Decision]) -> set[str]:
    """Returns the subjects of the threads that are muted by their number, or through a rule's finding about them."""
    mutes = mutes_in_force(decisions)
    by_number = {topic for mute in mutes for topic in mute.muted if "#" in topic}
    muted = [finding for finding in findings if finding.origin == "rules" and is_muted(finding, mutes)]
    return by_number | {piece.subject for finding in muted for piece in finding.evidence[:1]}


def mutes_in_force(decisions: list[Decision]) -> list[Decision]:
    """Returns the mutes, without the pauses."""
    return [decision for decision in decisions if decision.muted and EVERYTHING not in decision.muted]


def pause_in_force(decisions: list[Decision], now: datetime) -> Decision | None:
    pauses = (decision for decision in decisions if EVERYTHING in decision.muted)
    return next((pause for pause in pauses if pause.expires_at is None or now < pause.expires_at), None)


def short_name(finding: Finding) -> str:
    """Returns the name that the finding's rule has for its subject, such as a workflow's, if it has one."""
    return call_rule(finding, lambda rule: rule.line.short_name(finding))


def name_of_mute(mute: Decision) -> str:
    """Returns what the brief calls a mute, which `unmute` accepts too."""
    return short_name(mute.finding) or mute.finding.summary


def _covers(matter: Finding, finding: Finding) -> bool:
    """Says whether a muted matter covers the finding.

    Muting an idea does not mute the trouble that it would cure. Nor does muting what a model made of a thread hide that
    somebody waits there.
    """
    if finding.origin == "rules" and finding.rule != matter.rule:
        is_fact_behind_thought = matter.rule == ModelFinding.name and not rule_of(finding).matter.is_opinion
        if matter.rule == PlantedSeed.name or is_fact_behind_thought:
            return False
    return same_matter(matter, finding)


def _is_about_muted_thread(finding: Finding, muted: set[str]) -> bool:
    """Says whether the finding's main issue is muted. What a person brings up about that issue is still heard."""
    if not finding.evidence or finding.origin == "person":
        return False
    first = finding.evidence[0]
    return bool(first.number) and first.subject in muted


def _has_muted_words(finding: Finding, muted: set[str]) -> bool:
    phrases = [topic.removeprefix(WORDS) for topic in muted if topic.startswith(WORDS)]
    return any(set(terms(phrase)) <= set(terms(finding.summary)) for phrase in phrases)
