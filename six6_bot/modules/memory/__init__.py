"""Memory: carries out `remember` and `forget`, and keeps `NOW.md`."""

from six6_bot.modules import Context
from six6_bot.modules.memory.notes import forget, remember, remember_claim
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task


def run(context: Context) -> list[Thought]:
    """Carries out the memory's tasks in the inbox."""
    return context.process_inbox("memory", lambda task: [_handle(context, task)])


def _handle(context: Context, task: Task) -> Thought:
    if task.agent:
        return remember_claim(context, task)
    message = task.msg or ""
    if task.type == "forget":
        thought, reply = forget(context, message)
    else:
        thought, reply = remember(context, message, by=task.source or "the inbox", comment=task.cause)
    context.reply_to_task(task, "said", text=reply)
    return thought
