"""`six6 status`."""

from typing import Annotated

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Json, Live
from six6_bot.cli.output import print_json, print_text
from six6_bot.cli.run_report import brief_for_terminal
from six6_bot.store.files import FINDINGS, HEALTH
from six6_bot.views.brief import compose_brief


def status(
    base_dir: BaseDir = None,
    live: Live = False,
    as_json: Json = False,
    with_fold: Annotated[bool, typer.Option("--all", help="Print the lines in the fold too.")] = False,
) -> None:
    """Print the brief, without reading anything new."""
    environment = Environment(base_dir, live=live)
    with environment.state_for_reading() as store:
        brief = compose_brief(store, environment.settings, environment.now, just_read=False)
        has_run = store.exists(FINDINGS.name) or store.exists(HEALTH.name)
    if as_json:
        print_json(brief.as_data())
    elif has_run:
        print_text(brief_for_terminal(environment, brief, with_fold=with_fold))
    else:
        live_option = " --live" if live else ""
        command = f"{environment.program} run{live_option}{environment.base_dir_option}"
        print_text(f"Nothing has been read yet. Start with: {command}")
