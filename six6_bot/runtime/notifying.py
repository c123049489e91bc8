"""Decides what goes to the addresses in `SIX6_NOTIFY`: what the modules have queued, new questions, and the morning.

No service can be asked what it got. So a message is recorded as sent first, and goes out only from the run that has
pushed that record. A run that is killed in between loses the message, and none is sent twice.
"""

from dataclasses import replace
from datetime import datetime, time, timedelta

from six6_bot.modules import Context
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.messages import Fault, Message, Notifications
from six6_bot.rules.due_reminder import DueReminder
from six6_bot.rules.sections import DECIDE
from six6_bot.runtime.notifier import NOTIFY, Notifier
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, NOTIFICATIONS, STATUS_ISSUE
from six6_bot.text.phrases import count, sentence
from six6_bot.text.templates import render
from six6_bot.views.brief import Brief, compose_brief
from six6_bot.views.brief_lines import BriefLine

_MORNING_BEGINS = time(7)
_MORNING_LASTS = timedelta(hours=5)
_REMEMBERED_FOR = timedelta(days=90)
"""After this long, what has left the brief is news again if it returns."""


def claim(context: Context, notifier: Notifier, due: list[Message]) -> list[Thought]:
    """Adds the messages that are due to `due`, and records them as sent. While no address works, they stay due."""
    record = NOTIFICATIONS.load(context.store)
    brief = compose_brief(context.store, context.settings, context.now, dated=False)
    record.sent |= {message.id: context.now for message in record.waiting}
    messages = [*record.waiting, *_new_questions(context, record), *_morning(context, record, brief)]
    record.waiting = []
    _forget_old(context, record, brief)
    if (not messages or notifier.can_send) and record != NOTIFICATIONS.view(context.store):
        NOTIFICATIONS.save(context.store, record)
    due += messages
    if messages and notifier.can_send:
        return [Thought(f"Took up {count(len(messages), 'notification')}").as_bookkeeping()]
    return []


def record_faults(context: Context, faults: list[Fault]) -> list[Thought]:
    """Keeps what went wrong in sending, so that the brief warns of it until a later message gets through."""
    record = NOTIFICATIONS.load(context.store)
    record.faults = faults
    NOTIFICATIONS.save(context.store, record)
    return [Thought("Noted how the notifications went").as_bookkeeping()]


def stored_faults(store: Store) -> list[Fault]:
    return [] if NOTIFICATIONS.damage(store) else NOTIFICATIONS.view(store).faults


def as_warnings(faults: list[Fault]) -> list[Notice]:
    return [Notice(NOTIFY, "warn", fault.message, fault.remedy) for fault in faults]


def _new_questions(context: Context, record: Notifications) -> list[Message]:
    """Returns a message for each question that can be answered now and was not sent, and notes it as sent."""
    messages = []
    for decision in DECISIONS.view(context.store):
        if decision.status == "open" and _key_of(decision) not in record.sent:
            record.sent[_key_of(decision)] = context.now
            record.sent[decision.id] = context.now
            text = render("messages/question", decision=decision)
            messages.append(Message(id=decision.id, title="Question", text=text, link=decision.url))
    return messages


def _key_of(decision: Decision) -> str:
    """A question has its finding's id, and is news even if that finding's line was sent."""
    return f"question:{decision.id}"


def _morning(context: Context, record: Notifications, brief: Brief) -> list[Message]:
    """Returns one message with the lines of the front that were never sent, if it is time, and notes them as sent."""
    front = [line for section in brief.sections for line in section.lines]
    lines = [news for line in front if line.section is not DECIDE and (news := _unsent_part(line, record))]
    record.news_since = (record.news_since or context.now) if lines else None
    if not _is_morning_due(context, record) or context.is_paused:
        return []
    record.sent |= {line_id: context.now for line in lines for line_id in _ids_in(line)}
    record.morning_sent_at = context.now
    record.news_since = None
    text = render("messages/morning", lines=lines)
    link = STATUS_ISSUE.view(context.store).url
    return [Message(id="morning", title=f"{count(len(lines), 'new line')} in the brief", text=text, link=link)]


def _unsent_part(line: BriefLine, record: Notifications) -> BriefLine | None:
    """Reminders share the line of the thread on which they were set, but each is news of its own."""
    unsent = [finding for finding in line.findings if finding.id not in record.sent]
    if unsent == line.findings or all(finding.rule != DueReminder.name for finding in line.findings):
        return None if line.id in record.sent else line
    if not unsent:
        return None
    text = " ".join(sentence(finding.summary) for finding in unsent)
    origin = "model" if any(finding.origin == "model" for finding in unsent) else unsent[0].origin
    return replace(line, text=text, origin=origin, next_step="", remark="")


def _is_morning_due(context: Context, record: Notifications) -> bool:
    """It goes once a day, in the morning. News that a morning without a run has missed goes with the next run."""
    local_now = context.local(context.now)
    began = datetime.combine(local_now.date(), _MORNING_BEGINS, local_now.tzinfo)
    if began > local_now:
        began -= timedelta(days=1)
    if record.morning_sent_at and record.morning_sent_at >= began:
        return False
    return record.news_since is not None and record.news_since < began + _MORNING_LASTS


def _ids_in(line: BriefLine) -> list[str]:
    return [line.id, *(finding.id for finding in line.findings)]


def _forget_old(context: Context, record: Notifications, brief: Brief) -> None:
    old = {key for key, sent_at in record.sent.items() if context.now - sent_at > _REMEMBERED_FOR}
    if not old:
        return
    lines = [line for section in [*brief.sections, *brief.fold] for line in section.lines]
    old -= {line_id for line in lines for line_id in _ids_in(line)}
    old -= {_key_of(decision) for decision in DECISIONS.view(context.store) if decision.pending}
    record.sent = {key: sent_at for key, sent_at in record.sent.items() if key not in old}
