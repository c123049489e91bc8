"""The tools. All of them only read, and none takes a repository, a host or a file that the owner has not allowed."""

import threading
from collections.abc import Iterable

from six6_bot.agent.tools import files, memory, project, threads, web
from six6_bot.agent.tools.tool import Tool, ToolContext

DELEGATE = "delegate"


class Toolbox:
    """The tools that are set up for this run."""

    def __init__(self, context: ToolContext) -> None:
        self._tools: dict[str, Tool] = {}
        for family in (memory, files, project, threads, web):
            self._tools |= family.tools(context)
        self.lock = threading.RLock()
        """Held while a tool runs, since the threads share the world, the search index and GitHub's client."""

    def select(self, names: Iterable[str]) -> dict[str, Tool]:
        """Returns those of the named tools that are set up, in the order of the names."""
        return {name: self._tools[name] for name in names if name in self._tools}
