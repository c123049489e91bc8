"""Answers talk, `/six6 ask`, `/six6 do` and the inbox's `x-todo`. The model reads, and can only propose a change."""

from six6_bot.actions import possible_changes
from six6_bot.agent.answers import as_comment, sources_behind
from six6_bot.agent.personas import ASSISTANT
from six6_bot.agent.tools.memory import recall_matches
from six6_bot.modules import Context
from six6_bot.modules.assistant.conversation import Conversation, conversation_at
from six6_bot.modules.assistant.message import Message, Outcome
from six6_bot.modules.assistant.prompt import Prompt, Shown, prompt_for, threads_named
from six6_bot.modules.assistant.proposing import AssistantReply, reply_type
from six6_bot.modules.assistant.waiting import put_off, will_be_back
from six6_bot.protocol.errors import Invalid, ModelError, NoCall, Notice, OutOfTime, Six6Error
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.links import Links
from six6_bot.protocol.work import Progress
from six6_bot.store.files import INBOX
from six6_bot.store.inbox import Postponed
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.templates import render

_LONGEST_IN_THE_LOG = 2000
_SHRINKING = 6
"""By how much a thread is cut for a model that has refused it as too long."""


def answer(context: Context, task: Task) -> Outcome:
    """Answers where it was asked. With no model it only searches."""
    words = _checked_words(context, task)
    progress = (task.progress or Progress()).model_copy(deep=True)
    context.agent.clear_task_failure(ASSISTANT)
    was_ready = context.agent.ready(ASSISTANT)
    if not was_ready:
        _raise_if_it_must_wait(context, task, progress, was_ready=False)
    matches = recall_matches(context.agent.tool_context, words)
    found = [(source, text) for source, text in matches if not (task.cause and source.url == task.cause.url != "")]
    prompt, reply = _ask_model(context, task, found, progress) if was_ready else (None, None)
    if was_ready and reply is None:
        _raise_if_it_must_wait(context, task, progress, was_ready=True)
    if prompt is None or reply is None or not (reply.answer or reply.proposal):
        return _without_answer(context, task, found, was_asked=reply is not None)

    steps = prompt.steps + progress.steps + threads_named(context, "\n".join(step.result for step in progress.steps))
    sources = sources_behind(reply, steps, also=reply.proposal.text if reply.proposal else "")
    place = context.place_of(task)
    if place and reply.answer:
        body = as_comment(reply.answer, sources, _links(context, place))
        context.say(place, f"{body}\n{render(prompt.caveat)}" if prompt.caveat else body)
    if reply.proposal:
        proposal = reply.proposal.as_proposal(reply.answer, sources)
        update = {"type": "proposal", "proposal": proposal, "progress": None, "resumes": None, "attempts": None}
        INBOX.append(context.store, task.model_copy(update=update))
    said = shorten(one_line(reply.answer), _LONGEST_IN_THE_LOG) or "Proposed a change"
    thought = Thought(f"{_lead(task)}: {said}", sources, "model")
    return Outcome([thought.as_bookkeeping() if task.type == "answer" else thought])


def _checked_words(context: Context, task: Task) -> str:
    """Returns the task's text, and raises if it cannot be worked on."""
    words = one_line(task.msg or task.reason or "")
    if not words:
        raise Invalid("There is nothing to work on", "Put the question or the task after the command.")
    if task.type != "x-todo" or context.agent.has_model(ASSISTANT):
        return words
    if task.cause:
        raise Invalid("A task needs a model, and none is set up", "`/six6 ask` works without one.")
    context.notices.append(Notice("tasks", "info", "A task in the inbox, because it needs a model"))
    raise Postponed(task)


def _ask_model(context: Context, task: Task, found: Shown, progress: Progress) -> tuple[Prompt, AssistantReply | None]:
    """The thread may take a quarter of the tokens of the work, which leaves room to send it again after a tool."""
    agent = context.agent
    place = context.place_of(task)
    conversation = conversation_at(context, place) if place else Conversation([])
    form = reply_type(possible_changes(context.access))
    room = context.settings.work.max_tokens
    prompt = prompt_for(context, task, conversation, found, room)
    reply = agent.ask(ASSISTANT, prompt.lines, form, progress=progress)
    obstacle = agent.stopped.get(ASSISTANT)
    if isinstance(obstacle, ModelError) and obstacle.fault == "too_large":
        shorter = prompt_for(context, task, conversation, found, room // _SHRINKING)
        if shorter.lines != prompt.lines:
            agent.clear_task_failure(ASSISTANT)
            return shorter, agent.ask(ASSISTANT, shorter.lines, form, progress=progress)
    return prompt, reply


def _raise_if_it_must_wait(context: Context, task: Task, progress: Progress, *, was_ready: bool) -> None:
    """Decides what becomes of work that got no reply. If this returns, it makes do with the search.

    A question waits only for the budget or the next run, and talk also for a pause or an outage to end. A task has no
    use for a search: any other failure uses up one of its attempts, and a refused text gets no second one.
    """
    obstacle = context.agent.stopped.get(ASSISTANT)
    if task.type == "ask":
        is_in_terminal = task.cause is not None and not task.cause.url
        must_wait = isinstance(obstacle, OutOfTime if is_in_terminal else NoCall)
    elif task.type == "answer":
        must_wait = will_be_back(context, ASSISTANT)
    elif refusal := context.agent.refusal_of_text(ASSISTANT):
        raise Invalid(refusal.message, "Try other words.")
    elif was_ready and obstacle and not will_be_back(context, ASSISTANT):
        raise Six6Error(f"The model failed: {obstacle.message}")
    else:
        must_wait = True
    if must_wait:
        raise put_off(context, task, ASSISTANT, progress)


def _without_answer(context: Context, task: Task, found: Shown, *, was_asked: bool) -> Outcome:
    """Talk that begins like a command is taken as one, and other talk gets silence if that is the model's answer."""
    message = Message.behind(context, task) if task.type == "answer" else None
    if message and message.signal.state and not _gave_commands(context, message):
        return Outcome([message.note("took the words as a command")], [message.as_typed()])
    if message and was_asked:
        return Outcome([message.note("had nothing to add")])
    if place := context.place_of(task):
        context.reply(
            place,
            "search",
            links=_links(context, place),
            found=found,
            was_asked=was_asked,
            has_model=context.agent.has_model(ASSISTANT),
            obstacle=context.agent.obstacle(ASSISTANT),
            in_terminal=not (place.number or place.commit),
        )
    if was_asked:
        return Outcome([Thought(f"{_lead(task)}: Found no answer", [], "model")])
    return Outcome([Thought(f"{_lead(task)}: Listed what recall found", [], "rules")])


def _gave_commands(context: Context, message: Message) -> bool:
    return context.world.journal.get(message.part("1").id) is not None


def _links(context: Context, place: Evidence) -> Links:
    return Links.for_issue(context.access.home) if place.number or place.commit else Links.for_file()


def _lead(task: Task) -> str:
    return f'On "{shorten(one_line(task.msg or task.reason or ""), 80)}"'
