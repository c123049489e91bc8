"""Decides how the brief shows a model's thought: as a remark on a rule's finding, as a line, or as a question.

A thought gets a line from importance 6, and leads the brief from 8. It is taken back when one of its threads is closed
or a maintainer answers there. Its one record is its entry in the subconscious, from which each tick makes its finding.
"""

from six6_bot.modules.tick.aggregator import Aggregator, deserves_a_line
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.subconscious import Entry
from six6_bot.rules.importance import CRITICAL, MODEL_ASKS_FROM, MODEL_LEADS_FROM, MODEL_SHOWN_FROM
from six6_bot.rules.model_finding import ModelFinding
from six6_bot.rules.policy.feedback import FeedbackWeights
from six6_bot.rules.policy.matters import cited_subjects
from six6_bot.rules.policy.refusals import id_after_refusals
from six6_bot.rules.rule_input import RuleInput, cited_threads
from six6_bot.text.phrases import sentence
from six6_bot.threads.event import POSTS
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

_FEWEST_PEOPLE_FOR_A_QUESTION = 2


def take_back_overtaken(aggregator: Aggregator, world: World) -> list[Thought]:
    """Takes back each thought of a model's whose threads were closed or answered after the model read them."""
    thoughts = []
    for entry in aggregator.subconscious.all_entries():
        if entry.origin == "model" and not entry.overtaken and (event := _event_since(entry, world)):
            thoughts.append(aggregator.take_back(entry, event))
    return thoughts


def _event_since(entry: Entry, world: World) -> str:
    """Returns a phrase such as "#12 was closed" for what has happened to the cited threads, or nothing."""
    for piece in entry.evidence:
        item = world.thread(piece.subject)
        if item and (event := _event_on(item, entry.read_up_to)):
            return f"{piece.label} {event}"
    return ""


def _event_on(item: Thread, position: int) -> str:
    """Says what has happened on a thread after the signal at `position`, if it can make a remark on it false."""
    if item.last_state is not None and item.last_state.seq > position:
        if item.is_merged:
            return "was merged"
        return "was closed" if item.closed else "was reopened"
    later = [signal for signal in item.maintainer_actions if signal.seq > position]
    if any(signal.kind in POSTS and signal.subject == item.subject for signal in later):
        return "was answered by a maintainer"
    is_first_reaction = bool(later) and len(later) == len(item.maintainer_actions)
    return "was taken up by a maintainer" if is_first_reaction else ""


def findings_for_brief(
    aggregator: Aggregator, by_rules: list[Finding], given: RuleInput, feedback: FeedbackWeights, earlier: list[Finding]
) -> list[Finding]:
    """Returns a finding for each thought that gets a line of its own, and adds the others to the rules' as remarks.

    A model can never lower or remove a rule's finding.
    """
    for finding in by_rules:
        finding.remark = ""
    if ModelFinding.name in given.settings.rules.disabled:
        return []
    escalated_ids = {finding.id for finding in earlier if finding.escalated}
    findings = []
    for entry in aggregator.subconscious.all_entries():
        if entry.overtaken or not deserves_a_line(entry):
            continue
        finding = _as_finding(entry, aggregator)
        known = _rule_finding_repeated_by(finding, by_rules)
        has_weighty_line = known is not None and known.importance >= MODEL_SHOWN_FROM
        if known and has_weighty_line and finding.importance < MODEL_LEADS_FROM:
            known.remark = f"{sentence(known.remark)} {finding.summary}" if known.remark else finding.summary
            continue
        finding.ask = not has_weighty_line and _deserves_a_question(finding, given, feedback)
        finding.id = id_after_refusals(finding, given.decisions)
        finding.escalated = finding.id in escalated_ids
        findings.append(finding)
    return findings


def _as_finding(entry: Entry, aggregator: Aggregator) -> Finding:
    return Finding(
        id=str(entry.id),
        rule=ModelFinding.name,
        thread=entry.source or "",
        repo=entry.repo or "",
        origin="model",
        summary=entry.summary,
        importance=min(entry.importance, CRITICAL),
        anchors=entry.anchors,
        evidence=entry.evidence,
        since=min(piece.at for piece in entry.evidence),
        fades=aggregator.fades_at(entry),
    )


def _rule_finding_repeated_by(proposed: Finding, rule_findings: list[Finding]) -> Finding | None:
    """Returns the rule's finding whose main subject the model cites, while citing nothing beyond that finding."""
    subjects = cited_subjects(proposed)
    on_same_subject = [
        finding for finding in rule_findings if finding.evidence and finding.evidence[0].subject in subjects
    ]
    repeated = [finding for finding in on_same_subject if subjects <= cited_subjects(finding)]
    return max(repeated, key=lambda finding: finding.importance, default=None)


def _deserves_a_question(finding: Finding, given: RuleInput, feedback: FeedbackWeights) -> bool:
    """Says whether the finding is grave, involves several people, and cites only what maintainers left for days."""
    if finding.importance + feedback.importance_adjustment(finding.thread) < MODEL_ASKS_FROM:
        return False
    items = cited_threads(finding, given.world)
    people = {signal.actor for item in items for signal in [item.opened, *item.comments]}
    return len(people) >= _FEWEST_PEOPLE_FOR_A_QUESTION and all(_is_neglected(item, given) for item in items)


def _is_neglected(item: Thread, given: RuleInput) -> bool:
    if item.is_handled or item.opened.background:
        return False
    return given.has_reached(item.opened.at + given.settings.questions.report_grace)
