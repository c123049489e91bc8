"""Hands each module its tasks from the inbox, and retries a task that fails a few times before giving up."""

from collections.abc import Callable
from datetime import datetime, timedelta

from six6_bot.protocol.errors import Bug, Invalid, NotRecorded, Six6Error
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import CONSUMERS, Task
from six6_bot.store.disk import Store
from six6_bot.store.files import INBOX

_MOST_ATTEMPTS = 3
_FIRST_PAUSE = timedelta(hours=2)
_PAUSE_GROWTH = 4


class Postponed(Exception):
    """Puts the task back into the inbox without using up one of its attempts."""

    def __init__(self, task: Task, *thoughts: Thought) -> None:
        self.task = task
        self.thoughts = thoughts


def process_inbox(
    store: Store,
    now: datetime,
    consumer: str,
    handle: Callable[[Task], list[Thought]],
    give_up: Callable[[Task, Six6Error], Thought],
    only_type: str = "",
) -> list[Thought]:
    """Passes each of the consumer's due tasks to `handle`, and archives the ones that are done.

    `handle` may add tasks of its own, and raises `Invalid` for a task that can never work. Such a task goes to
    `give_up`, and so does one that has used up its attempts.
    """
    tasks = INBOX.load(store)
    due = [task for task in tasks if _is_due(task, now, consumer, only_type)]
    if not due:
        return []
    INBOX.save(store, [task for task in tasks if not _is_due(task, now, consumer, only_type)])
    thoughts = []
    for task in due:
        try:
            thoughts += handle(task)
        except Postponed as postponed:
            INBOX.append(store, postponed.task)
            thoughts += postponed.thoughts
        except NotRecorded:
            raise
        except Six6Error as error:
            if _deserves_retry(task, error):
                thoughts.append(_retry_later(store, now, task, error))
            else:
                thoughts.append(give_up(task, error))
        else:
            _archive(store, now, task)
    return thoughts


def _is_due(task: Task, now: datetime, consumer: str, only_type: str) -> bool:
    if CONSUMERS.get(task.type, "autoloop") != consumer:
        return False
    if only_type and task.type != only_type:
        return False
    return task.retry_at is None or task.retry_at <= now


def _deserves_retry(task: Task, error: Six6Error) -> bool:
    attempts = (task.attempts or 0) + 1
    return attempts < _MOST_ATTEMPTS and not isinstance(error, Invalid | Bug)


def _retry_later(store: Store, now: datetime, task: Task, error: Six6Error) -> Thought:
    """Puts a failed task back, with a pause that grows with each attempt."""
    attempts = (task.attempts or 0) + 1
    retry_at = now + _FIRST_PAUSE * _PAUSE_GROWTH ** (attempts - 1)
    INBOX.append(store, task.model_copy(update={"attempts": attempts, "retry_at": retry_at}))
    return Thought(f"A task will be tried again: {error.message}")


def _archive(store: Store, now: datetime, task: Task) -> None:
    if task.type in ("remember", "note", "talk", "answer", "proposal"):
        return  # Its text is kept elsewhere, and a second copy would outlast `forget`.
    INBOX.archive(f"{now:%Y-%m}").append(store, task.model_copy(update={"progress": None}))
