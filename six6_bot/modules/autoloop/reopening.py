"""Corrects a decision when the option that was chosen was not carried out, and opens its question again."""

from six6_bot.modules import Context
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.outbox import Choice, Skip, Write
from six6_bot.protocol.signals import thread_subject


def note_skip(context: Context, choice: Choice, skip: Skip) -> None:
    """Keeps the record true, and lets a maintainer insist on the option if they can."""
    queue = DecisionQueue.load(context)
    known = next((decision for decision in queue.decisions if decision.id == choice.decision), None)
    if known is None:
        return
    decision = known.model_copy(deep=True)
    if choice.number and skip.remedy == "insist":
        decision.options[choice.number - 1].skipped_at = context.now
    note = f", line {choice.number} skipped" if choice.is_line else f", skipped because {skip.reason}"
    if note not in decision.outcome:
        decision.outcome += note
    queue.decisions = [decision if other is known else other for other in queue.decisions]
    queue.save()


def reopen_question(context: Context, close: Write) -> None:
    """Takes back the approval that queued this close, which was not sent. The question gets its full time again."""
    context.outbox.remove(close.id)  # The next answer's close has the same id.
    queue = DecisionQueue.load(context)
    subject = thread_subject(close.action.repo, close.action.number)
    asked = queue.asked_on(subject)
    if not asked or asked[-1].status != "approved":
        return
    decision = asked[-1].model_copy(deep=True)
    decision.status = "open"
    decision.answer = None
    decision.settled_at = None
    decision.outcome = ""
    decision.expires_at = context.now + context.settings.questions.expire_after
    # Commands that followed the approval were told that they change nothing. A close by hand still counts.
    commands = [command.id for command in context.world.commands_on(subject)]
    decision.heard = list(dict.fromkeys(decision.heard + commands))
    decision.reread = True
    queue.decisions = [decision if other is asked[-1] else other for other in queue.decisions]
    queue.save()
