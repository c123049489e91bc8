"""The table of comment commands. The parser, the help and the command line all take theirs from it."""

from six6_bot.modules.autoloop.commands import answering, muting, own_answers, passing_on, reporting
from six6_bot.modules.autoloop.commands.command import Command, CommentCommand, only_reply
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.text.spelling import nearest


def _reply_with_help(queue: DecisionQueue, command: Command) -> None:
    """Lists the commands. For a name that is none of them, it suggests the nearest too."""
    suggestion = nearest(command.name, [known.name for known in COMMANDS])
    template = "help" if command.name == "help" else "unknown"
    only_reply(queue, command, template, name=command.name, suggestion=suggestion, commands=COMMANDS)


_HELP = CommentCommand("help", "", "See this list", _reply_with_help, is_comment_only=True)

COMMANDS = [
    CommentCommand(
        "approve",
        "[N]",
        'Take an option of my question. "yes" or "2" works there too',
        answering.approve_without_question,
        answer=answering.approve,
    ),
    CommentCommand(
        "reject",
        "[why]",
        'Refuse my question or idea. Under a question, "no" works too',
        answering.reject_without_question,
        answer=answering.reject,
        takes_text=True,
    ),
    CommentCommand(
        "snooze",
        "[3d]",
        "Put my question off, also `until monday`",
        answering.reply_no_question,
        answer=answering.snooze,
    ),
    CommentCommand(
        "assign",
        "@SOMEONE",
        "Give my question's subject to that person",
        answering.reply_no_question,
        answer=own_answers.assign,
    ),
    CommentCommand(
        "reply",
        "TEXT",
        "Post your own words on my question's thread, in place of mine",
        answering.reply_no_question,
        answer=own_answers.reply,
    ),
    CommentCommand("ask", "QUESTION", "Get an answer with its sources", passing_on.as_task("ask"), takes_text=True),
    CommentCommand(
        "do",
        "TASK",
        "Set a task for the model. Any change is proposed first",
        passing_on.as_task("x-todo"),
        takes_text=True,
    ),
    CommentCommand("idea", "TEXT", "Sow an idea", passing_on.as_task("idea"), takes_text=True),
    CommentCommand("note", "TEXT", "Add a line to today's log", passing_on.as_task("note"), takes_text=True),
    CommentCommand(
        "remind",
        "WHEN TEXT",
        "Be reminded, as in `remind me on friday to renew the key`",
        passing_on.remind,
        takes_text=True,
    ),
    CommentCommand("routines", "", "List the reminders, with their ids", passing_on.as_task("routines")),
    CommentCommand("stop", "ID", "End a reminder", passing_on.as_task("stop")),
    CommentCommand("water", "[ID]", "Back an idea, named by its id or by words of its topic", passing_on.water),
    CommentCommand("mute", "[WHAT]", "Silence a matter, named by an id, an issue's number or some words", muting.mute),
    CommentCommand("unmute", "[WHAT]", "Lift one mute, or `all`", muting.unmute),
    CommentCommand("pause", "[3d]", "Stop opening Issues and calling models", muting.pause),
    CommentCommand("resume", "", "End the pause", muting.resume),
    # The command line has commands of its own by these four names, which work without a run.
    CommentCommand(
        "remember",
        "TEXT",
        "Add a fact to the memory",
        passing_on.as_task("remember"),
        takes_text=True,
        is_comment_only=True,
    ),
    CommentCommand("forget", "ID", "Drop a fact", passing_on.as_task("forget"), is_comment_only=True),
    CommentCommand("status", "", "See the brief", reporting.status, is_comment_only=True),
    CommentCommand("why", "[ID]", "See the evidence for something", reporting.why, is_comment_only=True),
    _HELP,
]


def command_named(name: str) -> CommentCommand:
    """Returns the command of that name. An unknown name gets the help."""
    return next((command for command in COMMANDS if command.name == name), _HELP)


def answer_commands() -> frozenset[str]:
    """Returns the names of the commands that answer a question."""
    return frozenset(command.name for command in COMMANDS if command.answer)


def text_commands() -> frozenset[str]:
    """Returns the names of the commands whose text runs to the end of the comment."""
    return frozenset(command.name for command in COMMANDS if command.takes_text)
