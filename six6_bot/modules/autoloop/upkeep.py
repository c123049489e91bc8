"""Ends the questions that need no answer any more, and wakes the snoozed ones."""

from functools import partial

from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.modules.autoloop.question import refresh_question
from six6_bot.protocol.decisions import Decision
from six6_bot.rules import call_rule
from six6_bot.rules.policy.mutes import is_muted, pause_in_force
from six6_bot.store.files import advance_reader, reader_position
from six6_bot.text.templates import render

_READER = "upkeep"


def expire_or_withdraw(queue: DecisionQueue) -> None:
    """Looks after every question that has no answer yet. During a pause they all stay as they are."""
    if pause_in_force(queue.decisions, queue.context.now):
        return
    pending = [decision for decision in queue.decisions if decision.pending]
    queue.context.each_alone(pending, "look after the question", partial(_check, queue))
    if pending:
        advance_reader(queue.context.store, _READER, reader_position(queue.context.store, "tick"))


def _check(queue: DecisionQueue, decision: Decision) -> None:
    now = queue.context.now
    if decision.status == "waiting":
        _check_unposted(queue, decision)
    elif why := why_withdrawn(queue, decision):
        withdraw(queue, decision, why)
    elif decision.repo not in queue.context.caught_up:
        return  # An answer may be among the unread comments.
    elif decision.snoozed_until and now >= decision.snoozed_until:
        _wake(queue, decision)
    elif decision.expires_at and now >= decision.expires_at:
        _expire(queue, decision)


def _check_unposted(queue: DecisionQueue, decision: Decision) -> None:
    write = queue.context.outbox.question_of(decision.id)
    if write is None or write.settled:
        why = f"It could not be posted: {write.error if write else 'its outbox entry is gone'}"
        queue.settle(decision, "expired", why, f"{why}: {decision.question}")
    elif write.status == "claimed":
        return  # It may already be on GitHub, so its receipt must come first.
    elif why := why_withdrawn(queue, decision):
        withdraw(queue, decision, why)
    elif current := queue.findings.get(decision.id):
        refresh_question(queue, decision, current)


def why_withdrawn(queue: DecisionQueue, decision: Decision) -> str:
    """Says why the question needs no answer any more, or returns nothing while it does."""
    context = queue.context
    finding = decision.finding
    if decision.repo != context.access.home:
        return f"It was asked in {decision.repo}, from which this state was copied"
    if decision.stale:
        return "My memory was rolled back or has lost words, and no longer holds the change that I proposed here"
    if is_muted(finding, queue.decisions):
        return "It was muted"
    are_findings_current = reader_position(context.store, "tick") >= context.world.journal.head
    if finding.origin == "person" or not are_findings_current:
        return ""
    if finding.repo in context.lost_repos():
        return f"{finding.repo} can no longer be read"
    if finding.repo in context.unwatched_repos():
        return f"{finding.repo} is no longer watched"
    if finding.rule in context.settings.rules.disabled:
        return f"The rule `{finding.rule}` is switched off"
    if context.is_idle and reader_position(context.store, _READER) >= context.world.journal.head:
        return ""  # Nothing has changed since the rule was last asked, and to ask it would load every thread.
    current = queue.findings.get(decision.id)
    return call_rule(
        finding, lambda rule: rule.question.why_withdrawn(decision, current, context.world), context.notices
    )


def withdraw(queue: DecisionQueue, decision: Decision, why: str) -> None:
    """Ends a question that needs no answer any more, and says why where it was asked."""
    outbox = queue.context.outbox
    write = outbox.question_of(decision.id)
    if decision.status == "open" and decision.repo == queue.context.access.home:
        comment = queue.comment_on_question(decision, "withdrawn", render("replies/withdrawn", why=why))
        queue.close_question(decision, comment, completed=True)
    elif write and not write.settled:
        outbox.update(write.model_copy(update={"status": "cancelled"}))
    queue.settle(decision, "withdrawn", why, f"Withdrawn. {why}: {decision.question}")


def _expire(queue: DecisionQueue, decision: Decision) -> None:
    if decision.on_own_issue:
        text = render("replies/expired", had_replies=bool(decision.heard))
        comment = queue.comment_on_question(decision, "expired", text, only_if_open=True)
        queue.close_question(decision, comment, completed=False)
    queue.learn(decision.finding, "ignored")
    queue.settle(decision, "expired", "Nobody answered", f"No answer, so nothing was done: {decision.question}")


def _wake(queue: DecisionQueue, decision: Decision) -> None:
    cause = f"woke:{decision.snoozed_until}"
    decision.snoozed_until = None
    decision.expires_at = queue.context.now + queue.context.settings.questions.expire_after
    queue.comment_on_question(decision, cause, render("replies/woke", until=queue.day(decision.expires_at)))
    queue.log(decision, f"The snooze is over: {decision.question}")
