"""Memory: serves `remember` and `forget`, and keeps `NOW.md`."""

from six6_bot.modules import Context
from six6_bot.modules.memory.notes import claim, forget, remember
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task


def run(context: Context) -> list[Thought]:
    def serve(task: Task) -> list[Thought]:
        if task.agent:
            return claim(context, task)
        if task.type == "forget":
            thought, told = forget(context, task.msg or "")
        else:
            thought, told = remember(context, task.msg or "", task.source or "the inbox", task.cause)
        context.reply_to_task(task, "said", text=told)
        return [thought]

    return context.process_inbox("memory", serve)
