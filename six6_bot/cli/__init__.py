"""The command `six6`."""

import io
import sys
from typing import Annotated

import typer

from six6_bot import __version__
from six6_bot.cli import looking, replaying, thinking
from six6_bot.cli.options import aside, say
from six6_bot.protocol.errors import Six6Error

# Typer's own tracebacks can show local variables, and those hold tokens.
app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

app.command("run", help="Do everything that is due, then print the brief.")(thinking.job(""))
app.command("tick", help="A run in which the models look at what is new without waiting.")(thinking.job("tick"))
app.command("autoloop", help="A run, for working through answers and the inbox.")(thinking.job("autoloop"))
app.command("monitor", help="A run, for checking health.")(thinking.job("monitor"))
for command in (looking.status, looking.log, looking.why, looking.usage, thinking.comment, replaying.replay):
    app.command()(command)
for check in (looking.init, looking.validate, looking.doctor):
    app.command()(check)


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"six6-bot {__version__}")
        raise typer.Exit


@app.callback()
def _six6(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A background mind for a GitHub repository. Without --live, nothing is posted or pushed."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    try:
        app(prog_name="six6")
    except Six6Error as error:
        aside(f"six6: {error}")
        sys.exit(error.exit_code)
    except OSError as error:
        aside(f"six6: {error}. Check that the folder can be read and written, or name another with --base-dir.")
        sys.exit(1)
