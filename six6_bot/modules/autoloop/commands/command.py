"""What a comment command is, and the two things that most handlers do."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from six6_bot.modules.autoloop.decision_queue import DecisionQueue, cite_command
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.limits import WRITERS_CHARACTERS
from six6_bot.protocol.signals import Signal
from six6_bot.store.files import INBOX
from six6_bot.text import phrases


@dataclass(frozen=True)
class CommentCommand:
    """One `/six6` command. Its handler gets a signal whose `state` is the name and whose `excerpt` is the rest."""

    name: str
    arguments: str
    """How the help writes what follows the name, such as "TEXT" or "[ID]"."""
    help: str
    handle: Callable[[DecisionQueue, Signal], None]
    """Carries it out and replies. It raises `Invalid` to refuse, and must have changed nothing by then."""
    answer: Callable[[DecisionQueue, Decision, Signal], None] | None = None
    """Applies it to the open question that it was written under. `handle` then serves only where there is none."""
    takes_text: bool = False
    """Whether its text runs to the end of the comment, and not only of the line."""
    on_command_line: bool = True
    """Whether `six6 NAME` is made from it."""

    @property
    def takes_id(self) -> bool:
        return self.arguments.strip("[]") in ("ID", "WHAT")


def pass_to_inbox(queue: DecisionQueue, command: Signal, task: Task) -> None:
    """Leaves the work, and the reply, to the module that takes this type of task."""
    check_length(command.excerpt)
    task.ts = int(command.at.timestamp())
    task.source = command.actor
    task.cause = cite_command(command)
    INBOX.append(queue.context.store, task)
    queue.thoughts.append(
        Thought(f"Passed on /six6 {command.state} from {command.actor}", [task.cause]).as_bookkeeping()
    )


def check_length(text: str) -> None:
    """Raises `Invalid` if a writer's text is too long to be kept whole."""
    if len(text) > WRITERS_CHARACTERS:
        raise Invalid(f"That is over {WRITERS_CHARACTERS:,} characters", "Shorten it, or send it in parts.")


def written_time(queue: DecisionQueue, moment: datetime) -> str:
    """Writes a time for a reply, so that its writer sees how the command was read."""
    return phrases.day_and_time(moment, queue.context.now.astimezone(queue.context.settings.zone))


def only_reply(queue: DecisionQueue, command: Signal, template: str, **values: object) -> None:
    """Replies, and logs that nothing has changed."""
    queue.reply(command, template, **values)
    text = f"Replied to /six6 {command.state} from {command.actor}, which changes nothing"
    queue.thoughts.append(Thought(text, [cite_command(command)]).as_bookkeeping())
