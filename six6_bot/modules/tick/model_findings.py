"""Decides what becomes of a finding that a thread's model has proposed.

If it only repeats a rule's finding, it may be added to that as a remark. Otherwise it becomes an entry in the
subconscious, where it fades unless it is found again. An important entry gets a line in the brief, and a grave one
may become a question.
"""

from six6_bot.modules.tick.aggregator import Aggregator
from six6_bot.policy.feedback import FeedbackWeights
from six6_bot.policy.matters import cited_subjects
from six6_bot.policy.refusals import id_after_refusals
from six6_bot.project.item import TrackerItem
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.subconscious import Entry
from six6_bot.rules.importance import MODEL_ASKS_FROM, MODEL_SHOWN_FROM
from six6_bot.rules.model_finding import ModelFinding
from six6_bot.rules.rule import cited_items
from six6_bot.rules.rule_input import RuleInput

_FEWEST_PEOPLE_FOR_A_QUESTION = 2


def absorb(aggregator: Aggregator, rule_findings: list[Finding], proposed: Finding) -> Thought | None:
    """Takes in one finding of a model, and returns a line for the log if it is news.

    If it repeats a rule's finding, an important one becomes that finding's remark, or is stored by itself where the
    rule's finding is minor. A model can never lower or remove a rule's finding.
    """
    is_important = proposed.importance >= MODEL_SHOWN_FROM
    known = _rule_finding_repeated_by(proposed, rule_findings)
    if known is None or (is_important and known.importance < MODEL_SHOWN_FROM):
        is_news = aggregator.absorb(proposed)
        return Thought.about(proposed) if is_news else None
    if known.remark or not is_important:
        return None
    known.remark = proposed.summary
    return Thought(proposed.summary, proposed.evidence, "model", known.id)


def findings_for_brief(
    aggregator: Aggregator, given: RuleInput, feedback: FeedbackWeights, earlier: list[Finding]
) -> list[Finding]:
    """Returns, as findings, the models' entries in the subconscious that are important enough for the brief."""
    if ModelFinding.name in given.settings.rules.disabled:
        return []
    escalated_ids = {finding.id for finding in earlier if finding.escalated}
    findings = []
    for entry in aggregator.subconscious.entries():
        if entry.origin != "model" or not entry.evidence or (entry.importance or 0) < MODEL_SHOWN_FROM:
            continue
        finding = _as_finding(entry)
        items = [item for item in cited_items(finding, given.world) if item.opening is not None]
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
        importance=entry.importance or MODEL_SHOWN_FROM,
        anchors=entry.anchors or [],
        evidence=evidence,
        since=min(piece.at for piece in evidence),
    )


def _deserves_a_question(
    finding: Finding, items: list[TrackerItem], given: RuleInput, feedback: FeedbackWeights
) -> bool:
    """Says whether the finding is grave, involves several people, and cites only what maintainers left for days."""
    if finding.importance + feedback.importance_adjustment(finding.thread) < MODEL_ASKS_FROM:
        return False
    people = {signal.actor for item in items for signal in [item.opened, *item.comments]}
    return len(people) >= _FEWEST_PEOPLE_FOR_A_QUESTION and all(_is_neglected(item, given) for item in items)


def _is_neglected(item: TrackerItem, given: RuleInput) -> bool:
    if item.is_handled or item.opened.background:
        return False
    return given.has_reached(item.opened.at + given.settings.questions.report_grace)
