"""Ends the questions that no longer need an answer, and wakes the snoozed ones."""

from six6_bot.modules.autoloop.asking import refresh
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.policy.refusals import is_muted, pause_in_force
from six6_bot.project.severity import severity_of
from six6_bot.protocol.decisions import Decision
from six6_bot.store.files import reader_position
from six6_bot.text.templates import render

_CLEARED = {
    "alert": "The alerts are no longer open",
    "report": "The report has had a maintainer's reaction, or is closed",
}


def tend(desk: DecisionQueue, decision: Decision) -> None:
    context, write = desk.context, desk.question_write(decision)
    if pause_in_force(desk.decisions, context.now):
        return
    if decision.status == "waiting" and write and write.status == "claimed":
        return  # It may already be on GitHub. Its receipt must come first.
    if decision.status == "waiting" and (write is None or write.settled):
        why = f"It could not be posted: {write.error if write else 'its outbox entry is gone'}"
        desk.settle(decision, "expired", why, f"{why}: {decision.question}")
    elif why := _moot(desk, decision):
        _withdraw(desk, decision, why)
    elif decision.status == "waiting":
        refresh(desk, decision, desk.findings.get(decision.id) or decision.finding)
    elif decision.repo not in context.caught_up:
        return  # An answer may be among the unread comments.
    elif decision.snoozed_until and context.now >= decision.snoozed_until:
        _wake(desk, decision)
    elif decision.expires_at and context.now >= decision.expires_at:
        if decision.on_own_issue:
            desk.close(decision, desk.say(decision, "expired", render("replies/expired")), done=False)
        desk.learn(decision.finding, "ignored")
        desk.settle(decision, "expired", "Nobody answered", f"No answer, so nothing was done: {decision.question}")


def _moot(desk: DecisionQueue, decision: Decision) -> str:
    """Why the question no longer needs asking, if it does not."""
    finding, world = decision.finding, desk.context.world
    if decision.repo != desk.context.access.home:
        return f"It was asked in {decision.repo}, from which this state was copied"
    if decision.stale:
        return "My memory was rolled back, and no longer holds the change that I proposed here"
    if is_muted(finding, desk.decisions):
        return "It was muted"
    if finding.origin == "person" or reader_position(desk.context.store, "tick") < world.log.head:
        return ""
    if finding.repo in desk.context.unwatched_repos():
        return f"{finding.repo} is no longer watched"
    return _cleared(desk, decision)


def _cleared(desk: DecisionQueue, decision: Decision) -> str:
    finding, world, current = decision.finding, desk.context.world, desk.findings.get(decision.id)
    if finding.rule == "ci" and not current:
        retired = any(run.subject in finding.topics and run.state == "retired" for run in world.latest("run"))
        return "The workflow was deleted or switched off" if retired else "The workflow is green again"
    report = world.item(finding.evidence[0].subject) if finding.rule == "report" and not current else None
    if report and not (report.is_handled or report.duplicate_of) and severity_of(report):
        return ""  # A flood has only crowded it out of the findings.
    if decision.status == "waiting" and current and not (current.ask or current.urgent):
        return "It is no longer pressing"
    if finding.rule in ("ci", *_CLEARED):
        return "" if current else _CLEARED[finding.rule]
    if current and current.ask:
        return ""
    if decision.status == "waiting":
        return "It is no longer pressing"
    # A pattern also leaves the brief by growing old, which does not answer a question that was already put.
    items = [item for cited in finding.evidence if (item := world.item(cited.subject))]
    if finding.rule == "recurring":
        return "" if items and items[0].closed else "The original report is open again"
    return "A maintainer has acted on it" if any(item.is_handled for item in items) else ""


def _withdraw(desk: DecisionQueue, decision: Decision, why: str) -> None:
    if decision.status == "open" and decision.repo == desk.context.access.home:
        desk.close(decision, desk.say(decision, "withdrawn", render("replies/withdrawn", why=why)), done=True)
    elif (write := desk.question_write(decision)) and not write.settled:
        desk.context.outbox.update(write.model_copy(update={"status": "cancelled"}))
    desk.settle(decision, "withdrawn", why, f"Withdrawn. {why}: {decision.question}")


def _wake(desk: DecisionQueue, decision: Decision) -> None:
    context, cause = desk.context, f"woke:{decision.snoozed_until}"
    decision.snoozed_until, decision.expires_at = None, context.now + context.settings.questions.expire_after
    desk.say(decision, cause, render("replies/woke", until=desk.day(decision.expires_at)))
    desk.think(decision, f"The snooze is over: {decision.question}")
