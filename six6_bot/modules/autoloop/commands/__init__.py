"""Carries out the commands of the table in `protocol/commands.py`, whose rows name the functions in this folder."""

from pkgutil import resolve_name

from six6_bot.modules.autoloop.commands.command import Command, pass_to_inbox
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.commands import command_named
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.signals import THOUGHT


def handle(queue: DecisionQueue, command: Command) -> None:
    """Carries out a command that no open question has taken."""
    known = command_named(command.name)
    if known.task:
        topic = command.title if THOUGHT in command.facts else None  # Apart, so that it is not searched for times.
        pass_to_inbox(queue, command, Task(type=known.task, msg=command.argument, topic=topic))
    else:
        resolve_name(f"{__name__}.{known.handler or 'answering:reply_no_question'}")(queue, command)


def answer(queue: DecisionQueue, decision: Decision, command: Command) -> None:
    """Applies a command that answers questions to this one."""
    resolve_name(f"{__name__}.{command_named(command.name).answer}")(queue, decision, command)
