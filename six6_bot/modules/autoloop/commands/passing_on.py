"""The commands that become a task in the inbox. The module that takes the task also gives the reply."""

from six6_bot.modules.autoloop.commands.command import Command, pass_to_inbox
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.signals import THOUGHT


def remind(queue: DecisionQueue, command: Command) -> None:
    """Under one of the bot's commits, the reminder names that commit. Its title is not searched for times."""
    topic = command.title if THOUGHT in command.facts else None
    pass_to_inbox(queue, command, Task(type="remind", msg=command.argument, topic=topic))


def water(queue: DecisionQueue, command: Command) -> None:
    pass_to_inbox(queue, command, Task(type="topic-lab-water", seed_id=command.argument or None))
