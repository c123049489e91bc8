"""`six6 mcp`: other agents read the mind, and add to its inbox."""

from typing import Annotated

import typer

from six6_bot.cli.consent import confirm_publishing
from six6_bot.cli.environment import Environment
from six6_bot.cli.mcp_service import CONTRIBUTIONS, McpService
from six6_bot.cli.options import BaseDir, Live, Yes
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol.errors import UsageError, how_to_install


def mcp(
    agent: Annotated[str, typer.Option(help="Who is credited. Default: the name that the client gives.")] = "",
    base_dir: BaseDir = None,
    live: Live = False,
    yes: Yes = False,
) -> None:
    """Serve the brief and the memory to other agents, over standard input and output."""
    wiring = Wiring(Environment(base_dir, live=live))  # Refuses bad settings now, and not at a client's first call.
    is_agreed = confirm_publishing(wiring, CONTRIBUTIONS, yes=yes)
    try:
        from six6_bot.cli.mcp_server import make_server
    except ImportError:
        raise UsageError("`six6 mcp` needs the extra `mcp`", how_to_install("mcp")) from None
    make_server(McpService(base_dir, live, agent, is_agreed)).run()
