"""The table of `/six6` commands.

The parser, the help, the command line and the model that turns words into commands all take theirs from it. Autoloop
carries them out, and the modules never import each other, so a row names its functions as entry points do.
"""

import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import NamedTuple

from six6_bot.text.commands import option_number
from six6_bot.text.courtesy import without_courtesy
from six6_bot.text.selections import selection_in
from six6_bot.text.times import NoTime, UnclearTime
from six6_bot.text.times.commands import end_of, split_reminder, without_quotations
from six6_bot.text.times.grammar import phrases_in
from six6_bot.text.times.schedules import split_schedule
from six6_bot.text.triggers import read_trigger


class CommentCommand(NamedTuple):
    """One row of the table. It has a `task` or a `handler`, unless it only answers questions."""

    name: str
    arguments: str
    """How the help writes what follows the name, such as "TEXT" or "[ID]"."""
    help: str
    task: str = ""
    """The type of the task in the inbox that it becomes. The module that takes the task gives the reply."""
    handler: str = ""
    """Its function in `modules/autoloop/commands`. That replies, or raises `Invalid` with nothing changed."""
    answer: str = ""
    """The function there that applies it to the open question under which it was written."""
    fits: Callable[[str, datetime], bool] | None = None
    """Says whether these words, written at this time, are its argument. By default `arguments` decides that."""
    takes_text: bool = False
    """Whether its text runs to the end of the comment, and not only of the line."""
    is_comment_only: bool = False
    only_shows: bool = False
    """Whether it changes nothing, so that it need never be read back."""
    writes_on_github: bool = False
    """Whether it changes more than the bot's own state. If a model has read it out of words, it is read back first."""

    @property
    def on_command_line(self) -> bool:
        """Whether `six6 NAME` is made from it. An answer needs a question to stand under."""
        return not self.is_comment_only and not self.answer

    @property
    def takes_id(self) -> bool:
        return self.arguments.strip("[]") in ("ID", "WHAT")

    def is_meant_by(self, words: str, at: datetime) -> bool:
        """Tells the command from a sentence that only begins with its name, such as "why is CI red?"."""
        if self.fits:
            return self.fits(words, at)
        if self.arguments.strip("[]") == "ID":
            return len(without_courtesy(words).split()) <= 1
        return bool(self.arguments) or not without_courtesy(words)


def _names_options(words: str, _at: datetime) -> bool:
    return not words or bool(option_number(words.replace("#", "")) or selection_in(words))


def _names_a_time(read: Callable[[str, datetime], object], words: str, at: datetime) -> bool:
    """A time that is unclear counts, since its refusal says how to mend it."""
    try:
        read(words, at)
    except UnclearTime as error:
        return not words or not isinstance(error, NoTime)
    return True


def _names_a_schedule(words: str, at: datetime) -> bool:
    return _is_no_question(words, at) and _names_a_time(split_schedule, f"every {words}", at)


def _names_an_event(words: str, _at: datetime) -> bool:
    return read_trigger(words) is not None


def _is_no_question(words: str, _at: datetime) -> bool:
    return not words.endswith("?")


def _names_one_matter(words: str, _at: datetime) -> bool:
    """A thread or an id with more words, as in "#5 for now", is no phrase to be muted. Nor is "crashes for a week"."""
    words = without_courtesy(without_quotations(words))
    names_one = re.search(r"#\d|/(?:issues|pull)/\d|\b[a-z]+-[0-9a-f]{8}\b", words)
    has_an_end = any(each.lead in ("for", "until", "till") and each.end == len(words) for each in phrases_in(words))
    return not (names_one and " " in words) and not has_an_end


