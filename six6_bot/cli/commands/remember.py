"""`six6 remember` and its opposite, `six6 forget`."""

from collections.abc import Callable
from typing import Annotated

import typer

from six6_bot.cli.consent import confirm_publishing
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live, Yes
from six6_bot.cli.output import print_text
from six6_bot.cli.wiring import Wiring
from six6_bot.modules import Context
from six6_bot.modules.memory import notes
from six6_bot.protocol import jobs
from six6_bot.protocol.errors import Invalid, UsageError
from six6_bot.protocol.findings import Thought
from six6_bot.text.redact import has_secret
from six6_bot.text.templates import render


def remember(
    text: Annotated[list[str], typer.Argument(help='The fact. Add "replaces ID" to supersede another.')],
    base_dir: BaseDir = None,
    live: Live = False,
    yes: Yes = False,
) -> None:
    """Keep a fact in MEMORY.md, as your word."""
    fact = " ".join(text)
    if not fact.strip():
        raise UsageError("There is nothing to remember", 'Give the fact, as in: six6 remember "We release on Mondays"')
    environment = Environment(base_dir, live=live)
    wiring = Wiring(environment)
    confirm_publishing(wiring, "these words", yes=yes)
    _change_memory(wiring, lambda context: notes.remember(context, fact, environment.user_name))
    if has_secret(fact):
        print_text(render("replies/masked"))


def forget(
    fact_id: Annotated[
        str, typer.Argument(metavar="ID", help="The id that ends the fact's line, or that recall shows.")
    ],
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Drop a fact, and do not learn it again from the same evidence. Git history still holds it."""
    try:
        _change_memory(Wiring(Environment(base_dir, live=live)), lambda context: notes.forget(context, fact_id))
    except Invalid as error:
        if live:
            raise
        raise Invalid(error.message, f"{error.remedy} For the deployed mind, add --live.") from None


def _change_memory(wiring: Wiring, change: Callable[[Context], tuple[Thought, str]]) -> None:
    """Makes one change to the memory, and prints its reply without Markdown's backticks."""

    def step(context: Context) -> tuple[list[Thought], str]:
        thought, reply = change(context)
        return [thought], reply

    reply = wiring.run_step(jobs.MEMORY, step)
    print_text(reply.replace("`", ""))
