"""The command `six6`: parses arguments and prints. It is the one place that reads variables and builds adapters."""

import io
import sqlite3
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from six6_bot import __version__
from six6_bot.cli.commands import run
from six6_bot.cli.output import print_message, print_text
from six6_bot.protocol.errors import Six6Error
from six6_bot.store.disk_faults import FOLDER_REMEDY, disk_remedy

_Commands = list[Callable[..., None]]


def application(first_argument: str = "") -> typer.Typer:
    """Returns the application with all commands, or with just the one if `first_argument` names a run.

    A run is started every hour, so it does not pay for importing the other commands.
    """
    # Typer's own tracebacks can show local variables, and those hold tokens.
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_global_options)
    is_run = first_argument in run.HELP_BY_COMMAND
    for name in [first_argument] if is_run else run.HELP_BY_COMMAND:
        app.command(name, help=run.HELP_BY_COMMAND[name])(run.make_command(name))
    if not is_run:
        _add_other_commands(app)
    return app


def _add_other_commands(app: typer.Typer) -> None:
    """Adds them in the order of `--help`. A function's name is its command, and its docstring is its help."""
    from six6_bot.cli.commands import dashboard, delegate, doctor, fleet, install, mcp, replay, show, state, talk

    reading: _Commands = [show.status, show.log, show.why, show.usage, dashboard.dashboard, show.recall]
    working: _Commands = [talk.remember, talk.forget, talk.comment, delegate.delegate, replay.replay]
    setting_up: _Commands = [state.init, state.validate, doctor.doctor, install.install, mcp.mcp]
    for command in [run.pulse, *reading, *working, *setting_up]:
        app.command()(command)
    talk.add_comment_commands(app)
    app.command("import")(state.import_)
    app.add_typer(fleet.app, name="fleet")


def _print_version(requested: bool) -> None:
    if requested:
        print_text(f"six6-bot {__version__}")
        raise typer.Exit


def _global_options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A background mind for a GitHub repository. Without --live, nothing is posted or pushed."""


def main() -> None:
    """Runs the command in `sys.argv`, and turns an error that a person can act on into a message and an exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    first_argument = sys.argv[1] if len(sys.argv) > 1 else ""
    try:
        app = application(first_argument)
        app(prog_name="six6")
    except Six6Error as error:
        print_message(str(error))
        sys.exit(error.exit_code)
    except sqlite3.OperationalError as error:
        remedy = disk_remedy(str(error))
        if not remedy:
            raise
        print_message(f"The search index could not be written: {error}. {remedy}")
        sys.exit(1)
    except OSError as error:
        print_message(f"{error}. {disk_remedy(error.strerror or str(error)) or FOLDER_REMEDY}")
        sys.exit(1)
