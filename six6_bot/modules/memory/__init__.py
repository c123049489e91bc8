"""Memory: carries out `remember`, `forget` and `note`, and keeps `NOW.md`."""

from six6_bot.modules import Context
from six6_bot.modules.memory.notes import forget, remember, remember_claim, write_note
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.links import Links
from six6_bot.protocol.talk import is_part
from six6_bot.store import now_page
from six6_bot.text.templates import render
from six6_bot.views.brief import compose_brief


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


def update_now_page(context: Context) -> list[Thought]:
    """Rewrites the bot's block in `NOW.md`. The page only reflects the other modules' thoughts, so this adds none."""
    brief = compose_brief(context.store, context.settings, context.now)
    in_progress = now_page.in_progress(context.store, context.now)
    now_page.write_block(context.store, render("now", brief=brief, in_progress=in_progress, links=Links.for_file()))
    return []
