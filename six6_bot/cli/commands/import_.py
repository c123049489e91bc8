"""`six6 import`. The underscore is there because `import` is a keyword."""

from pathlib import Path
from typing import Annotated

import typer

from six6_bot.cli.consent import confirm_publishing
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live, Yes
from six6_bot.cli.output import display_path, print_text
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol import jobs
from six6_bot.protocol.errors import UsageError
from six6_bot.setup.import_source import list_source
from six6_bot.setup.importing import import_folder
from six6_bot.store.branch.backends import BRANCH
from six6_bot.text.templates import render


def import_(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of six6, thinking-agents or OpenClaw.")],
    base_dir: BaseDir = None,
    live: Live = False,
    yes: Yes = False,
) -> None:
    """Take in another mind's memory, logs, thoughts, seeds and tasks. The folder is left as it is."""
    environment = Environment(base_dir, live=live)
    source = folder.expanduser().resolve()
    if not source.is_dir():
        raise UsageError(f"{folder} is not a folder", "Give the folder that has MEMORY.md or subconscious.json in it.")
    if source == environment.store.root.resolve():
        raise UsageError(f"{folder} is this mind itself", "Name another folder for the mind with --base-dir.")
    list_source(source)  # Refuses a folder with nothing to import, before anything is asked or created.
    wiring = Wiring(environment)
    confirm_publishing(wiring, f"the files of {folder}", yes=yes)
    report = wiring.run_step(jobs.MEMORY, lambda context: import_folder(context, source))
    target = f"the branch {BRANCH}" if live else display_path(environment.store.root)
    print_text(render("import", report=report, target=target))
