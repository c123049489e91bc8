"""`six6 import`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from six6_bot.adapters.state_backends import BRANCH
from six6_bot.cli.environment import Environment, shown
from six6_bot.cli.options import BaseDir, Live, say
from six6_bot.cli.wiring import Wiring
from six6_bot.modules import Context
from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.findings import Thought
from six6_bot.runtime.importing import Import, Report, files_of
from six6_bot.text.templates import render


def take_in(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of six6, thinking-agents or OpenClaw.")],
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Take in another mind's memory, logs, thoughts, seeds and tasks. The folder is left as it is."""
    environment, source = Environment(base_dir, live=live), folder.expanduser().resolve()
    if not source.is_dir():
        raise UsageError(f"{folder} is not a folder", "Give the folder that has MEMORY.md or subconscious.json in it.")
    if source == environment.store.root.resolve():
        raise UsageError(f"{folder} is this mind itself", "Name another folder for the mind with --base-dir.")
    files_of(source, Report())
    if live and sys.stdin.isatty():
        typer.confirm(
            f"Whoever can read this repository can read {BRANCH}, for good. Push these files there?", abort=True
        )
    reports = []

    def work(context: Context) -> list[Thought]:
        reports.append(report := Import(context.store, context.now).take(source))
        return [Thought("Took in the files of another mind")] * bool(report.added or report.set_aside)

    run = Wiring(environment).single_step_run()
    with environment.locked():
        run.only("memory", work)
    say(render("import", report=reports[-1], target=f"the branch {BRANCH}" if live else shown(environment.store.root)))
