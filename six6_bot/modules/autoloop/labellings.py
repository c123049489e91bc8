"""Asks on the issues that writers have given `needs-decision`, a part at a time if they are many."""

from datetime import timedelta
from functools import partial

from six6_bot.modules import Context
from six6_bot.modules.autoloop.asking import ask_on_labelled_issue
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.limits import LABELS_A_RUN, LABELS_AN_HOUR
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.signals import Signal
from six6_bot.rules.labelled_issue import LabelledIssue
from six6_bot.store.files import POSITIONS
from six6_bot.text.phrases import count
from six6_bot.threads.event import News

_READER = "labels"
"""Deferred labellings have a cursor of their own, so that commands are not delayed. It exists only while some wait."""


def are_waiting(context: Context) -> bool:
    return _READER in POSITIONS.view(context.store).readers


def ask(queue: DecisionQueue, new: list[Signal], answered: set[str]) -> None:
    """Asks on as many labelled issues as there is room for. `answered` are subjects that cannot wait."""
    context = queue.context
    position = POSITIONS.view(context.store).readers.get(_READER)
    signals = new if position is None else context.world.journal.after(position)
    events = [context.world.find(signal.id) for signal in signals if signal.kind == "labeled"]
    asked_ids = {decision.id for decision in queue.decisions}
    labellings = [event for event in events if event and _needs_question(context, event, asked_ids)]
    room = _room(queue)
    left_over = []
    decisions_before = len(queue.decisions)
    for labelling in labellings:
        if len(queue.decisions) - decisions_before >= room and labelling.subject not in answered:
            left_over.append(labelling)
        else:
            reason = f"{labelling.actor} added the label"
            context.alone(f"ask about {labelling.id}", partial(ask_on_labelled_issue, queue, labelling, reason))
    if left_over or position is not None:
        _note_left_over(context, left_over)


def _needs_question(context: Context, signal: News, asked_ids: set[str]) -> bool:
    if signal.trust != "writer" or signal.background or signal.repo != context.access.home:
        return False
    thread = context.world.thread(signal.subject)
    if thread is None or signal is not thread.last_change_of(NEEDS_DECISION):
        return False
    return LabelledIssue().finding_id(signal.id) not in asked_ids


def _room(queue: DecisionQueue) -> int:
    """Returns how many more questions can be posted without using up GitHub's hourly requests."""
    context = queue.context
    an_hour_ago = context.now - timedelta(hours=1)
    recent = [decision for decision in queue.decisions if decision.raised_at > an_hour_ago]
    of_this_run = [] if context.is_first_pass else [each for each in recent if each.raised_at == context.now]
    return min(LABELS_A_RUN - len(of_this_run), LABELS_AN_HOUR - len(recent))


def _note_left_over(context: Context, left_over: list[News]) -> None:
    positions = POSITIONS.load(context.store)
    positions.readers.pop(_READER, None)
    if left_over:
        positions.readers[_READER] = left_over[0].seq - 1
        message = f"{count(len(left_over), 'issue')} labelled `{NEEDS_DECISION}`, since I ask on a few at a time"
        context.notices.append(Notice(_READER, "info", message, "Later runs go on."))
    POSITIONS.save(context.store, positions)
