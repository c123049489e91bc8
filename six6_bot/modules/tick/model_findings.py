"""Decides what becomes of a model's finding: a remark, a thought, a line in the brief or a question."""

from six6_bot.modules.tick.aggregator import Aggregator
from six6_bot.policy.feedback import FeedbackWeights
from six6_bot.policy.matters import cited_subjects
from six6_bot.policy.refusals import id_after_refusals
from six6_bot.project.world import TrackerItem
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.subconscious import Entry
from six6_bot.rules.model_finding import ModelFinding
from six6_bot.rules.rule import cited_items
from six6_bot.rules.rule_input import RuleInput

_IMPORTANCE_TO_SHOW = 6
_IMPORTANCE_TO_ASK = 8
_PEOPLE_TO_ASK = 2


def absorb(aggregator: Aggregator, rule_findings: list[Finding], proposed: Finding) -> Thought | None:
    """Takes in one finding of a model, and returns a thought if it is news.

    A model can remark on a rule's finding, or see more in a minor one. It cannot lower or remove either.
    """
    is_important = proposed.importance >= _IMPORTANCE_TO_SHOW
    known = _rule_finding_repeated_by(proposed, rule_findings)
    if known is None or (is_important and known.importance < _IMPORTANCE_TO_SHOW):
        is_news = aggregator.absorb(proposed)
        return Thought.about(proposed) if is_news else None
    if known.remark or not is_important:
        return None
    known.remark = proposed.summary
    return Thought(proposed.summary, proposed.evidence, "model", known.id)


def still_open(
    aggregator: Aggregator, given: RuleInput, feedback: FeedbackWeights, earlier: list[Finding]
) -> list[Finding]:
    """Returns the models' thoughts in the subconscious that belong in the brief, as findings."""
    if ModelFinding.name in given.settings.rules.disabled:
        return []
    escalated_ids = {finding.id for finding in earlier if finding.escalated}
    findings = []
    for entry in aggregator.mind.entries():
        if entry.origin != "model" or not entry.evidence or (entry.importance or 0) < _IMPORTANCE_TO_SHOW:
            continue
        finding = _as_finding(entry)
        items = [item for item in cited_items(finding, given.world) if item.opening]
        is_about_one_item = len(finding.evidence) == 1 and len(items) == 1
        if is_about_one_item and items[0].is_handled:
            continue
        finding.fades = aggregator.fades_at(entry)
        finding.ask = _deserves_a_question(finding, items, given, feedback)
        finding.id = id_after_refusals(finding, given.decisions)
        finding.escalated = finding.id in escalated_ids
        findings.append(finding)
    return findings


def _rule_finding_repeated_by(proposed: Finding, rule_findings: list[Finding]) -> Finding | None:
    """Returns the rule's finding whose main subject the model cites, while citing nothing beyond that finding."""
    subjects = cited_subjects(proposed)
    on_same_subject = [
        finding for finding in rule_findings if finding.evidence and finding.evidence[0].subject in subjects
    ]
    repeated = [finding for finding in on_same_subject if subjects <= cited_subjects(finding)]
    return max(repeated, key=lambda finding: finding.importance, default=None)


def _as_finding(entry: Entry) -> Finding:
    evidence = entry.evidence or []
    return Finding(
        id=str(entry.id),
        rule=ModelFinding.name,
        thread=entry.source or "",
        repo=entry.repo or "",
        origin="model",
        summary=entry.summary,
        importance=entry.importance or _IMPORTANCE_TO_SHOW,
        anchors=entry.anchors or [],
        evidence=evidence,
        since=min(piece.at for piece in evidence),
    )


def _deserves_a_question(
    finding: Finding, items: list[TrackerItem], given: RuleInput, feedback: FeedbackWeights
) -> bool:
    """However sure a model is, it may ask only about what several people raised and maintainers left for days."""
    if finding.importance + feedback.margin(finding.thread) < _IMPORTANCE_TO_ASK:
        return False
    people = {signal.actor for item in items for signal in [item.opened, *item.comments]}
    return len(people) >= _PEOPLE_TO_ASK and all(_is_neglected(item, given) for item in items)


def _is_neglected(item: TrackerItem, given: RuleInput) -> bool:
    if item.is_handled or item.opened.background:
        return False
    return given.has_reached(item.opened.at + given.settings.questions.report_grace)
