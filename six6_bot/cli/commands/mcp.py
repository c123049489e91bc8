"""`six6 mcp`: other agents read the mind, and add to its inbox."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from six6_bot.cli.commands.show import passage_data
from six6_bot.cli.consent import confirm_publishing
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live, Yes
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol import jobs
from six6_bot.protocol.errors import UsageError, how_to_install
from six6_bot.recall.search_index import SearchIndex
from six6_bot.runtime.contributions import add_to_inbox, contribution_task
from six6_bot.store.unreadable import unreadable_notices
from six6_bot.views.brief import compose_brief

_CONTRIBUTIONS = "what agents add"


def mcp(
    agent: Annotated[str, typer.Option(help="Who is credited. Default: the name that the client gives.")] = "",
    base_dir: BaseDir = None,
    live: Live = False,
    yes: Yes = False,
) -> None:
    """Serve the brief and the memory to other agents, over standard input and output."""
    wiring = Wiring(Environment(base_dir, live=live))  # Refuses bad settings now, and not at a client's first call.
    is_agreed = confirm_publishing(wiring, _CONTRIBUTIONS, yes=yes)
    try:
        from six6_bot.cli.mcp_server import make_server
    except ImportError:
        raise UsageError("`six6 mcp` needs the extra `mcp`", how_to_install("mcp")) from None
    make_server(McpService(base_dir, live, agent, is_agreed)).run()


@dataclass(frozen=True)
class McpService:
    """Answers the tools' calls. Each reads the environment anew: a server outlives a time, its settings and a token."""

    base_dir: Path | None
    live: bool
    agent_name: str
    """Who is credited, in place of the name that the client gives."""
    may_publish: bool = False
    """Whether the user said yes to a public state. A private one may turn public while the server runs."""

    def brief(self) -> str:
        """Returns the brief as Markdown."""
        environment = Environment(self.base_dir, live=self.live)
        with environment.state_for_reading() as store:
            return compose_brief(store, environment.settings, environment.now, just_read=False).as_markdown()

    def recall(self, query: str, limit: int) -> list[dict[str, str]]:
        """Returns the passages that best match the query, and then one for each file that could not be searched."""
        environment = Environment(self.base_dir, live=self.live)
        with (
            environment.state_for_reading() as store,
            closing(SearchIndex.open(store, environment.settings.zone, environment.now)) as search_index,
        ):
            found = [passage_data(passage) for passage in search_index.search(query, limit)]
            unread = [{"text": str(each), "source": each.source, "date": ""} for each in unreadable_notices(store)]
        return found + unread

    def contribute(self, kind: str, text: str, client_name: str, url: str = "") -> str:
        """Adds a task of this kind to the inbox, and returns the reply for the agent."""
        environment = Environment(self.base_dir, live=self.live)
        task = contribution_task(kind, text, agent_name=self.agent_name or client_name, url=url, now=environment.now)
        wiring = Wiring(environment)
        confirm_publishing(wiring, _CONTRIBUTIONS, yes=self.may_publish, can_ask=False)
        return wiring.run_step(jobs.MEMORY, lambda context: add_to_inbox(context, task))
