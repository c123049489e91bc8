"""The tools. All of them only read, and none takes a repository, a host or a file that the owner has not allowed."""

import threading
from collections.abc import Iterable

from six6_bot.agent.tools.tool import Tool, ToolContext

DELEGATE = "delegate"


class Toolbox:
    """The tools that are set up for this run."""

    def __init__(self, context: ToolContext) -> None:
        self._context = context
        self._tools: dict[str, Tool] = {}
        self.lock = threading.RLock()
        """Held while a tool runs, since the threads share the world, the search index and GitHub's client."""

    def select(self, names: Iterable[str]) -> dict[str, Tool]:
        """Returns those of the named tools that are set up, in the order of the names."""
        with self.lock:
            if not self._tools:  # Finding out what can be read may take a request, which an idle run must not make.
                # Nor does it need the tools' code.
                from six6_bot.agent.tools import changes, files, job_log, memory, threads, web

                for family in (memory, files, threads, changes, job_log, web):
                    self._tools |= family.tools(self._context)
        return {name: self._tools[name] for name in names if name in self._tools}
