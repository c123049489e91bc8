"""The commands that become a task in the inbox. The module that takes the task also gives the reply."""

from collections.abc import Callable

from six6_bot.modules.autoloop.commands.command import pass_to_inbox
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.signals import Signal


def as_task(task_type: str) -> Callable[[DecisionQueue, Signal], None]:
    """Returns a handler that puts the command's text in the inbox, as a task of this type."""

    def handle(queue: DecisionQueue, command: Signal) -> None:
        pass_to_inbox(queue, command, Task(type=task_type, msg=command.excerpt))

    return handle


def water(queue: DecisionQueue, command: Signal) -> None:
    pass_to_inbox(queue, command, Task(type="topic-lab-water", seed_id=command.excerpt or None))
