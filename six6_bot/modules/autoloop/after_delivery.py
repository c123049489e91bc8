"""Brings the decisions in line with what delivery did: a question is posted, or a chosen option was not carried out."""

from datetime import datetime
from functools import partial

from six6_bot.modules import Context
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.decisions import Decision, Status
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import Choice, Receipt, Skip, Write
from six6_bot.protocol.signals import thread_subject
from six6_bot.rules.proposed_change import ProposedChange
from six6_bot.text.redact import mask_secrets
from six6_bot.text.templates import render


def mark_posted(context: Context, writes: list[Write], found_ids: set[str]) -> None:
    """Opens the decisions that these writes have posted. `found_ids` are the writes that an earlier run had made."""
    by_decision = {write.decision: write for write in writes if write.decision}
    if not by_decision:
        return
    queue = DecisionQueue.load(context)
    for decision in queue.decisions:
        write = by_decision.get(decision.id)
        if write and write.receipt and decision.status == "waiting":
            open_decision(decision, write.receipt, write.expires_at, by_earlier_run=write.id in found_ids)
            _settle_if_closed_long_ago(queue, decision, write.receipt)
    queue.save()


def _settle_if_closed_long_ago(queue: DecisionQueue, decision: Decision, receipt: Receipt) -> None:
    """Ends a question that was found closed, unless an answer was read that can be applied again."""
    if not receipt.closed_as:
        return
    signals = [each for each in queue.context.world.happened_on(decision.subject) if not each.background]
    if any(signal.kind in ("command", "closed") and signal.trust != "bot" for signal in signals):
        return
    status: Status = "rejected" if receipt.closed_as == "not_planned" else "withdrawn"
    queue.settle(decision, status, "Its Issue was found closed", f"Found closed: {decision.question}")


def open_decision(decision: Decision, receipt: Receipt, expires_at: datetime | None, *, by_earlier_run: bool) -> None:
    """Gives the decision its Issue and its expiry. From now on it can be answered."""
    decision.status = "open"
    decision.expires_at = expires_at
    decision.url = receipt.url
    decision.issue_number = receipt.number or decision.issue_number
    decision.reread = by_earlier_run or not decision.on_own_issue
    if by_earlier_run:
        _compare_with_post(decision, receipt.body.replace("\r\n", "\n"))


def _compare_with_post(decision: Decision, post: str) -> None:
    """Makes sure that a "yes" means what the maintainer was shown.

    After the state is rolled back a question is worked out anew, and a model may answer differently the second time.
    The options always come from the state. They are rendered again, and the post only confirms them or does not.
    """
    if decision.is_checklist or decision.finding.rule == ProposedChange.name:
        decision.stale = _as_posted("questions/option_list", decision) not in post
    if decision.is_checklist:
        return
    shown = []
    recommended = 0
    for number, option in enumerate(decision.options, 1):
        heading = partial(_as_posted, "questions/option_heading", decision, number=number, option=option)
        if heading(is_recommended=False) not in post:
            break  # From here on, a number would not mean what the post says.
        if option.quote and _as_posted("questions/option_text", decision, option=option).strip() not in post:
            break
        shown.append(option)
        if heading(is_recommended=True) in post:
            recommended = number
    if recommended:
        decision.options = shown
        decision.recommended = recommended
    else:
        decision.stale = True


def _as_posted(template: str, decision: Decision, **values: object) -> str:
    """Renders a part of the question. It starts with a line break, so that quoted text cannot pass for it."""
    text = render(template, decision=decision, finding=decision.finding, links=Links.for_question(decision), **values)
    return "\n" + mask_secrets(text).rstrip()


def note_skip(context: Context, choice: Choice, skip: Skip) -> None:
    """Adds to a decision's outcome that its choice was skipped, and marks an option on which one may insist."""
    queue = DecisionQueue.load(context)
    decision = next((each for each in queue.decisions if each.id == choice.decision), None)
    if decision is None:
        return
    if choice.number and skip.remedy == "insist":
        decision.options[choice.number - 1].skipped_at = context.now
    note = f", line {choice.number} skipped" if choice.is_line else f", skipped because {skip.reason}"
    if note not in decision.outcome:
        decision.outcome += note
    queue.save()


def reopen_question(context: Context, close: Write) -> None:
    """Takes back the approval that queued this close, which was not sent. The question gets its full time again."""
    context.outbox.remove(close.id)  # The next answer's close has the same id.
    queue = DecisionQueue.load(context)
    subject = thread_subject(close.action.repo, close.action.number)
    asked = queue.asked_on(subject)
    if not asked or asked[-1].status != "approved":
        return
    decision = asked[-1]
    decision.status = "open"
    decision.answer = None
    decision.settled_at = None
    decision.outcome = ""
    decision.expires_at = context.now + context.settings.questions.expire_after
    # Commands that followed the approval were told that they change nothing. A close by hand still counts.
    commands = [command.id for command in context.world.commands_on(subject)]
    decision.heard = list(dict.fromkeys(decision.heard + commands))
    decision.reread = True
    queue.save()
