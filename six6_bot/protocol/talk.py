"""What the senses, the assistant and autoloop share about talk, which is a writer's words that are no typed command."""

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.outbox import FileEdit

CONVERSATION = "six6"
"""The label of an Issue on which a writer's comments need no prefix."""

TERMINAL = "terminal"
"""Stands in place of a thread's subject for talk in a terminal."""

WORDS = "words"
"""The fact of a signal of talk that holds the writer's own words, without quotations and code blocks."""
UNADDRESSED = "unaddressed"
"""The fact that it has if the words had no prefix, and so may be meant for somebody else."""
OVERHEARD = "overheard"
"""The fact that it has if they were also on a person's thread, where they count only as an answer to the bot."""

_PART = ":said:"


def part_id(message_id: str, part: object) -> str:
    """Returns the id of one thing that came of a message, such as a command or the answer. All share one reply."""
    return f"{message_of(message_id)}{_PART}{part}"


def message_of(some_id: str) -> str:
    """Returns the id of the message, given its own or that of one of its parts."""
    return some_id.partition(_PART)[0]


def is_part(some_id: str) -> bool:
    """Says whether a command's id shows that a model read it out of words. Its reply must then say what was done."""
    return _PART in some_id


def place_name(message: Evidence) -> str:
    """Returns what tells the place where a message stands from all others."""
    return message.subject if message.number or message.commit else TERMINAL


class SpokenCommand(Record):
    """A command that a model has read out of a writer's words."""

    name: str
    argument: str = ""
    why: str = Field(default="", description="For a choice, the writer's words, which are kept as its reason.")


class ReadBack(Record):
    """Commands that the bot has read back, and that wait for a yes."""

    commands: list[SpokenCommand]
    at: Time
    reply: str = Field(description="The id of the write that reads them back. An earlier yes is not to them.")
    decision: str = Field(default="", description="The question that one of them answers.")


class ReadBacks(Versioned):
    """`data/read-backs.json`."""

    by_place: dict[str, ReadBack] = Field(default={}, description="By the name of the place where each stands.")


class TerminalReply(Record):
    at: Time
    text: str


class TerminalReplies(Versioned):
    """`data/terminal.json`: the bot's side of the latest talk in a terminal, where no thread keeps it."""

    replies: list[TerminalReply] = []


class Proposal(Record):
    """A change that the assistant has described. Autoloop words it, and asks about it."""

    change: str = Field(description="The name of a verb.")
    number: int = 0
    title: str = ""
    text: str = ""
    labels: list[str] = []
    edits: list[FileEdit] = []
    had_secret: bool = Field(default=False, description="Its edits held a secret, and so were not stored.")
    answer: str = Field(default="", description="The answer that came with it.")
    sources: list[Evidence] = []