COMMANDS = [
    CommentCommand(
        "approve",
        "[N]",
        'Take an option of my question. "yes" or "2" works there too',
        handler="answering:approve_without_question",
        answer="answering:approve",
        fits=_names_options,
        writes_on_github=True,
    ),
    CommentCommand(
        "reject",
        "[why]",
        'Refuse my question or idea. Under a question, "no" works too',
        handler="answering:reject_without_question",
        answer="answering:reject",
        takes_text=True,
    ),
    CommentCommand(
        "snooze",
        "[3d]",
        "Put my question off, also `until monday`",
        answer="answering:snooze",
        fits=partial(_names_a_time, end_of),
    ),
    CommentCommand(
        "assign",
        "@SOMEONE",
        "Give my question's subject to that person",
        answer="own_answers:assign",
        writes_on_github=True,
    ),
    CommentCommand(
        "reply",
        "TEXT",
        "Post your own words on my question's thread, in place of mine",
        answer="own_answers:reply",
        writes_on_github=True,
    ),
    CommentCommand("ask", "QUESTION", "Get an answer with its sources", task="ask", takes_text=True),
    CommentCommand(
        "do", "TASK", "Set a task for the model. Any change is proposed first", task="x-todo", takes_text=True
    ),
    CommentCommand("idea", "TEXT", "Sow an idea", task="idea", takes_text=True),
    CommentCommand("note", "TEXT", "Add a line to today's log", task="note", takes_text=True),
    CommentCommand(
        "remind",
        "WHEN TEXT",
        "Be reminded, as in `remind me on friday to renew the key` or `remind me every monday at 9:00 to stretch`",
        task="remind",
        fits=partial(_names_a_time, split_reminder),
        takes_text=True,
    ),
    CommentCommand(
        "every",
        "WHEN TASK",
        "Set a task for the model that repeats, as in `every monday at 9:00 sum up what was merged`",
        task="every",
        fits=_names_a_schedule,
        takes_text=True,
    ),
    CommentCommand(
        "when",
        "EVENT [TASK]",
        "Hear of a release or a closing, as in `when owner/name releases` or `when #12 closes say what changed`",
        task="when",
        fits=_names_an_event,
        takes_text=True,
    ),
    CommentCommand(
        "research", "TOPIC", "Have the model look into something over several nights", task="research", takes_text=True
    ),
    CommentCommand("routines", "", "List the routines and reminders, with their ids", task="routines", only_shows=True),
    CommentCommand("stop", "ID", "End a routine or a reminder", task="stop"),
    CommentCommand("backlog", "", "List ten dormant threads, and ask which to close", handler="reporting:review"),
    CommentCommand(
        "water",
        "[ID]",
        "Back an idea, named by its id or by words of its topic",
        handler="command:water",
        fits=_is_no_question,
    ),
    CommentCommand(
        "mute",
        "[WHAT]",
        "Silence a matter, named by an id, an issue's number or some words",
        handler="muting:mute",
        fits=_names_one_matter,
    ),
    CommentCommand("unmute", "[WHAT]", "Lift one mute, or `all`", handler="muting:unmute"),
    CommentCommand(
        "pause",
        "[3d]",
        "Stop opening Issues and calling models",
        handler="muting:pause",
        fits=partial(_names_a_time, end_of),
    ),
    CommentCommand("resume", "", "End the pause", handler="muting:resume"),
    # The command line has commands of its own by these names, which work without a run.
    CommentCommand(
        "remember",
        "TEXT",
        "Add a fact to the memory",
        task="remember",
        fits=_is_no_question,
        takes_text=True,
        is_comment_only=True,
    ),
    CommentCommand("forget", "ID", "Drop a fact", task="forget", is_comment_only=True),
    CommentCommand("status", "", "See the brief", handler="reporting:status", only_shows=True, is_comment_only=True),
    CommentCommand(
        "why", "[ID]", "See the evidence for something", handler="reporting:why", only_shows=True, is_comment_only=True
    ),
    CommentCommand(
        "help", "", "See this list", handler="reporting:list_commands", only_shows=True, is_comment_only=True
    ),
]


def find_command(name: str) -> CommentCommand | None:
    return next((command for command in COMMANDS if command.name == name), None)


def command_named(name: str) -> CommentCommand:
    """Returns the command of that name. An unknown name gets the help."""
    return find_command(name) or command_named("help")


def text_commands() -> frozenset[str]:
    """Returns the names of the commands whose text runs to the end of the comment."""
    return frozenset(command.name for command in COMMANDS if command.takes_text)
