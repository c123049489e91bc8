"""Works on `/six6 ask`, `/six6 do` and the inbox's `x-todo`. The model reads, and can only propose a change."""

import re
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, create_model

from six6_bot.agent.replies import Citations, OneLine, label_key
from six6_bot.agent.thread_text import Room, thread_text
from six6_bot.agent.tools import DELEGATE
from six6_bot.agent.tools.memory import recall_matches
from six6_bot.modules import Context
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.modules.autoloop.proposals import ChangeReply, change_reply, possible_changes, propose
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Invalid, NoCall, Notice, OutOfTime, Six6Error
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.work import Progress, Step
from six6_bot.store.inbox import Postponed
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.templates import render
from six6_bot.text.wording import key_terms

_PERSONA = "assistant"
_LONGEST_ANSWER = 2000
_MOST_RESUMES = 5
_MOST_SOURCES = 20
_ROOM_FOR_THIS_THREAD = Room(body=900, posts=6)
_BYTES_A_LETTER_IN_OTHER_SCRIPTS = 1.5


def _none_unless_a_change(proposal: object) -> object:
    """Reads the many ways in which models say that they propose nothing."""
    change = proposal.get("change") if isinstance(proposal, dict) else None
    return None if str(change or "none").lower() in ("none", "null", "nothing", "no_action") else proposal


# The model is sent the schemas of these two classes, so a docstring here would become part of every request.
class QuestionReply(BaseModel):
    sources: Citations = []
    answer: OneLine  # It has no `maxLength`, since llama.cpp cannot make a grammar for a long one.


class TaskReply(QuestionReply):
    proposal: ChangeReply | None = None


@cache
def _task_reply(verbs: tuple[str, ...]) -> type[TaskReply]:
    """Returns the form of a task's reply where only these changes can be made."""
    change: Any = change_reply(verbs) | None
    proposal: Any = Annotated[change, BeforeValidator(_none_unless_a_change)]
    return create_model("TaskReply", __base__=TaskReply, proposal=(proposal, None))


def work_on(queue: DecisionQueue, task: Task) -> list[Thought]:
    """Answers a question or carries out a task, and reports where it was asked. With no model it only searches."""
    context = queue.context
    goal = _checked_goal(context, task)
    search_results = recall_matches(context.agent.tool_context, goal)
    shown = [*_item_asked_on(context, task), *search_results]
    progress = (task.progress or Progress()).model_copy(deep=True)
    reply = _ask_model(queue, task, goal, shown, progress)

    sources: list[Evidence] = []
    answer = ""
    proposed = ""
    if reply:
        steps = [Step(tool="", result=text, sources=[evidence]) for evidence, text in shown] + progress.steps
        sources = _sources_behind(reply, steps)
        # An answer that rests on nothing is not passed on.
        answer = shorten(reply.answer, _LONGEST_ANSWER) if sources else ""
    if isinstance(reply, TaskReply) and reply.proposal:
        proposed = propose(queue, task, goal, reply.proposal, answer, sources)
    _report(
        queue,
        task,
        "answer",
        text=answer,
        sources=sources,
        proposed=proposed,
        found=search_results,
        asked=reply is not None,
        has_model=context.agent.has_model(_PERSONA),
        refusal=context.agent.refusal_of_text(_PERSONA),
    )
    lead = f'On "{shorten(goal, 80)}"'
    if reply is None:
        return [Thought(f"{lead}: Listed what recall found", [], "rules")]
    return [Thought(f"{lead}: {answer or proposed or 'Found no answer'}", sources, "model")]


def _checked_goal(context: Context, task: Task) -> str:
    """Returns the task's text, and raises if it cannot be worked on."""
    goal = one_line(task.msg or task.reason or "")
    if not goal:
        raise Invalid("There is nothing to work on", "Put the question or the task after the command.")
    if task.type == "ask" or context.agent.has_model(_PERSONA):
        return goal
    if task.cause:
        raise Invalid("A task needs a model, and none is set up", "`/six6 ask` works without one.")
    context.notices.append(Notice("tasks", "info", "A task in the inbox, because it needs a model"))
    raise Postponed(task)


def _item_asked_on(context: Context, task: Task) -> list[tuple[Evidence, str]]:
    """Returns the issue that the command was a comment on, so that the model knows what "this" means."""
    item = context.world.thread(task.cause.subject) if task.cause else None
    if item is None:
        return []
    return [
        (context.world.cite_thread(item), f"This thread: {thread_text(context.world, item, _ROOM_FOR_THIS_THREAD)}")
    ]


