"""The commands that print what the mind holds, and change nothing: `status`, `log`, `why`, `recall` and `usage`."""

import sys
from contextlib import closing
from typing import Annotated

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Json, Live
from six6_bot.cli.output import print_json, print_message, print_text
from six6_bot.cli.run_report import brief_for_terminal
from six6_bot.recall.passages import Passage
from six6_bot.recall.search_index import SearchIndex
from six6_bot.store.files import FINDINGS, HEALTH
from six6_bot.text.inert import one_line
from six6_bot.text.templates import render
from six6_bot.views.brief import compose_brief
from six6_bot.views.log import recent
from six6_bot.views.usage import usage_report
from six6_bot.views.why import why as explain

_COLUMNS = ("Model", "Persona", "Calls", "Failed", "Tokens in", "Tokens out", "Cost")


def status(
    base_dir: BaseDir = None,
    live: Live = False,
    as_json: Json = False,
    with_fold: Annotated[bool, typer.Option("--all", help="Print the lines in the fold too.")] = False,
) -> None:
    """Print the brief, without reading anything new."""
    environment = Environment(base_dir, live=live)
    with environment.state_for_reading() as store:
        brief = compose_brief(store, environment.settings, environment.present, just_read=False)
        has_run = store.exists(FINDINGS.name) or store.exists(HEALTH.name)
    if as_json:
        print_json(brief.as_data())
    elif has_run:
        print_text(brief_for_terminal(environment, brief, with_fold=with_fold))
    else:
        live_option = " --live" if live else ""
        command = f"{environment.program} run{live_option}{environment.base_dir_option}"
        print_text(f"Nothing has been read yet. Start with: {command}")


def log(
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many entries to show.")] = 30,
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Print the latest thoughts from the daily log."""
    with Environment(base_dir, live=live).state_for_reading() as store:
        print_text(recent(store, limit) or "The log is empty.")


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
        print_text(explain(store, environment.settings, record_id.strip("[] "), environment.present).as_text())


def recall(
    query: Annotated[list[str], typer.Argument(help="Words or a question. With -, one query per line of input.")],
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many results to show.")] = 10,
    base_dir: BaseDir = None,
    live: Live = False,
    as_json: Json = False,
) -> None:
    """Search facts, daily logs, the archive, decisions, seeds and signals."""
    environment = Environment(base_dir, live=live)
    queries = sys.stdin if query == ["-"] else [" ".join(query)]
    # The lock is held only to open the index, so that waiting for input keeps no run waiting.
    with environment.state_for_reading() as store:
        search_index = SearchIndex.open(store, environment.settings.zone, environment.now, environment.meaning)
    for notice in environment.meaning.notices:
        print_message(str(notice))
    with closing(search_index):
        for text in queries:
            passages = search_index.search(text, limit)
            if as_json:
                print_json([passage_data(passage) for passage in passages])
            else:
                print_text(render("recall", passages=passages, query=text))


def passage_data(passage: Passage) -> dict[str, str]:
    """Returns a search result as `--json` and the MCP tool give it."""
    return {"text": passage.text, "source": passage.source, "date": passage.date}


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
