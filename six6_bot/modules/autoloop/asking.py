"""Turns a finding into a question, or into the reason for not asking."""

from six6_bot.actions import verb_named
from six6_bot.agent.tools import DELEGATE
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.modules.autoloop.judge import judge
from six6_bot.modules.autoloop.options import Offer, offer
from six6_bot.policy.refusals import decided_before, earlier_decision, is_muted, seed_about_same_matter
from six6_bot.project.troubles import seen_before
from six6_bot.project.world import TrackerItem
from six6_bot.protocol.base import digest
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import EXPIRY, NEEDS_DECISION, Action
from six6_bot.protocol.signals import Signal
from six6_bot.protocol.work import Progress
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline
from six6_bot.text.templates import render


def escalate(desk: DecisionQueue, finding: Finding) -> None:
    earlier = earlier_decision(finding, desk.decisions)
    # A question that was withdrawn before anyone saw it has used up nothing.
    if earlier and earlier.status == "withdrawn" and not earlier.issue_number:
        if write := desk.question_write(earlier):
            desk.context.outbox.remove(write.id)
        desk.decisions.remove(earlier)
    elif earlier:
        desk.think(earlier, f"Not asking again ({earlier.status}): {finding.summary}")
        return
    planted = [seed for seed in desk.seeds if seed.status == "planted"]
    if finding.origin != "person" and not finding.urgent and (idea := seed_about_same_matter(finding, planted)):
        desk.thoughts.append(Thought.about(finding, f"Not asking, since {idea.id} has its Issue: {finding.summary}"))
    elif not is_muted(finding, desk.decisions):
        _raise(desk, finding)


def brief_on_label(desk: DecisionQueue, label: Signal, reason: str) -> None:
    """An Issue was given `needs-decision`, so the question and its history are posted there."""
    world = desk.context.world
    item = world.item(label.subject) or TrackerItem(label.subject)
    asked = [decision for decision in desk.decisions if decision.subject == label.subject]
    if item.closed or any(decision.pending or decision.on_own_issue for decision in asked):
        return
    related = seen_before(world, item)[:5] if item.opening else []
    opening = item.opening or label
    finding = Finding(
        id=f"label-{digest(label.id, length=8)}",
        rule="label",
        thread="librarian",
        repo=label.repo,
        origin="person",
        summary=f"{world.label(label)} {item.title}".strip(),
        reason=reason,
        importance=7,
        anchors=[label.id],
        evidence=[world.cite(opening, item.title or "this Issue"), *map(world.cite_item, related)],
        since=label.at,
        facts={"excerpt": shorten(opening.excerpt, 400), "people": len({c.actor for c in item.comments})},
    )
    if not any(decision.id == finding.id for decision in asked):
        _raise(desk, finding)


def _raise(desk: DecisionQueue, finding: Finding) -> None:
    context = desk.context
    offered, progress = _offer(desk, finding), Progress()
    verdict = judge(context, finding, offered, desk.decisions, progress)
    if verdict is None and finding.origin == "model":
        raise Six6Error("Only a model found this, and the strong model could not check it")
    decision = Decision(
        id=finding.id,
        status="waiting",
        question=offered.question,
        finding=finding,
        options=offered.options,
        recommended=offered.recommended,
        # A helper that read nothing has only guessed.
        inquiries=[step for step in progress.steps if step.tool == DELEGATE and step.sources],
        raised_at=context.now,
        repo=context.access.home,
        issue_number=(finding.evidence[0].number or 0) if finding.rule == "label" else 0,
    )
    desk.decisions.append(decision)
    if verdict and verdict.verdict != "ask" and not finding.urgent and finding.origin != "person":
        told = f"The strong model would not ask about this, so it stays in the brief: {finding.summary}"
        desk.settle(decision, "dismissed" if verdict.verdict == "dismiss" else "remembered", verdict.reason, told)
        return
    if verdict:
        decision.assessment = verdict.reason
        if verdict.recommend and _may_recommend(decision, verdict.recommend):
            decision.recommended = verdict.recommend
    put(desk, decision)


def _offer(desk: DecisionQueue, finding: Finding) -> Offer:
    return offer(finding, desk.context.access, can_investigate=desk.context.agent.has_model("assistant"))


def put(desk: DecisionQueue, decision: Decision) -> None:
    finding = decision.finding
    attention = None if finding.rule == "label" else "urgent" if finding.urgent else "ordinary"
    desk.queue(decision.id, _question(desk, decision), finding.since, decision=decision.id, attention=attention)
    desk.think(decision, f"To ask: {decision.question}")


def _may_recommend(decision: Decision, number: int) -> bool:
    """A bare "yes" takes the recommendation, so a model must not make it close, mute, or ignore an urgent fault."""
    if not 1 <= number <= len(decision.options):
        return False
    option = decision.options[number - 1]
    return option.effect in ("write", "remember") and all(
        verb_named(action.verb).model_may_recommend for action in option.actions
    )


def refresh(desk: DecisionQueue, decision: Decision, finding: Finding) -> None:
    """Keeps a question that waits for its turn as new as its evidence."""
    write = desk.question_write(decision)
    if write and write.status == "pending" and finding.summary != decision.finding.summary:
        offered = _offer(desk, finding)
        decision.finding, decision.question, decision.options = finding, offered.question, offered.options
        decision.recommended = offered.recommended
        desk.context.outbox.update(write.model_copy(update={"action": _question(desk, decision)}))


def _question(desk: DecisionQueue, decision: Decision) -> Action:
    access, finding = desk.context.access, decision.finding
    past = decided_before(finding, desk.decisions)
    body = render(
        "question" if decision.on_own_issue else "label_brief",
        decision=decision,
        finding=finding,
        past=[(desk.day(other.settled_at or other.raised_at), other) for other in past],
        links=Links.for_issue(access.home),
        expiry=EXPIRY,
    )
    if not decision.on_own_issue:
        return Action(verb="comment", repo=access.home, number=decision.issue_number, body=body)
    return Action(
        verb="open_issue",
        repo=access.home,
        title=headline(decision.question),
        body=body,
        labels=[NEEDS_DECISION],
        assignees=list(access.deciders),
    )
