"""Decides how the brief shows a model's thought: as a remark on a rule's finding, as a line, or as a question.

A thought gets a line from importance 6, and leads the brief from 8. It is taken back when one of its threads is closed
or a maintainer answers there. From 8 it does not fade while one of its threads waits, and becomes a question.
Its one record is its entry in the subconscious, from which each tick makes its finding.
"""

from datetime import timedelta

from six6_bot.modules.tick.aggregator import Aggregator, deserves_a_line
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.subconscious import Entry
from six6_bot.rules.importance import MODEL_ASKS_FROM, MODEL_LEADS_FROM, MODEL_SHOWN_FROM
from six6_bot.rules.model_finding import ModelFinding, finding_of
from six6_bot.rules.policy.feedback import FeedbackWeights
from six6_bot.rules.policy.matters import cited_subjects
from six6_bot.rules.policy.mutes import is_muted
from six6_bot.rules.policy.refusals import earlier_decision, id_after_refusals
from six6_bot.rules.rule_input import RuleInput, cited_threads
from six6_bot.text.phrases import sentence
from six6_bot.threads.event import POSTS, Event
from six6_bot.threads.exchange import after
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

_MOST_PEOPLE_NEEDED = 2
"""How many must have written on the waiting threads before a question is asked. In a small project one is enough."""
_FIX_IS_NEWS_FOR = timedelta(days=14)


def is_grave_and_unheeded(entry: Entry, given: RuleInput) -> bool:
    """Says whether it is a model's grave thought to which no maintainer has reacted, on its threads or to the bot."""
    if entry.overtaken or not deserves_a_line(entry) or entry.importance < MODEL_LEADS_FROM:
        return False
    finding = finding_of(entry)
    decision = earlier_decision(finding, given.decisions)
    if (decision and decision.answer) or is_muted(finding, given.decisions):
        return False
    return bool(_waits(finding, given))


def _waits(finding: Finding, given: RuleInput) -> dict[Thread, Event]:
    """Returns the cited threads that wait for a maintainer's reaction, each with the event since which it has waited.

    The others are context, such as the merged change that caused a fault. So are maintainers' own, beside a report.
    A fixed report waits only if none is open, since a grave finding must then be about the fix.
    """
    cited = [thread for thread in cited_threads(finding, given.world) if not thread.is_own]
    reports = [thread for thread in cited if not thread.people.is_by_maintainer(thread.opened)] or cited
    if still_open := [thread for thread in reports if thread.is_open]:
        unseen = [each for each in still_open if all(action is each.opened for action in each.maintainer_actions)]
        return {thread: thread.opened for thread in unseen}
    return {thread: news for thread in reports if (news := _news_of_fix(thread, given))}


def _news_of_fix(report: Thread, given: RuleInput) -> Event | None:
    """Returns an issue's close as completed, or a later comment, if that is recent and no maintainer's last word."""
    close = report.last_state
    if not report.is_issue or close is None or close.state != "completed":
        return None
    last = [close, *after(report.comments, close.at)][-1]
    is_answered = last is not close and report.people.is_by_maintainer(last)
    return last if not is_answered and given.is_within(last.at, _FIX_IS_NEWS_FOR) else None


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
        thread = world.thread(piece.subject)
        if thread and (event := _event_on(thread, entry.read_up_to)):
            return f"{piece.label} {event}"
    return ""


def _event_on(thread: Thread, position: int) -> str:
    """Says what has happened on a thread after the signal at `position`, if it can make a remark on it false."""
    if thread.last_state is not None and thread.last_state.seq > position:
        if thread.is_merged:
            return "was merged"
        return "was closed" if thread.closed else "was reopened"
    later = [action for action in thread.maintainer_actions if action.seq > position]
    if any(action.kind in POSTS and action.subject == thread.subject for action in later):
        return "was answered by a maintainer"
    is_first_reaction = bool(later) and len(later) == len(thread.maintainer_actions)
    return "was taken up by a maintainer" if is_first_reaction else ""


def findings_for_brief(
    aggregator: Aggregator,
    by_rules: list[Finding],
    given: RuleInput,
    feedback: FeedbackWeights,
    earlier: list[Finding],
    people_for_size: int,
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
        finding = finding_of(entry)
        finding.fades = aggregator.fades_at(entry)
        known = _rule_finding_repeated_by(finding, by_rules)
        has_weighty_line = known is not None and known.importance >= MODEL_SHOWN_FROM
        if known and has_weighty_line and finding.importance < MODEL_LEADS_FROM:
            if not is_muted(finding, given.decisions):
                known.remark = f"{sentence(known.remark)} {finding.summary}" if known.remark else finding.summary
            continue
        waiting = _waits(finding, given)
        is_grave = finding.importance + feedback.importance_adjustment(finding.thread) >= MODEL_ASKS_FROM
        is_left_to_a_rule = (known is not None and known.ask) or _does_a_rule_ask(waiting, by_rules)
        finding.ask = is_grave and not is_left_to_a_rule and _is_neglected(waiting, given, people_for_size)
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


def _does_a_rule_ask(waiting: dict[Thread, Event], by_rules: list[Finding]) -> bool:
    """Says whether one of the threads gets its question as a severe report, so that a second would only repeat it."""
    subjects = {thread.subject for thread in waiting}
    return any(finding.severe and finding.ask and subjects & cited_subjects(finding) for finding in by_rules)


def _is_neglected(waiting: dict[Thread, Event], given: RuleInput, people_for_size: int) -> bool:
    """Says whether enough people wait for this size of project, and maintainers have had their days to react."""
    people = {post.actor for thread in waiting for post in [thread.opened, *thread.comments]}
    since = [event.at for event in waiting.values() if not event.background]
    if not since or len(people) < min(people_for_size, _MOST_PEOPLE_NEEDED):
        return False
    return given.has_reached(min(since) + given.settings.questions.report_grace)
