"""Puts off work for which there is no model just now, and says so once."""

from six6_bot.agent.budget import all_spent
from six6_bot.agent.personas import ASSISTANT
from six6_bot.modules import Context
from six6_bot.modules.assistant.conversation import conversation_at
from six6_bot.modules.assistant.message import Message
from six6_bot.protocol.errors import Invalid, NoCall, OutOfTime
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.signals import LOCAL, TALK
from six6_bot.protocol.talk import message_of
from six6_bot.protocol.work import Progress
from six6_bot.store.files import INBOX
from six6_bot.store.inbox import Postponed
from six6_bot.text.commands import words_for_the_bot
from six6_bot.threads.erasure.quotations import ERASED

_MOST_RESUMES = 5


def will_be_back(context: Context, persona: str) -> bool:
    """Says whether only a pause, the budget, the deadline or a short outage keeps the persona from answering."""
    agent = context.agent
    is_held_up = agent.paused or isinstance(agent.stopped.get(persona), NoCall)
    return agent.has_model(persona) and (is_held_up or agent.is_worth_waiting_for(persona))


def has_waited(task: Task) -> bool:
    return task.resumes is not None


def stay_while_budget_is_spent(context: Context, task: Task) -> None:
    """Raises `Postponed` before anything is searched or fetched, if the budget would only refuse the task again."""
    if task.tokens_left is None or not context.agent.has_model(ASSISTANT):
        return
    if _tokens_for_talk(context) <= task.tokens_left:
        context.notices.append(all_spent().notice("budget", "info"))
        raise Postponed(task)


def _tokens_for_talk(context: Context) -> int:
    """Returns the tokens that talk may still spend today, which are none once the calls are used up."""
    left = context.agent.budget.left("talk")
    return max(0, left.tokens) if left.calls > 0 else 0


def present_words(context: Context, task: Task) -> str | None:
    """Returns how the comment behind a task that has waited reads now, or None if it was deleted meanwhile.

    It is empty where that is not known, and for an Issue's own words, which include its title.
    """
    place = task.cause
    if not (place and place.number and place.url and place.repo != LOCAL):
        return ""
    if not has_waited(task) or not context.agent.ready(ASSISTANT):
        return ""
    now = conversation_at(context, place)
    if now.is_whole and not now.is_unread and not any(post.is_the_message for post in now.posts):
        return None
    return next((words_for_the_bot(post.text) for post in now.posts[1:] if post.is_the_message), "")


def refuse_if_erased(context: Context, task: Task, edited_words: str) -> None:
    """Raises `Invalid` for a task that is about to go on with words that were erased while it waited."""
    waits_on = will_be_back(context, ASSISTANT) and not context.agent.ready(ASSISTANT)
    if waits_on or not (has_waited(task) or task.attempts):
        return
    message = Message.behind(context, task) if task.type == TALK else None
    if ERASED in ((edited_words or message.words) if message else task.msg or ""):
        raise Invalid("Your words were edited or deleted while they waited", "Say again what you want.")


def put_off(
    context: Context, task: Task, persona: str, progress: Progress | None = None, *, quietly: bool = False
) -> Exception:
    """Returns what to raise so that a later run goes on with the task, from what its tools have found so far."""
    obstacle = context.agent.stopped.get(persona)
    resumes = task.resumes or 0
    if isinstance(obstacle, OutOfTime) and progress and progress.tokens != (task.progress or Progress()).tokens:
        resumes += 1
    if resumes > _MOST_RESUMES:
        return Invalid(f"This did not end within {_MOST_RESUMES + 1} runs", "Ask for less, or raise `deadline`.")
    cause = "outage"
    if context.agent.paused:
        cause = "pause"
    elif isinstance(obstacle, NoCall):
        cause = "deadline" if isinstance(obstacle, OutOfTime) else "budget"
    tokens_left = _tokens_for_talk(context) if cause == "budget" else None
    updated = task.model_copy(update={"progress": progress, "resumes": resumes, "tokens_left": tokens_left})
    if updated == task:
        return Postponed(task)
    place = context.place_of(task)
    if place and not quietly and not has_waited(task) and not _has_said_so(context, place.subject):
        notice = place.model_copy(update={"id": f"{message_of(place.id)}:later"})
        context.reply(notice, "later", cause=cause, place=place)
    return Postponed(updated, Thought(f"A later run goes on with a task, because of the {cause}").as_bookkeeping())


def wait_behind_choice(context: Context, task: Task, message: Message) -> None:
    """Raises `Postponed` for a yes whose writer's earlier words there still wait, since they may choose an option."""
    for other in INBOX.view(context.store):
        is_theirs = other.cause and (other.cause.subject, other.cause.by) == (message.place, message.signal.actor)
        if is_theirs and has_waited(other) and (other.type == TALK or other.finding):
            updated = task.model_copy(update={"resumes": 0})
            if has_waited(task):
                raise Postponed(updated)
            context.reply(message.part("waits"), "yes_waits")
            raise Postponed(updated, message.note("put the yes off until the words before it are read"))


def _has_said_so(context: Context, subject: str) -> bool:
    waiting = [task for task in INBOX.view(context.store) if has_waited(task)]
    return any(task.cause and task.cause.subject == subject for task in waiting)
