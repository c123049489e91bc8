"""`six6 why`."""

from typing import Annotated

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live
from six6_bot.cli.output import print_text
from six6_bot.views.why import why as explain


def why(
    record_id: Annotated[
        str, typer.Argument(metavar="ID", help="An id from the brief or the log, or an issue's number.")
    ],
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Show whose turn it is on a thread, or the evidence behind a finding, a question, a fact or a seed."""
    environment = Environment(base_dir, live=live)
    with environment.state_for_reading() as store:
        print_text(explain(store, environment.settings, record_id.strip("[] "), environment.now))
