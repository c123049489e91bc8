"""Hands each module its tasks, with bounded retries and a dead letter."""

from collections.abc import Callable
from datetime import datetime, timedelta

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Invalid, NotRecorded, Six6Error
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.inbox import CONSUMERS, Task
from six6_bot.protocol.outbox import Action, Write
from six6_bot.store.disk import Store
from six6_bot.store.files import INBOX, dead_letter, enqueue
from six6_bot.text.templates import render

_ATTEMPTS = 3
_FIRST_RETRY = timedelta(hours=2)


class Postponed(Exception):
    """The task goes back into the inbox, and has used up no attempt."""

    def __init__(self, task: Task, *thoughts: Thought) -> None:
        self.task, self.thoughts = task, thoughts


def process_inbox(
    store: Store, now: datetime, consumer: str, handle: Callable[[Task], list[Thought]], only: str = ""
) -> list[Thought]:
    """`handle` may add tasks of its own. It raises `Invalid` for a task that can never work."""

    def is_due(task: Task) -> bool:
        is_ours = CONSUMERS.get(task.type, "autoloop") == consumer and only in ("", task.type)
        return is_ours and not (task.retry_at and task.retry_at > now)

    tasks = INBOX.load(store)
    if not any(map(is_due, tasks)):
        return []
    INBOX.save(store, [task for task in tasks if not is_due(task)])
    thoughts = []
    # A long task must not use up the time that an escalation needs.
    for task in sorted(filter(is_due, tasks), key=lambda task: task.type in ("ask", "x-todo")):
        try:
            thoughts += handle(task)
        except Postponed as later:
            INBOX.append(store, later.task)
            thoughts += later.thoughts
            continue
        except NotRecorded:
            raise
        except Six6Error as error:
            thoughts.append(_failed(store, now, task, error))
            continue
        # A note lives on as its fact, and a second copy would outlast `forget`.
        if task.type != "remember":
            INBOX.archive(f"{now:%Y-%m}").append(store, task.model_copy(update={"progress": None}))
    return thoughts


def _failed(store: Store, now: datetime, task: Task, error: Six6Error) -> Thought:
    attempts = (task.attempts or 0) + 1
    if attempts < _ATTEMPTS and not isinstance(error, Invalid):
        retry_at = now + _FIRST_RETRY * 4 ** (attempts - 1)
        INBOX.append(store, task.model_copy(update={"attempts": attempts, "retry_at": retry_at}))
        return Thought(f"A task will be tried again: {error.message}")
    if answer(store, now, task, "cannot", error=error):
        return Thought(f"Could not do as asked: {error.message}", [task.cause] if task.cause else [])
    dead_letter(store, INBOX.name, task.as_data(), str(error), now)
    return Thought(f"Gave up on a task, and kept it in deadletter/: {error.message}")


def reply_to(comment: Evidence, now: datetime, body: str) -> Write:
    """Its marker comes from the comment, so a comment gets one reply whichever module gives it."""
    action = Action(verb="comment", repo=comment.repo, number=comment.number or 0, body=body)
    write_id = digest(f"reply:{comment.id}", action.verb, action.repo)
    return Write(id=write_id, action=action, queued_at=now, cause_at=comment.at)


def answer(store: Store, now: datetime, task: Task, template: str, **values: object) -> Write | None:
    """Replies, if the task came from a comment."""
    if task.cause is None or ":command:" not in task.cause.id:
        return None
    write = reply_to(task.cause, now, render(f"replies/{template}", **values))
    enqueue(store, write)
    return write
