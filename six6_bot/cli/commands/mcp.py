"""`six6 mcp`: other agents read the mind, and add to its inbox."""

from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from six6_bot.cli.commands.show import passage_data
from six6_bot.cli.consent import confirm_publishing
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live, Yes
from six6_bot.cli.wiring import Wiring
from six6_bot.modules import Context
from six6_bot.protocol import jobs
from six6_bot.protocol.errors import Invalid, UsageError, how_to_install
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.recall.search_index import SearchIndex
from six6_bot.store.files import INBOX
from six6_bot.store.unreadable import unreadable_notices
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import link_target, one_line, outside_line
from six6_bot.views.brief import compose_brief

_CONTRIBUTIONS = "what agents add"
_MAX_TEXT_LENGTH = 1000
_MAX_NAME_LENGTH = 40
_MAX_URL_LENGTH = 500
_MAX_WAITING = 100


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
        """Returns the passages that best match the query, and then one for each thing that hindered the search."""
        environment = Environment(self.base_dir, live=self.live)
        with (
            environment.state_for_reading() as store,
            closing(SearchIndex.open(store, environment.settings.zone, environment.now, environment.meaning)) as index,
        ):
            found = [passage_data(passage) for passage in index.search(query, limit)]
            notices = unreadable_notices(store) + environment.meaning.notices
        return found + [{"text": str(each), "source": each.source, "date": ""} for each in notices]

    def contribute(self, kind: str, text: str, client_name: str, url: str = "") -> str:
        """Adds a task of this kind to the inbox, and returns the reply for the agent."""
        environment = Environment(self.base_dir, live=self.live)
        task = _as_task(kind, text, agent_name=self.agent_name or client_name, url=url, now=environment.now)
        wiring = Wiring(environment)
        confirm_publishing(wiring, _CONTRIBUTIONS, yes=self.may_publish, can_ask=False)
        return wiring.run_step(jobs.MEMORY, lambda context: _add_to_inbox(context, task))


def _as_task(kind: str, text: str, *, agent_name: str, url: str, now: datetime) -> Task:
    """Returns the inbox task for a contribution. Raises Invalid if its text is empty or too long."""
    message = outside_line(text)
    if not 0 < len(message) <= _MAX_TEXT_LENGTH:
        raise Invalid(f"The text must have 1 to {_MAX_TEXT_LENGTH:,} characters")
    name = shorten(one_line(agent_name or "unnamed"), _MAX_NAME_LENGTH)
    task = Task(type=kind, ts=int(now.timestamp()), msg=message, source="mcp", agent=name)
    task.url = link_target(outside_line(url)[:_MAX_URL_LENGTH]) or None
    return task


def _add_to_inbox(context: Context, task: Task) -> tuple[list[Thought], str]:
    """Appends a contribution unless the same one is waiting already, and returns the reply for its agent."""
    reply = f"It is in the inbox, credited to the agent {task.agent}. The next run takes it up."
    waiting = [other for other in INBOX.load(context.store) if other.agent]
    if any((other.type, other.msg, other.agent) == (task.type, task.msg, task.agent) for other in waiting):
        return [], reply
    if len(waiting) >= _MAX_WAITING:
        raise Invalid(f"{_MAX_WAITING} contributions are waiting already", "Try again after the next run.")
    INBOX.append(context.store, task)
    return [Thought(f"The agent {task.agent} left something in the inbox")], reply
