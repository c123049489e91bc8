"""The tools. All of them only read, and none takes a repository, a host or a file that the owner has not allowed."""

import threading
from collections.abc import Iterable

from six6_bot.agent.tools import memory, project, web
from six6_bot.agent.tools.tool import Tool, ToolContext

DELEGATE = "delegate"


class Toolbox:
    """The tools that are set up here."""

    def __init__(self, tool_context: ToolContext) -> None:
        self._tools = memory.tools(tool_context) | project.tools(tool_context) | web.tools(tool_context)
        self.lock = threading.RLock()
        """The threads share the world, the index and GitHub's client."""

    def only(self, names: Iterable[str]) -> dict[str, Tool]:
        return {name: self._tools[name] for name in names if name in self._tools}
