"""Memory: carries out `remember`, `forget` and `note`."""

from six6_bot.modules import Context
from six6_bot.modules.memory.notes import forget, remember, remember_claim, write_note
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.talk import is_part
from six6_bot.text.templates import render


def run(context: Context) -> list[Thought]:
    """Carries out the memory's tasks in the inbox."""
    return context.process_inbox(lambda task: _handle(context, task))


def _handle(context: Context, task: Task) -> list[Thought]:
    if task.agent:
        return [remember_claim(context, task)]
    message = task.msg or ""
    by = task.source or "the inbox"
    is_spoken = task.cause is not None and is_part(task.cause.id)
    if task.type == "forget":
        thought, reply = forget(context, message, quoting=is_spoken)
    elif task.type == "note":
        thought, reply = write_note(context, message, by, comment=task.cause)
        reply = render("replies/noted", text=message) if is_spoken else reply
    else:
        thought, reply = remember(context, message, by, comment=task.cause)
    context.reply_to_task(task, "said", text=reply)
    return [thought]
