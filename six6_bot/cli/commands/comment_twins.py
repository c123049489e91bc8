"""`six6 idea`, `six6 mute` and the other commands that are made from the table of comment commands."""

import re
import uuid
from collections.abc import Callable
from typing import Annotated

import typer

from six6_bot.cli.consent import confirm_publishing
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live, Yes
from six6_bot.cli.output import print_message, print_text
from six6_bot.cli.run_report import exit_on_errors
from six6_bot.cli.wiring import Wiring
from six6_bot.modules.autoloop.commands import COMMANDS
from six6_bot.modules.autoloop.commands.command import CommentCommand
from six6_bot.sources.command_line import TypedCommand
from six6_bot.views.terminal import reply_for_terminal

_KEY_LENGTH = 12
_REFERENCE = re.compile(r"all|#?\d++|[a-z_-]+-[0-9a-f]{8}")


def add_to(app: typer.Typer) -> None:
    """Adds a command for each comment command that is meant to have one."""
    for command in COMMANDS:
        if command.on_command_line:
            app.command(
                command.name,
                help=f"{command.help}, as the comment `/six6 {command.name}` does.",
                short_help=f"{command.help}.",
            )(_make_function(command))


def _make_function(command: CommentCommand) -> Callable[..., None]:
    """Returns the function for typer, whose signature says whether the command takes words, and whether it must."""
    argument = typer.Argument(metavar=command.arguments.strip("[]"), show_default=False)

    def no_words(base_dir: BaseDir = None, live: Live = False) -> None:
        _obey(Environment(base_dir, live=live), command, "", yes=False)

    def optional_words(
        words: Annotated[list[str] | None, argument] = None,
        base_dir: BaseDir = None,
        live: Live = False,
        yes: Yes = False,
    ) -> None:
        _obey(Environment(base_dir, live=live), command, " ".join(words or []), yes=yes)

    def required_words(
        words: Annotated[list[str], argument], base_dir: BaseDir = None, live: Live = False, yes: Yes = False
    ) -> None:
        _obey(Environment(base_dir, live=live), command, " ".join(words), yes=yes)

    if not command.arguments:
        return no_words
    return optional_words if command.arguments.startswith("[") else required_words


def _has_own_words(command: CommentCommand, argument: str) -> bool:
    """Says whether the argument is free text. An id, a number or a length of time gives nothing away."""
    if not argument or _REFERENCE.fullmatch(argument):
        return False
    return command.takes_text or command.takes_id


def _obey(environment: Environment, command: CommentCommand, argument: str, *, yes: bool) -> None:
    """Makes the run that the comment would have started, and prints the reply that the comment would have got."""
    wiring = Wiring(environment)
    if _has_own_words(command, argument):
        confirm_publishing(wiring, "these words", yes=yes)
    with wiring.locked_run() as run:
        key = uuid.uuid4().hex[:_KEY_LENGTH]
        typed = TypedCommand(command.name, argument, environment.user_name, run.access.home, key)
        run.senses = [*run.senses, typed]
        notices = run.execute()
    replies = [reply for reply in run.command_line_replies if reply.command_id == typed.signal_id]
    for reply in replies:
        text = reply_for_terminal(reply.text, environment.program)
        if reply.is_refusal:
            print_message(text)
        else:
            print_text(text)
    if not replies:
        print_text(
            f"That is on record, and a later run deals with it. `{environment.program} log` will show the result."
        )
    exit_on_errors(notices)
    if any(reply.is_refusal for reply in replies):
        raise typer.Exit(1)
