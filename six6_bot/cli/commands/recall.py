"""`six6 recall`."""

import sys
from contextlib import closing
from typing import Annotated

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Json, Live
from six6_bot.cli.output import print_json, print_text
from six6_bot.recall.passages import Passage
from six6_bot.recall.search_index import SearchIndex
from six6_bot.text.templates import render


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
        search_index = SearchIndex.open(store, environment.settings.zone, environment.now)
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
