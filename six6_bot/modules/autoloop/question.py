"""Words a decision as a question, and queues it as an Issue or a comment."""

from dataclasses import replace
from functools import partial

from six6_bot.modules.autoloop.decision_queue import DecisionQueue, write_id_for
from six6_bot.modules.autoloop.handing_over import person_options, workflow_options
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import EXPIRY, NEEDS_DECISION, Action, Write
from six6_bot.rules import call_rule, rule_of
from six6_bot.rules.offers import DO_NOTHING, INVESTIGATE, Offer
from six6_bot.rules.parts import Question
from six6_bot.rules.policy.assignees import assignees
from six6_bot.rules.policy.matters import cited_subjects
from six6_bot.rules.policy.refusals import decided_before
from six6_bot.rules.quoting import with_present_words
from six6_bot.text.inert import headline
from six6_bot.text.templates import render


def offer_for(queue: DecisionQueue, finding: Finding) -> Offer:
    """Returns the rule's question and options, with the options that every rule gets.

    A suggested person comes first, and is then what a bare "yes" takes.
    """
    context = queue.context
    offer = call_rule(finding, lambda rule: rule.question.offer(finding, context.access), context.notices)
    if offer.is_checklist:
        return offer
    suggested = person_options(context, finding)
    options = [*suggested, *offer.options, *workflow_options(context, finding)]
    if rule_of(finding).question.offers_investigation and context.agent.has_model("assistant"):
        options.append(INVESTIGATE)
    return replace(offer, options=[*options, DO_NOTHING], recommended=1 if suggested else offer.recommended)


def queue_question(queue: DecisionQueue, decision: Decision) -> None:
    """Puts the question in the outbox."""
    queue.context.outbox.add(question_write(queue, decision))
    queue.log(decision, f"To ask: {decision.question}")


def question_write(queue: DecisionQueue, decision: Decision) -> Write:
    """Returns the write that posts the question. An Issue of its own has to wait for room in the attention budget."""
    finding = decision.finding
    action = _as_action(queue, decision)
    write = Write(
        id=write_id_for(decision.id, action.verb, action.repo),
        action=action,
        queued_at=queue.context.now,
        cause_at=finding.since,
        decision=decision.id,
    )
    if decision.on_own_issue:
        write.attention = "urgent" if finding.urgent else "ordinary"
    return write


def refresh_question(queue: DecisionQueue, decision: Decision, finding: Finding) -> None:
    """Works a question out anew if its finding has changed while it waits for its turn."""
    if finding.summary == decision.finding.summary and finding.facts == decision.finding.facts:
        return
    offer = offer_for(queue, finding)
    decision.finding = finding.for_keeping()
    decision.question = offer.question
    decision.options = offer.options
    decision.recommended = offer.recommended
    _rewrite(queue, decision)


def quote_anew(queue: DecisionQueue, changed: set[str]) -> None:
    """Rewrites the unposted questions that cite one of these threads, since they may quote what is gone."""
    waiting = [decision for decision in queue.decisions if decision.status == "waiting"]
    affected = [decision for decision in waiting if changed & cited_subjects(decision.finding)]
    queue.context.each_alone(affected, "reword the question", partial(_rewrite, queue))


def _rewrite(queue: DecisionQueue, decision: Decision) -> None:
    outbox = queue.context.outbox
    write = outbox.question_of(decision.id)
    if write and write.status == "pending":
        outbox.update(write.model_copy(update={"action": _as_action(queue, decision)}))


def _as_action(queue: DecisionQueue, decision: Decision) -> Action:
    access = queue.context.access
    body = call_rule(decision.finding, lambda rule: _render(queue, decision, rule.question), queue.context.notices)
    if not decision.on_own_issue:
        return Action(verb="comment", repo=access.home, number=decision.issue_number, body=body)
    is_by_a_model = decision.finding.origin == "model"
    return Action(
        verb="open_issue",
        repo=access.home,
        title=headline(queue.context.world.spell_out(decision.question) if is_by_a_model else decision.question),
        body=body,
        labels=[NEEDS_DECISION],
        assignees=assignees(queue.context.store, access),
    )


def _render(queue: DecisionQueue, decision: Decision, question: Question) -> str:
    world = queue.context.world
    shown = with_present_words(decision.finding, world)
    if current := queue.findings.get(decision.id):
        shown.quote = current.quote
    earlier_decisions = decided_before(decision.finding, queue.decisions)
    return render(
        question.template,
        decision=decision,
        finding=shown,
        quotations=question.quotations(decision.finding, world),
        facts=question.facts_type.of(decision.finding),
        past=[(queue.day(earlier.settled_at or earlier.raised_at), earlier) for earlier in earlier_decisions],
        links=Links.for_question(decision),
        expiry=EXPIRY,
        can_assign=question.suggests_a_person and decision.finding.repo == queue.context.access.writable,
    )
