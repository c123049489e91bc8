"""The assistant: turns a writer's words into commands, and answers all else. It only reads and proposes.

A command that it finds enters the journal like a typed one, and a proposal goes to autoloop through the inbox.
"""

from six6_bot.modules import Context
from six6_bot.modules.assistant.answering import answer
from six6_bot.modules.assistant.understanding import understand
from six6_bot.modules.assistant.waiting import present_words, refuse_if_erased, stay_while_budget_is_spent
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.signals import TALK, Signal


def listen(context: Context) -> list[Thought]:
    """Finds the commands in new talk before any command is obeyed, so that all keep the order of their writing."""
    return run(context, only_type=TALK)


def run(context: Context, only_type: str = "") -> list[Thought]:
    """Works through the talk, the questions and the tasks in the inbox."""
    commands: list[Signal] = []

    def handle(task: Task) -> list[Thought]:
        stay_while_budget_is_spent(context, task)
        words = present_words(context, task)
        if words is None:
            return [Thought("Dropped a message that was deleted while it waited").as_bookkeeping()]
        if words and task.type == "answer":
            task.msg = words
        refuse_if_erased(context, task, words)
        outcome = understand(context, task, commands, words) if task.type == TALK else answer(context, task)
        commands.extend(outcome.commands)
        return outcome.thoughts

    thoughts = context.process_inbox(handle, only_type)
    if commands:  # This comes last, since a step that starts over cannot take a signal back.
        context.world.journal.add(commands, context.now)
    return thoughts
