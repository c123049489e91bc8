"""Turns a finding into a decision that waits to be asked, or logs the reason for not asking."""

from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.modules.autoloop.judge import judge, must_be_asked
from six6_bot.modules.autoloop.question import offer_for, queue_question
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.rules import rule_of
from six6_bot.rules.labelled_issue import LabelledIssue
from six6_bot.rules.offers import Offer
from six6_bot.rules.policy.mutes import is_muted
from six6_bot.rules.policy.refusals import earlier_decision, seed_about_same_matter
from six6_bot.threads.event import News


class Unchecked(Six6Error):
    """A finding needs the strong model's check, and did not get it."""


def escalate(queue: DecisionQueue, finding: Finding) -> None:
    """Asks about a finding, unless the matter was asked about before, has an idea's Issue, or is muted."""
    if earlier := earlier_decision(finding, queue.decisions):
        was_never_seen = earlier.status == "withdrawn" and not earlier.issue_number
        if not was_never_seen:
            queue.log(earlier, f"Not asking again ({earlier.status}): {finding.summary}")
            return
        # Nobody saw that question, so its id and its marker can be used again.
        if write := queue.context.outbox.question_of(earlier.id):
            queue.context.outbox.remove(write.id)
        queue.decisions.remove(earlier)
    planted = [seed for seed in queue.seeds if seed.status == "planted"]
    seed = None if must_be_asked(finding) else seed_about_same_matter(finding, planted)
    if seed:
        queue.thoughts.append(Thought.about(finding, f"Not asking, since {seed.id} has its Issue: {finding.summary}"))
    elif not is_muted(finding, queue.decisions):
        _add_decision(queue, finding)


def ask_on_labelled_issue(queue: DecisionQueue, labelling: News, reason: str) -> None:
    """Posts a question on an issue that was given `needs-decision`, unless it is closed or has one already."""
    world = queue.context.world
    thread = world.thread(labelling.subject)
    asked = queue.asked_on(labelling.subject)
    if (thread and thread.closed) or any(decision.pending or decision.on_own_issue for decision in asked):
        return
    if any(decision.answer and decision.answer.at >= labelling.at for decision in asked):
        return  # The label was put back while the question was open, and the answer came after that.
    finding = LabelledIssue().finding_for(labelling, reason, world)
    if all(decision.id != finding.id for decision in asked):
        _add_decision(queue, finding)


def new_decision(queue: DecisionQueue, finding: Finding, offer: Offer) -> Decision:
    """Returns a decision that waits to be posted."""
    decision = Decision(
        id=finding.id,
        status="waiting",
        question=offer.question,
        finding=finding.for_keeping(),
        options=offer.options,
        recommended=offer.recommended,
        is_checklist=offer.is_checklist,
        raised_at=queue.context.now,
        repo=queue.context.access.home,
    )
    if rule_of(finding).question.is_asked_on_its_thread:
        decision.issue_number = finding.evidence[0].number or 0
    return decision


def _add_decision(queue: DecisionQueue, finding: Finding) -> None:
    """Lets the strong model look at the finding, if there is one, and queues the question unless it objects."""
    decision = new_decision(queue, finding, offer_for(queue, finding))
    is_checked = not decision.is_checklist and judge(queue, decision)
    if not is_checked and finding.origin == "model":
        raise Unchecked("Only a model found this, and the strong model could not check it")
    queue.decisions.append(decision)
    if decision.pending:
        queue_question(queue, decision)
