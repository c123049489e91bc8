"""The commands that look at a mind."""

import os
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from six6_bot.cli.environment import Environment, shown
from six6_bot.cli.options import BaseDir, Json, Live, say, say_json
from six6_bot.protocol.base import time_of
from six6_bot.replay.player import MARK
from six6_bot.store.disk import encode, write_atomically
from six6_bot.store.files import FINDINGS, HEALTH
from six6_bot.store.migrations import migrate
from six6_bot.text.inert import one_line
from six6_bot.text.templates import render
from six6_bot.views.brief import compose_brief
from six6_bot.views.dashboard import DASHBOARD
from six6_bot.views.dashboard import dashboard as draw
from six6_bot.views.log import recent
from six6_bot.views.usage import usage_report
from six6_bot.views.why import why as explain


def status(base_dir: BaseDir = None, live: Live = False, as_json: Json = False) -> None:
    """Print the brief, without reading anything new."""
    environment = Environment(base_dir, live=live)
    with environment.looking() as store:
        brief = compose_brief(store, environment.settings, environment.now, just_read=False)
        has_run = store.exists(FINDINGS.name) or store.exists(HEALTH.name)
    if as_json:
        say_json(brief.as_data())
    elif has_run:
        say(brief.as_text(environment.command, shown(environment.base_dir), environment.flag))
    else:
        say(f"Nothing has been read yet. Start with: {environment.command} run{' --live' * live}{environment.flag}")


def log(
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many entries to show.")] = 30,
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Print the latest thoughts from the daily log."""
    with Environment(base_dir, live=live).looking() as store:
        say(recent(store, limit) or "The log is empty.")


def why(
    wanted: Annotated[str, typer.Argument(metavar="ID", help="An id from the brief or the log, or an issue's number.")],
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Show the evidence behind a finding, a question, a fact or a seed, and what became of it."""
    environment = Environment(base_dir, live=live)
    with environment.looking() as store:
        say(explain(store, environment.settings, wanted.strip("[] ")))


def dashboard(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Default: dashboard.html in the base directory.")
    ] = None,
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Write the dashboard: one HTML file that needs no network."""
    environment = Environment(base_dir, live=live)
    path = (output or environment.base_dir / DASHBOARD).absolute()
    path = path / DASHBOARD if path.is_dir() else path
    with environment.locked() as store:
        environment.backend.refresh()
        migrate(store)
        # A replay's present is its last run.
        now = (environment.base_dir / MARK).exists() and time_of(HEALTH.load(store).updated_at)
        page = environment.state_page if live else quote(Path(os.path.relpath(store.root, path.parent)).as_posix())
        write_atomically(path, encode(draw(store, environment.settings, now or environment.now, page)))
    environment.output("dashboard", str(path))
    say(f"Open {shown(path)} in a browser.")


def usage(base_dir: BaseDir = None, live: Live = False, as_json: Json = False) -> None:
    """Show what the models have cost today and this month, against the budget."""
    environment = Environment(base_dir, live=live)
    with environment.looking() as store:
        report = usage_report(store, environment.settings, environment.now)
    if as_json:
        say_json(report)
        return
    say(render("usage", **report))
    if report["by_persona"]:
        _print_table(report["by_persona"])


def _print_table(rows: list[dict[str, object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(value: object) -> Text:
        shape = "${:.4f}" if isinstance(value, float) else "{:,}" if isinstance(value, int) else "{}"
        return Text("" if value is None else one_line(shape.format(value)))

    table = Table("Model", "Persona", "Calls", "Failed", "Tokens in", "Tokens out", "Cost", box=None, padding=(0, 1))
    for row in rows:
        table.add_row(*map(cell, row.values()))
    Console().print(table)
