"""A writer's talk as the senses stored it, and what comes of working on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from six6_bot.modules import Context
from six6_bot.protocol.commands import command_named
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.signals import TALK, THOUGHT, Signal
from six6_bot.protocol.talk import OVERHEARD, UNADDRESSED, WORDS, SpokenCommand, message_of, part_id, place_name
from six6_bot.store.files import DECISIONS
from six6_bot.text.inert import one_line
from six6_bot.text.phrases import listing


@dataclass
class Outcome:
    thoughts: list[Thought] = field(default_factory=list)
    commands: list[Signal] = field(default_factory=list)
    """The signals that are to enter the journal, for autoloop to obey."""


@dataclass(frozen=True)
class Message:
    """A signal of talk, with names for what it holds."""

    signal: Signal
    cause: Evidence
    unobeyed: Sequence[Signal] = ()
    """The commands that were given before it, and that this run has yet to carry out."""

    @classmethod
    def behind(cls, context: Context, task: Task) -> "Message | None":
        """Returns the talk that a task came from. Only the journal can say that a writer wrote it."""
        signal = context.world.journal.get(message_of(task.cause.id)) if task.cause else None
        return cls(signal, task.cause) if signal and task.cause and signal.kind == TALK else None

    @property
    def words(self) -> str:
        return str(self.signal.facts.get(WORDS, ""))

    @property
    def is_addressed(self) -> bool:
        return UNADDRESSED not in self.signal.facts

    @property
    def is_overheard(self) -> bool:
        return OVERHEARD in self.signal.facts

    @property
    def place(self) -> str:
        return place_name(self.cause)

    @property
    def thought_id(self) -> str:
        """Under one of the bot's commits, the id of its thought."""
        return str(self.signal.facts.get(THOUGHT, ""))

    def part(self, name: str) -> Evidence:
        """Returns what to reply to for one thing that came of it."""
        return self.cause.model_copy(update={"id": part_id(self.signal.id, name)})

    def as_typed(self) -> Signal:
        """Returns the command with whose name it begins."""
        return self.signal.model_copy(update={"kind": "command", "id": part_id(self.signal.id, "typed")})

    def as_commands(self, commands: list[SpokenCommand], question: Decision | None) -> list[Signal]:
        """Returns the signals that these commands would give if typed here, or an answer under its question."""
        signals = []
        for number, command in enumerate(commands, 1):
            signal = self.as_typed()
            signal.id = part_id(signal.id, number)
            signal.state = command.name
            signal.excerpt = one_line(command.argument)
            signal.facts = {THOUGHT: self.thought_id} if self.cause.commit else {}
            if question and command_named(command.name).answer:
                signal.subject = question.subject
                signal.number = question.issue_number
                signal.facts = {}
            if command.why:
                signal.facts["why"] = one_line(command.why)
            if command.name == "reply":
                signal.facts["text"] = command.argument
            signals.append(signal)
        return signals

    def note(self, what_came_of_it: str) -> Thought:
        return Thought(f"Heard {self.signal.actor}, and {what_came_of_it}", [self.cause]).as_bookkeeping()


def open_question(context: Context, subject: str = "", decision_id: str = "") -> Decision | None:
    """Returns the open question that stands on this thread, or that has this id."""
    decisions = [decision for decision in DECISIONS.view(context.store) if decision.status == "open"]
    return next((each for each in decisions if each.subject == subject or each.id == decision_id), None)


def give_commands(
    context: Context, message: Message, commands: list[SpokenCommand], question: Decision | None
) -> Outcome:
    """Hands the commands to autoloop. An answer gets its reply under its question, so the writer is told where."""
    if question and question.subject != message.place and any(command_named(each.name).answer for each in commands):
        context.reply(message.part("elsewhere"), "answered_elsewhere", decision=question)
    summary = f"found {listing(each.name for each in commands) or 'no command'} in it"
    return Outcome([message.note(summary)], message.as_commands(commands, question))
