"""The commands that speak to the memory, and search it."""

import sys
from collections.abc import Callable
from contextlib import closing
from typing import Annotated

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Json, Live, say, say_json
from six6_bot.cli.wiring import Wiring
from six6_bot.modules import Context
from six6_bot.modules.memory import notes
from six6_bot.protocol.errors import Invalid, UsageError
from six6_bot.protocol.findings import Thought
from six6_bot.recall.search_index import SearchIndex
from six6_bot.text.templates import render


def remember(
    text: Annotated[list[str], typer.Argument(help='The fact. Add "replaces ID" to supersede another.')],
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Keep a fact in MEMORY.md, as your word."""
    if not " ".join(text).strip():
        raise UsageError("There is nothing to remember", 'Give the fact, as in: six6 remember "We release on Mondays"')
    environment = Environment(base_dir, live=live)
    _tell(environment, lambda context: notes.remember(context, " ".join(text), environment.person))


def forget(
    wanted: Annotated[
        str, typer.Argument(metavar="ID", help="The id that ends the fact's line, or that recall shows.")
    ],
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Drop a fact, and do not learn it again from the same evidence. Git history still holds it."""
    try:
        _tell(Environment(base_dir, live=live), lambda context: notes.forget(context, wanted))
    except Invalid as error:
        raise Invalid(error.message, error.remedy + ("" if live else " For the deployed mind, add --live.")) from None


def _tell(environment: Environment, work: Callable[[Context], tuple[Thought, str]]) -> None:
    replies = []

    def errand(context: Context) -> list[Thought]:
        thought, reply = work(context)
        replies.append(reply)
        return [thought]

    run = Wiring(environment).single_step_run()
    with environment.locked():
        run.only("memory", errand)
    say(replies[-1].replace("`", ""))


def recall(
    query: Annotated[list[str], typer.Argument(help="Words or a question. With -, one query per line of input.")],
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many results to show.")] = 10,
    base_dir: BaseDir = None,
    live: Live = False,
    as_json: Json = False,
) -> None:
    """Search facts, daily logs, the archive, decisions, seeds and signals."""
    environment = Environment(base_dir, live=live)
    with environment.looking() as store:
        search_index = SearchIndex.open(store, environment.settings.zone, environment.now)
    with closing(search_index):
        for line in sys.stdin if query == ["-"] else [" ".join(query)]:
            found = search_index.search(line, limit)
            if as_json:
                say_json([{"text": passage.text, "source": passage.source, "date": passage.date} for passage in found])
            else:
                say(render("recall", found=found, query=line))
