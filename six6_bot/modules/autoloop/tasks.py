"""Works through the inbox, with bounded retries and a dead letter."""

from collections.abc import Callable
from datetime import timedelta

from six6_bot.modules.autoloop.asking import brief_on_label, escalate
from six6_bot.modules.autoloop.desk import Desk
from six6_bot.protocol.base import digest, time_of
from six6_bot.protocol.errors import Invalid, NotRecorded, Six6Error
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.outbox import NEEDS_DECISION, Action
from six6_bot.protocol.signals import LOCAL, Signal, thread_subject
from six6_bot.store.files import INBOX, bury
from six6_bot.text.inert import one_line

_ATTEMPTS = 3
_FIRST_RETRY = timedelta(hours=2)
_FOR_OTHERS = {"topic-lab-water", "x-todo"}
"""Types of the protocol that have another consumer. They stay in the inbox untouched."""


def work(desk: Desk) -> None:
    store, now = desk.context.store, desk.context.now
    waiting: list[Task] = []
    for task in INBOX.load(store):
        if task.type in _FOR_OTHERS or (task.retry_at and task.retry_at > now):
            waiting.append(task)
            continue
        told = len(desk.thoughts)
        try:
            _HANDLERS.get(task.type, _unknown)(desk, task)
        except NotRecorded:
            raise
        except Six6Error as error:
            waiting += _failed(desk, task, error)
            continue
        if len(desk.thoughts) == told:
            desk.thoughts.append(Thought(f"Nothing is left to do about: {_gist(task)}"))
        INBOX.archive(f"{now:%Y-%m}").append(store, task)
    INBOX.save(store, waiting)


def _failed(desk: Desk, task: Task, error: Six6Error) -> list[Task]:
    now, attempts = desk.context.now, (task.attempts or 0) + 1
    if attempts >= _ATTEMPTS or isinstance(error, Invalid):
        bury(desk.context.store, INBOX.name, task.as_data(), str(error), now)
        desk.thoughts.append(Thought(f"Gave up on a task, and kept it in deadletter/: {error.message}"))
        return []
    desk.thoughts.append(Thought(f"A task will be tried again: {error.message}"))
    return [task.model_copy(update={"attempts": attempts, "retry_at": now + _FIRST_RETRY * 4 ** (attempts - 1)})]


def _escalation(desk: Desk, task: Task) -> None:
    if task.finding:
        if (finding := desk.findings.get(task.finding)) and finding.ask:
            escalate(desk, finding)
    elif task.issue_number:
        _label(desk, task, task.issue_number)
    elif task.msg or task.reason:
        summary = _gist(task)
        finding = Finding(
            id=f"task-{digest(summary, task.ts, length=8)}",
            rule="task",
            thread=one_line(task.source or "inbox"),
            origin="person",
            summary=summary,
            reason="an escalation in the inbox",
            importance=7,
            since=min(filter(None, [time_of(task.ts), desk.context.now - desk.context.settings.senses.background])),
        )
        escalate(desk, finding)
    else:
        raise Invalid("An escalation needs an `issue_number` to label, or a `msg` to ask about")


def _label(desk: Desk, task: Task, number: int) -> None:
    """A task can name a repository, but only the bot's own."""
    context, reach = desk.context, desk.context.reach
    in_local_tracker = reach.home == LOCAL and any(d.issue_number == number for d in desk.decisions)
    repo = reach.home if in_local_tracker and not task.repo else reach.writable or reach.home
    if task.repo and task.repo.lower() != repo.lower():
        raise Invalid(f"{task.repo} is not a repository that this bot may write to", "Remove `repo` from the task.")
    action = Action(verb="label", repo=repo, number=number, labels=[NEEDS_DECISION])
    write = desk.queue(f"{task.as_line()}:{context.now}", action, context.now)
    item = context.world.item(thread_subject(repo, number))
    evidence = [context.world.cite_item(item)] if item and item.opening else []
    name = f"{'' if repo == reach.project else repo}#{number}"
    desk.thoughts.append(Thought(f"{name} needs a decision: {_gist(task)}", evidence))
    if repo == reach.home:
        subject = thread_subject(repo, number)
        label = Signal(id=write.id, kind="labeled", at=context.now, repo=repo, subject=subject, number=number)
        brief_on_label(desk, label, f"an escalation in the inbox says: {_gist(task).rstrip('.')}")


def _event(desk: Desk, task: Task) -> None:
    extra = task.model_extra or {}
    desk.thoughts.append(Thought(one_line(f"{extra.get('event', task.type)}: {extra.get('topic') or _gist(task)}")))


def _unknown(desk: Desk, task: Task) -> None:
    known = ", ".join(sorted({*_HANDLERS, *_FOR_OTHERS}))
    raise Invalid(f"No module takes a task of type {one_line(task.type)}", f"The types are {known}.")


def _gist(task: Task) -> str:
    return one_line(task.reason or task.msg or f"a task of type {task.type}")[:1000]


_HANDLERS: dict[str, Callable[[Desk, Task], None]] = {"escalation": _escalation, "topic-lab-event": _event}
