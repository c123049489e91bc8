"""The command `six6`."""

import io
import sys
from typing import Annotated

import typer

from six6_bot import __version__
from six6_bot.cli import delegating, fleet, importing, installing, looking, mcp, remembering, replaying, thinking
from six6_bot.cli.options import aside, say
from six6_bot.protocol.errors import Six6Error

# Typer's own tracebacks can show local variables, and those hold tokens.
app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

app.command("run", help="Do everything that is due, then print the brief.")(thinking.job(""))
app.command("tick", help="A run in which the models look at what is new without waiting.")(thinking.job("tick"))
app.command("autoloop", help="A run, for working through answers and the inbox.")(thinking.job("autoloop"))
app.command("monitor", help="A run, for checking health.")(thinking.job("monitor"))
app.command("meditate", help="A run that takes every finished day that is still due.")(thinking.job("meditate"))
app.command("daydream", help="A run in which the model dreams without waiting.")(thinking.job("daydream"))
app.command("topic-lab", help="A run, for tending and planting seeds.")(thinking.job("topic-lab"))
for command in (
    thinking.pulse,
    *(looking.status, looking.log, looking.why, looking.usage, looking.dashboard),
    *(remembering.recall, remembering.remember, remembering.forget, thinking.comment, delegating.delegate),
    *(replaying.replay, looking.init, looking.validate, looking.doctor, installing.install, mcp.mcp),
):
    app.command()(command)
app.command("import")(importing.take_in)
app.add_typer(fleet.fleet, name="fleet")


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
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    try:
        app(prog_name="six6")
    except Six6Error as error:
        aside(f"six6: {error}")
        sys.exit(error.exit_code)
    except OSError as error:
        aside(f"six6: {error}. Check that the folder can be read and written, or name another with --base-dir.")
        sys.exit(1)
