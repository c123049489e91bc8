"""`six6 usage`."""

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Json, Live
from six6_bot.cli.output import print_json, print_text
from six6_bot.text.inert import one_line
from six6_bot.text.templates import render
from six6_bot.views.usage import usage_report

_COLUMNS = ("Model", "Persona", "Calls", "Failed", "Tokens in", "Tokens out", "Cost")


def usage(base_dir: BaseDir = None, live: Live = False, as_json: Json = False) -> None:
    """Show what the models have cost today and this month, against the budget."""
    environment = Environment(base_dir, live=live)
    with environment.state_for_reading() as store:
        report = usage_report(store, environment.settings, environment.now)
    if as_json:
        print_json(report)
        return
    print_text(render("usage", **report))
    if report["by_persona"]:
        total = {"model": "Total", "persona": ""} | report["total"]
        _print_table([*report["by_persona"], total])


def _print_table(rows: list[dict[str, object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*_COLUMNS, box=None, padding=(0, 1))
    for row in rows:
        # As Text, so that rich does not read brackets in a name as its markup.
        cells = [Text(_format_cell(value)) for value in row.values()]
        table.add_row(*cells)
    Console().print(table)


def _format_cell(value: object) -> str:
    """Formats a float as dollars, an integer as a count, and anything else as a name."""
    if value is None:
        return ""
    if isinstance(value, float):
        return f"${value:.4f}"
    if isinstance(value, int):
        return f"{value:,}"
    return one_line(str(value))
