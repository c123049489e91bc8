"""Turns a finding into a decision that waits to be asked, or logs the reason for not asking."""

from six6_bot.actions import verb_named
from six6_bot.agent.tools import DELEGATE
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.modules.autoloop.judge import Advice, judge
from six6_bot.modules.autoloop.question import offer_for, queue_question
from six6_bot.protocol.decisions import Decision, Option, Status
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.work import Progress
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
    seed = None if _must_be_asked(finding) else seed_about_same_matter(finding, planted)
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


def _must_be_asked(finding: Finding) -> bool:
    return finding.urgent or finding.origin == "person"


def _add_decision(queue: DecisionQueue, finding: Finding) -> None:
    """Lets the strong model look at the finding, if there is one, and queues the question unless it objects."""
    context = queue.context
    offer = offer_for(queue, finding)
    progress = Progress()
    advice = None if offer.is_checklist else judge(context, finding, offer, queue.decisions, progress)
    if advice is None and finding.origin == "model":
        raise Unchecked("Only a model found this, and the strong model could not check it")
    decision = new_decision(queue, finding, offer)
    # A subagent that read nothing has only guessed.
    decision.inquiries = [step for step in progress.steps if step.tool == DELEGATE and step.sources]
    queue.decisions.append(decision)
    queue.thoughts += advice.dropped if advice else []
    if advice and advice.verdict != "ask" and not _must_be_asked(finding):
        status: Status = "dismissed" if advice.verdict == "dismiss" else "remembered"
        log_text = f"The strong model would not ask about this, so it stays in the brief: {finding.summary}"
        queue.settle(decision, status, advice.reason, log_text)
        return
    if advice:
        _take_advice(decision, advice)
    queue_question(queue, decision)


def _take_advice(decision: Decision, advice: Advice) -> None:
    """Shows the model's view, and follows its recommendation where that is harmless.

    A bare "yes" takes the recommendation, so a model must not make it close, mute, or ignore an urgent fault.
    """
    decision.assessment = advice.reason
    decision.question = advice.question or decision.question
    if advice.positions:  # They take the place of a bare "Go ahead", and only record what was decided.
        decision.positions = advice.positions
        choices = [
            Option(effect="remember", name=position.choice, done=f'"{position.choice}" is on record as the decision')
            for position in advice.positions
        ]
        decision.options = choices + [option for option in decision.options if option.effect != "remember"]
    number = advice.recommend
    if not 1 <= number <= len(decision.options):
        return
    option = decision.options[number - 1]
    has_harmless_verbs = all(verb_named(action.verb).model_may_recommend for action in option.actions)
    if option.effect in ("write", "remember") and has_harmless_verbs:
        decision.recommended = number
