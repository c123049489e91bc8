"""Decides how the brief shows a model's finding: as a remark on a rule's finding, as a line, or as a question.

A finding gets a line from importance 6, and leads the brief from 8. It is taken back when one of its threads is closed
or a maintainer answers there.
"""

from six6_bot.protocol.findings import Finding
from six6_bot.rules.importance import MODEL_ASKS_FROM, MODEL_LEADS_FROM, MODEL_SHOWN_FROM
from six6_bot.rules.model_finding import ModelFinding
from six6_bot.rules.policy.feedback import FeedbackWeights
from six6_bot.rules.policy.matters import cited_subjects
from six6_bot.rules.policy.refusals import id_after_refusals
from six6_bot.rules.rule_input import RuleInput, cited_threads
from six6_bot.text.phrases import sentence
from six6_bot.threads.thread import Thread

_FEWEST_PEOPLE_FOR_A_QUESTION = 2


def findings_for_brief(
    held: list[Finding], by_rules: list[Finding], given: RuleInput, feedback: FeedbackWeights, earlier: list[Finding]
) -> list[Finding]:
    """Returns the held findings that get a line of their own, and adds the others to the rules' findings as remarks.

    A model can never lower or remove a rule's finding.
    """
    for finding in by_rules:
        finding.remark = ""
    if ModelFinding.name in given.settings.rules.disabled:
        return []
    escalated_ids = {finding.id for finding in earlier if finding.escalated}
    findings = []
    for finding in map(Finding.model_copy, held):
        known = _rule_finding_repeated_by(finding, by_rules)
        has_weighty_line = known is not None and known.importance >= MODEL_SHOWN_FROM
        if known and has_weighty_line and finding.importance < MODEL_LEADS_FROM:
            known.remark = f"{sentence(known.remark)} {finding.summary}" if known.remark else finding.summary
            continue
        items = cited_threads(finding, given.world)
        finding.ask = not has_weighty_line and _deserves_a_question(finding, items, given, feedback)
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


def _deserves_a_question(finding: Finding, items: list[Thread], given: RuleInput, feedback: FeedbackWeights) -> bool:
    """Says whether the finding is grave, involves several people, and cites only what maintainers left for days."""
    if finding.importance + feedback.importance_adjustment(finding.thread) < MODEL_ASKS_FROM:
        return False
    people = {signal.actor for item in items for signal in [item.opened, *item.comments]}
    return len(people) >= _FEWEST_PEOPLE_FOR_A_QUESTION and all(_is_neglected(item, given) for item in items)


def _is_neglected(item: Thread, given: RuleInput) -> bool:
    if item.is_handled or item.opened.background:
        return False
    return given.has_reached(item.opened.at + given.settings.questions.report_grace)
