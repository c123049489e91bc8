"""The command `six6`."""

import io
import sys
from typing import Annotated

import typer

from six6_bot import __version__
from six6_bot.cli import thinking
from six6_bot.cli.options import aside, say
from six6_bot.protocol.errors import Six6Error

_RUNS = {
    "run": "Do everything that is due, then print the brief.",
    "tick": "A run in which the models look at what is new without waiting.",
    "autoloop": "A run, for working through answers and the inbox.",
    "monitor": "A run, for checking health.",
    "meditate": "A run that takes every finished day that is still due.",
    "daydream": "A run in which the model dreams without waiting.",
    "topic-lab": "A run, for tending and planting seeds.",
}


def application(first_word: str = "") -> typer.Typer:
    """A run is started every hour, so it does not pay for loading the other commands."""
    # Typer's own tracebacks can show local variables, and those hold tokens.
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_six6)
    for name in [first_word] if first_word in _RUNS else _RUNS:
        app.command(name, help=_RUNS[name])(thinking.job("" if name == "run" else name))
    if first_word in _RUNS:
        return app

    from six6_bot.cli import checking, delegating, fleet, importing, installing, looking, mcp, remembering, replaying

    for command in (
        thinking.pulse,
        *(looking.status, looking.log, looking.why, looking.usage, looking.dashboard),
        *(remembering.recall, remembering.remember, remembering.forget, thinking.comment, delegating.delegate),
        *(replaying.replay, checking.init, checking.validate, checking.doctor, installing.install, mcp.mcp),
    ):
        app.command()(command)
    app.command("import")(importing.take_in)
    app.add_typer(fleet.fleet, name="fleet")
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"six6-bot {__version__}")
        raise typer.Exit


def _six6(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A background mind for a GitHub repository. Without --live, nothing is posted or pushed."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    try:
        application("".join(sys.argv[1:2]))(prog_name="six6")
    except Six6Error as error:
        aside(f"six6: {error}")
        sys.exit(error.exit_code)
    except OSError as error:
        aside(f"six6: {error}. Check that the folder can be read and written, or name another with --base-dir.")
        sys.exit(1)
