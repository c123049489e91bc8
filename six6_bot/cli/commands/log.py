"""`six6 log`."""

from typing import Annotated

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live
from six6_bot.cli.output import print_text
from six6_bot.views.log import recent


def log(
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many entries to show.")] = 30,
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Print the latest thoughts from the daily log."""
    with Environment(base_dir, live=live).state_for_reading() as store:
        print_text(recent(store, limit) or "The log is empty.")