def _ask_model(
    queue: DecisionQueue, task: Task, goal: str, shown: list[tuple[Evidence, str]], progress: Progress
) -> QuestionReply | None:
    """Returns the model's reply. Without one, a question makes do with the search, and a task has to wait."""
    agent = queue.context.agent
    is_question = task.type == "ask"
    lines = [f"Question: {goal}" if is_question else f"Task: {goal}"]
    lines += [f"[{evidence.label}] {text}" for evidence, text in shown]
    agent.clear_task_failure(_PERSONA)
    was_ready = agent.ready(_PERSONA)
    reply_type = QuestionReply if is_question else _task_reply(possible_changes(queue.context.access))
    reply = agent.ask(_PERSONA, lines, reply_type, progress=progress)
    if reply is not None:
        return reply
    obstacle = agent.stopped.get(_PERSONA)
    if not was_ready and not isinstance(obstacle, NoCall):
        obstacle = None  # The model failed on another task, which must not count against this one.
    if is_question and not isinstance(obstacle, OutOfTime):
        return None
    raise _put_off(queue, task, progress, obstacle)


def _put_off(queue: DecisionQueue, task: Task, progress: Progress, obstacle: Six6Error | None) -> Exception:
    """Returns what to raise for a task that got no reply.

    A deadline, a spent budget, a pause or a short outage only delays it. Any other failure uses up one of its attempts,
    and a text that the provider refuses gets no second one.
    """
    if refusal := queue.context.agent.refusal_of_text(_PERSONA):
        return Invalid(refusal.message, "Try other words.")
    may_pass = queue.context.agent.is_worth_waiting_for(_PERSONA)
    if obstacle is not None and not isinstance(obstacle, NoCall) and not may_pass:
        return Six6Error(f"The model failed: {obstacle.message}")
    resumes = task.resumes or 0
    tokens_before = task.progress.tokens if task.progress else 0
    if isinstance(obstacle, OutOfTime) and progress.tokens != tokens_before:
        resumes += 1
    if resumes > _MOST_RESUMES:
        return Invalid(f"This did not end within {_MOST_RESUMES + 1} runs", "Ask for less, or raise `deadline`.")
    updated = task.model_copy(update={"progress": progress, "resumes": resumes})
    if updated == task:
        return Postponed(task)
    cause = obstacle.message if obstacle else "The model is paused or resting"
    _report(queue, task, "later", cause=cause)
    goal = shorten(one_line(task.msg or ""), 80)
    return Postponed(updated, Thought(f"{cause}, so a later run goes on with: {goal}"))


def _sources_behind(reply: QuestionReply, steps: list[Step]) -> list[Evidence]:
    """Returns the sources that the model cites and was really shown.

    One that it did not look up itself must also share a word with the answer. It never sees what a subagent read, so
    a subagent's sources count once the answer takes up the subagent's digest.
    """
    labels = _cited_labels(reply)
    # An answer in another script shares no word with its English sources.
    is_translated = len(reply.answer.encode(errors="replace")) > _BYTES_A_LETTER_IN_OTHER_SCRIPTS * len(reply.answer)
    sources_by_label: dict[str, Evidence] = {}
    for step in steps:
        is_used = is_translated or not key_terms(reply.answer).isdisjoint(key_terms(step.result))
        was_looked_up = bool(step.tool)
        for source in step.sources:
            is_cited = label_key(source.label) in labels and (is_used or was_looked_up)
            if is_cited or (step.tool == DELEGATE and is_used):
                sources_by_label.setdefault(source.label, source)
    return list(sources_by_label.values())[:_MOST_SOURCES]


def _cited_labels(reply: QuestionReply) -> set[str]:
    """Returns the labels in the reply's list and in its text, each with and without a line number."""
    in_text = re.findall(r"\[([^\[\]\n]+)\]", reply.answer) + re.findall(r"(?<![\w/])#\d+", reply.answer)
    labels = {*reply.sources, *map(label_key, in_text)}
    return labels | {re.sub(r"(?::|#l)[\dl-]+$", "", label) for label in labels}


def _report(queue: DecisionQueue, task: Task, template: str, **values: object) -> None:
    """Comments where the task was set, or on the issue that it names. The result is in the log in any case."""
    context = queue.context
    home = context.access.home
    if task.cause and task.cause.commit:
        context.reply(task.cause, template, links=Links.for_issue(home), on_command_line=False, **values)
        return
    if task.cause and task.cause.number is None:
        context.reply(task.cause, template, links=Links.for_file(), on_command_line=True, **values)
        return
    number = task.cause.number if task.cause else task.issue_number
    if not number or (task.repo or home).lower() != home.lower():
        return
    body = render(f"replies/{template}", links=Links.for_issue(home), on_command_line=False, **values)
    if task.cause:
        body += context.masking_notice(task.cause.id)
        key = task.cause.id
        cause_at = task.cause.at
    else:
        key = digest(task.type, task.ts, task.msg, task.reason, number)
        cause_at = context.now - context.settings.senses.background
    queue.add_write(f"{template}:{key}", Action(verb="comment", repo=home, number=number, body=body), cause_at)
