"""Hands each module its tasks from the inbox, and retries a task that fails a few times before giving up."""

from collections.abc import Callable
from datetime import datetime, timedelta

from six6_bot.protocol.errors import Bug, Invalid, NotRecorded, Six6Error
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import CONSUMERS, Task
from six6_bot.store.disk import Store
from six6_bot.store.files import INBOX

_PAUSES = (timedelta(hours=2), timedelta(hours=8))
"""The wait before each further attempt."""
_NOT_ARCHIVED = ("remember", "note", "talk", "answer", "proposal")
"""The text of these tasks is kept elsewhere, and a second copy would outlast `forget`."""


class Postponed(Exception):
    """Puts the task back into the inbox without using up one of its attempts."""

    def __init__(self, task: Task, *thoughts: Thought) -> None:
        self.task = task
        self.thoughts = thoughts


def is_due(task: Task, now: datetime, consumer: str, only_type: str = "") -> bool:
    """Says whether the task is for this consumer, and need not wait for another attempt."""
    is_wanted = CONSUMERS.get(task.type, "autoloop") == consumer and only_type in ("", task.type)
    return is_wanted and (task.retry_at is None or task.retry_at <= now)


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
    due = [task for task in tasks if is_due(task, now, consumer, only_type)]
    if not due:
        return []
    INBOX.save(store, [task for task in tasks if not is_due(task, now, consumer, only_type)])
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
            attempts = (task.attempts or 0) + 1
            if attempts > len(_PAUSES) or isinstance(error, Invalid | Bug):
                thoughts.append(give_up(task, error))
            else:
                retry_at = now + _PAUSES[attempts - 1]
                INBOX.append(store, task.model_copy(update={"attempts": attempts, "retry_at": retry_at}))
                thoughts.append(Thought(f"A task will be tried again: {error.message}"))
        else:
            if task.type not in _NOT_ARCHIVED:
                INBOX.archive(f"{now:%Y-%m}").append(store, task.model_copy(update={"progress": None}))
    return thoughts
