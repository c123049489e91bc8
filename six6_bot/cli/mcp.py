"""`six6 mcp`: other agents read the mind, and add to its inbox."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live
from six6_bot.cli.wiring import Wiring
from six6_bot.modules import Context
from six6_bot.protocol.errors import Invalid, UsageError
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.recall.search_index import SearchIndex
from six6_bot.store.files import INBOX
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import link_target, one_line
from six6_bot.views.brief import compose_brief

_LONGEST_TEXT = 1000
_MOST_WAITING = 100


def mcp(
    agent: Annotated[str, typer.Option(help="Who is credited. Default: the name that the client gives.")] = "",
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Serve the brief and the memory to other agents, over standard input and output."""
    Wiring(Environment(base_dir, live=live))
    try:
        from six6_bot.cli.mcp_server import server
    except ImportError:
        raise UsageError(
            "`six6 mcp` needs the extra `mcp`", "In a clone of six6-bot, run: pip install '.[mcp]'"
        ) from None
    server(Service(base_dir, live, agent)).run()


@dataclass(frozen=True)
class Service:
    """Each call finds its place anew: a server outlives the clock, the settings and a token."""

    base_dir: Path | None
    live: bool
    agent: str

    def brief(self) -> str:
        environment = Environment(self.base_dir, live=self.live)
        with environment.looking() as store:
            return compose_brief(store, environment.settings, environment.now, just_read=False).as_markdown()

    def recall(self, query: str, limit: int) -> list[dict[str, str]]:
        environment = Environment(self.base_dir, live=self.live)
        with (
            environment.looking() as store,
            closing(SearchIndex.open(store, environment.settings.zone, environment.now)) as search_index,
        ):
            return [
                {"text": hit.text, "source": hit.source, "date": hit.date} for hit in search_index.search(query, limit)
            ]

    def contribute(self, kind: str, text: str, client: str, url: str = "") -> str:
        environment, text = Environment(self.base_dir, live=self.live), one_line(text)
        if not 0 < len(text) <= _LONGEST_TEXT:
            raise Invalid(f"The text must have 1 to {_LONGEST_TEXT:,} characters")
        name = shorten(one_line(self.agent or client or "unnamed"), 40)
        task = Task(type=kind, ts=int(environment.now.timestamp()), msg=text, source="mcp", agent=name)
        task.url = link_target(one_line(url)[:500]) or None

        def append(context: Context) -> list[Thought]:
            waiting = [other for other in INBOX.load(context.store) if other.agent]
            if any((other.type, other.msg, other.agent) == (kind, text, name) for other in waiting):
                return []
            if len(waiting) >= _MOST_WAITING:
                raise Invalid(f"{_MOST_WAITING} contributions are waiting already", "Try again after the next run.")
            INBOX.append(context.store, task)
            return [Thought(f"The agent {name} left something in the inbox")]

        run = Wiring(environment).single_step_run()
        with environment.locked():
            run.only("memory", append)
        return f"It is in the inbox, credited to the agent {name}. The next run takes it up."
