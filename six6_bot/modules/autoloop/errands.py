"""Work by comment: `/six6 ask`, `/six6 do` and the inbox's `x-todo`. The model reads, and can only propose a change."""

import re
from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from six6_bot.agent.replies import Citations, Line, label_key
from six6_bot.agent.tools import DELEGATE
from six6_bot.agent.tools.memory import recalled
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.modules.autoloop.proposals import Proposal, propose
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

PERSONA = "assistant"
_LONGEST_ANSWER = 2000
_MOST_RESUMES = 5


class Answer(BaseModel):
    sources: Citations = []
    answer: Line  # With no `maxLength`: llama.cpp cannot make a grammar for a long one.


def _if_any(proposal: object) -> object:
    """Models have many ways to say that there is none."""
    change = proposal.get("change") if isinstance(proposal, dict) else None
    return None if str(change or "none").lower() in ("none", "null", "nothing", "no_action") else proposal


class Report(Answer):
    proposal: Annotated[Proposal | None, BeforeValidator(_if_any)] = None


def work_on(desk: DecisionQueue, task: Task) -> list[Thought]:
    context, goal, is_question = desk.context, one_line(task.msg or task.reason or ""), task.type == "ask"
    if not goal:
        raise Invalid("There is nothing to work on", "Put the question or the task after the command.")
    if not (is_question or context.agent.has_model(PERSONA)):
        if task.cause:
            raise Invalid("A task needs a model, and none is set up", "`/six6 ask` works without one.")
        context.notices.append(Notice("tasks", "info", "A task in the inbox, because it needs a model"))
        raise Postponed(task)
    found, progress = recalled(context.agent.tool_context, goal), (task.progress or Progress()).model_copy(deep=True)
    shown = [*_asked_in(desk, task), *found]
    material = [f"{'Question' if is_question else 'Task'}: {goal}", *(f"[{item.label}] {text}" for item, text in shown)]
    was_ready = context.agent.ready_anew(PERSONA)
    answer = context.agent.ask(PERSONA, material, Answer if is_question else Report, progress=progress)
    why = context.agent.stopped.get(PERSONA)
    why = why if was_ready or isinstance(why, NoCall) else None  # A failure on another task is not this one's.
    if answer is None and (isinstance(why, OutOfTime) or not is_question):
        raise _put_off(desk, task, progress, why)
    read = [Step(tool="", result=text, sources=[item]) for item, text in shown] + progress.steps
    sources = _backing(answer, read) if answer else []
    text = shorten(answer.answer, _LONGEST_ANSWER) if answer and sources else ""
    proposed = (
        propose(desk, task, goal, answer.proposal, text, sources)
        if isinstance(answer, Report) and answer.proposal
        else ""
    )
    _report(
        desk,
        task,
        "answer",
        text=text,
        sources=sources,
        proposed=proposed,
        found=found,
        asked=answer is not None,
        has_model=context.agent.has_model(PERSONA),
    )
    outcome = text or proposed or "Found no answer" if answer else "Listed what recall found"
    return [Thought(f'On "{shorten(goal, 80)}": {outcome}', sources, "model" if answer else "rules")]


def _asked_in(desk: DecisionQueue, task: Task) -> list[tuple[Evidence, str]]:
    """So that "this" means something."""
    world = desk.context.world
    item = world.item(task.cause.subject) if task.cause else None
    if item is None or item.opening is None:
        return []
    return [(world.cite_item(item), f"This thread: {item.title} | {shorten(item.opened.excerpt, 600)}")]


def _backing(answer: Answer, read: list[Step]) -> list[Evidence]:
    """The sources that it cites and was shown. One that it did not look up itself must share a word with the answer.

    It never saw what a helper read, so a helper's sources count once the answer takes up the helper's digest.
    """
    labels = {*answer.sources, *map(label_key, re.findall(r"\[(.+?)\]", answer.answer))}
    named = labels | {re.sub(r"(?::|#l)[\dl-]+$", "", label) for label in labels}
    is_translated = len(answer.answer.encode(errors="replace")) > 1.5 * len(answer.answer)
    cited: dict[str, Evidence] = {}
    for step in read:
        agrees = is_translated or bool(key_terms(answer.answer) & key_terms(step.result))
        for source in step.sources:
            is_cited = label_key(source.label) in named and (agrees or bool(step.tool))
            if is_cited or (step.tool == DELEGATE and agrees):
                cited.setdefault(source.label, source)
    return list(cited.values())[:8]


def _put_off(desk: DecisionQueue, task: Task, progress: Progress, why: Six6Error | None) -> Exception:
    """A deadline, a spent budget or a pause only delays a task. A model that failed uses up one of its attempts."""
    if why is not None and not isinstance(why, NoCall):
        return Six6Error(f"The model failed: {why.message}")
    was_at_work = isinstance(why, OutOfTime) and progress.tokens != (task.progress or Progress()).tokens
    resumes = (task.resumes or 0) + was_at_work
    if resumes > _MOST_RESUMES:
        return Invalid(f"This did not end within {_MOST_RESUMES + 1} runs", "Ask for less, or raise `deadline`.")
    later = task.model_copy(update={"progress": progress, "resumes": resumes})
    if later == task:
        return Postponed(task)
    cause = why.message if why else "The model is paused or resting"
    _report(desk, task, "later", cause=cause)
    return Postponed(later, Thought(f"{cause}, so a later run goes on with: {shorten(one_line(task.msg or ''), 80)}"))


def _report(desk: DecisionQueue, task: Task, template: str, **values: object) -> None:
    """Where it was asked. A task from the inbox can name an Issue, and its result is in the log in any case."""
    context, cause = desk.context, task.cause
    home, number = context.access.home, cause.number if cause else task.issue_number
    if number and (task.repo or home).lower() == home.lower():
        body = render(f"replies/{template}", links=Links.for_issue(home), **values)
        key = cause.id if cause else digest(task.type, task.ts, task.msg, task.reason, number)
        since = cause.at if cause else context.now - context.settings.senses.background
        desk.queue(f"{template}:{key}", Action(verb="comment", repo=home, number=number, body=body), since)
