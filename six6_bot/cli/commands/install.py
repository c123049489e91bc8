"""`six6 install`."""

from typing import Annotated

import typer

from six6_bot.adapters.git import Git
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir
from six6_bot.cli.output import print_text
from six6_bot.protocol.errors import UsageError
from six6_bot.runtime.installation import choose_pin, install_files


def install(
    source: Annotated[
        str, typer.Option("--from", metavar="OWNER/REPO@REF", help="Default: where this copy was installed from.")
    ] = "",
    base_dir: BaseDir = None,
) -> None:
    """Add the bot to this repository: one workflow and the settings. Nothing is overwritten."""
    environment = Environment(base_dir)
    if not environment.in_checkout:
        raise UsageError("This folder is not a git checkout", "Run it in a clone of the repository that gets the bot.")
    pin = choose_pin(source, open_git=lambda folder: Git(folder, environment.variables))
    wrote_any = False
    for file in install_files(environment.root, pin):
        if file.was_written:
            # The last space keeps the blank line after the file, which print_text would strip.
            print_text(f"Wrote {file.name}:\n\n{_indented(file.text)} ")
            wrote_any = True
        elif file.needs_new_pin:
            print_text(f"Kept {file.name} as it is. To upgrade, set its `uses:` line to {pin}.")
        else:
            print_text(f"Kept {file.name} as it is.")
    if wrote_any:
        print_text('Commit and push these, then press "Run workflow" under Actions > six6.')
        print_text("Whoever can read this repository can read the bot's branch and Issues.")


def _indented(text: str) -> str:
    return "".join(f"    {line}".rstrip() + "\n" for line in text.splitlines())
