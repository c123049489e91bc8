"""Memory: carries out `remember`, `forget`, `note`, `remind`, `routines` and `stop`, and keeps `NOW.md`."""

from six6_bot.modules import Context
from six6_bot.modules.memory.notes import forget, remember, remember_claim, write_note
from six6_bot.modules.memory.reminders import ReminderKeeper
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.talk import is_part
from six6_bot.store.files import REMINDERS
from six6_bot.text.templates import render


def run(context: Context) -> list[Thought]:
    """Carries out the memory's tasks in the inbox, and brings the reminders up to date."""
    keeper = ReminderKeeper(context, REMINDERS.load(context.store))
    keeper.drop_too_far()
    thoughts = context.process_inbox(lambda task: _handle(keeper, task))
    keeper.find_dates()
    keeper.announce_due()
    keeper.save()
    return thoughts + keeper.thoughts


def _handle(keeper: ReminderKeeper, task: Task) -> list[Thought]:
    context = keeper.context
    if task.type == "remind":
        keeper.take_task(task)
        # Without a thought the run would save nothing, and the task would stay in the inbox.
        return [] if keeper.thoughts else [Thought("That reminder was set already").as_bookkeeping()]
    if task.agent:
        return [remember_claim(context, task)]
    if task.type == "routines":
        return [keeper.list_all(task)]
    if task.type == "stop":
        return [keeper.stop(task)]
    message = task.msg or ""
    by = task.source or "the inbox"
    is_spoken = task.cause is not None and is_part(task.cause.id)
    if task.type == "forget":
        thought, reply = forget(context, message, quoting=is_spoken)
    elif task.type == "note":
        thought, reply = write_note(context, message, by)
        reply = render("replies/noted", text=message) if is_spoken else reply
    else:
        thought, reply = remember(context, message, by, comment=task.cause)
    context.reply_to_task(task, "said", text=reply)
    return [thought]
