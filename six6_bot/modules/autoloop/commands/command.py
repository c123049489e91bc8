"""A command as a writer gave it, what most handlers do, and the two handlers that only make a task."""

from collections.abc import Callable
from typing import Self

from six6_bot.modules.autoloop.decision_queue import DecisionQueue, cite_command
from six6_bot.protocol.errors import Invalid, Six6Error
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.limits import WRITERS_CHARACTERS
from six6_bot.protocol.signals import MASKED, Signal
from six6_bot.store.files import INBOX
from six6_bot.text.redact import MASK


class Command(Signal):
    """A signal of the kind `command`, with names for what it holds."""

    @classmethod
    def of(cls, signal: Signal) -> "Command":
        return cls.model_construct(**dict(signal))

    @property
    def name(self) -> str:
        return self.state

    @property
    def argument(self) -> str:
        """What follows the name, on one line."""
        return self.excerpt

    @property
    def why(self) -> str:
        """The reason that was given with a choice."""
        return str(self.facts.get("why", ""))

    @property
    def is_bare(self) -> bool:
        """Whether it is only a "yes", a "no" or some numbers. That counts only under an open question."""
        return bool(self.facts.get("bare"))

    @property
    def is_taken_back(self) -> bool:
        """Whether it is an answer that the rest of its comment may contradict."""
        return bool(self.facts.get("taken_back"))

    @property
    def is_withheld(self) -> bool:
        """Whether push protection found a secret in its words, so that they were not stored."""
        return MASK in (self.argument, self.facts.get("text")) and MASKED not in self.facts

    def reworded(self, name: str, argument: str) -> Self:
        return self.model_copy(update={"state": name, "excerpt": argument})


def carry_out(queue: DecisionQueue, command: Command, verb: str, work: Callable[[], None]) -> None:
    """Does the command's work whole, or else changes nothing and replies with the reason."""
    try:
        with queue.context.all_or_nothing(f"{verb} {command.id}"):
            work()
    except Six6Error as error:
        only_reply(queue, command, "cannot", error=error)


def pass_to_inbox(queue: DecisionQueue, command: Command, task: Task) -> None:
    """Leaves the work, and the reply, to the module that takes this type of task."""
    if command.is_withheld:
        raise Invalid("I kept nothing, since GitHub found a secret in your words", "Send them again without it.")
    check_length(command.argument)
    task.ts = int(command.at.timestamp())
    task.source = command.actor
    task.cause = cite_command(command)
    if command.number:  # In a fork, a bare number would mean a thread of the watched project.
        task.cause.label = queue.context.world.label(command)
    INBOX.append(queue.context.store, task)
    text = f"Passed on /six6 {command.name} from {command.actor}"
    queue.thoughts.append(Thought(text, [task.cause]).as_bookkeeping())


def check_length(text: str) -> None:
    """Raises `Invalid` if a writer's text is too long to be kept whole."""
    if len(text) > WRITERS_CHARACTERS:
        raise Invalid(f"That is over {WRITERS_CHARACTERS:,} characters", "Shorten it, or send it in parts.")


def only_reply(queue: DecisionQueue, command: Command, template: str, **values: object) -> None:
    """Replies, and logs that nothing has changed."""
    queue.reply(command, template, **values)
    text = f"Replied to /six6 {command.name} from {command.actor}, which changes nothing"
    queue.thoughts.append(Thought(text, [cite_command(command)]).as_bookkeeping())


def water(queue: DecisionQueue, command: Command) -> None:
    pass_to_inbox(queue, command, Task(type="topic-lab-water", seed_id=command.argument or None))
