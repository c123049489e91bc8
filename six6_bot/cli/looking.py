"""The commands that look at a mind."""

import os
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from six6_bot.cli.options import BaseDir, Json, Live, say, say_json
from six6_bot.cli.place import Place, shown
from six6_bot.protocol.base import time_of
from six6_bot.replay.player import MARK
from six6_bot.store.disk import encode, write_atomically
from six6_bot.store.files import FINDINGS, HEALTH
from six6_bot.store.migrations import migrate
from six6_bot.text.inert import one_line
from six6_bot.text.templates import render
from six6_bot.views.brief import compose
from six6_bot.views.dashboard import DASHBOARD
from six6_bot.views.dashboard import dashboard as draw
from six6_bot.views.log import recent
from six6_bot.views.usage import usage_report
from six6_bot.views.why import why as explain


def status(base_dir: BaseDir = None, live: Live = False, as_json: Json = False) -> None:
    """Print the brief, without reading anything new."""
    place = Place(base_dir, live=live)
    with place.looking() as store:
        brief = compose(store, place.settings, place.now, just_read=False)
        has_run = store.exists(FINDINGS.name) or store.exists(HEALTH.name)
    if as_json:
        say_json(brief.as_data())
    elif has_run:
        say(brief.as_text(place.command, shown(place.base_dir), place.flag))
    else:
        say(f"Nothing has been read yet. Start with: {place.command} run{' --live' * live}{place.flag}")


def log(
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many entries to show.")] = 30,
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Print the latest thoughts from the daily log."""
    with Place(base_dir, live=live).looking() as store:
        say(recent(store, limit) or "The log is empty.")


def why(
    wanted: Annotated[str, typer.Argument(metavar="ID", help="An id from the brief or the log, or an issue's number.")],
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Show the evidence behind a finding, a question, a fact or a seed, and what became of it."""
    place = Place(base_dir, live=live)
    with place.looking() as store:
        say(explain(store, place.settings, wanted.strip("[] ")))


def dashboard(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Default: dashboard.html in the base directory.")
    ] = None,
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Write the dashboard: one HTML file that needs no network."""
    place = Place(base_dir, live=live)
    path = (output or place.base_dir / DASHBOARD).absolute()
    path = path / DASHBOARD if path.is_dir() else path
    with place.locked() as store:
        place.keeper.refresh()
        migrate(store)
        # A replay's present is its last run.
        now = (place.base_dir / MARK).exists() and time_of(HEALTH.load(store).updated_at)
        page = place.state_page if live else quote(Path(os.path.relpath(store.root, path.parent)).as_posix())
        write_atomically(path, encode(draw(store, place.settings, now or place.now, page)))
    place.output("dashboard", str(path))
    say(f"Open {shown(path)} in a browser.")


def usage(base_dir: BaseDir = None, live: Live = False, as_json: Json = False) -> None:
    """Show what the models have cost today and this month, against the budget."""
    place = Place(base_dir, live=live)
    with place.looking() as store:
        report = usage_report(store, place.settings, place.now)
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
