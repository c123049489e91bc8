"""Runs the subagent that a person asks for with `six6 delegate`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from six6_bot.agent.agent import Agent
from six6_bot.agent.personas import MAIN_PERSONAS, TOOLS
from six6_bot.agent.subagent import Delegation, SubagentAnswer
from six6_bot.agent.tools import DELEGATE
from six6_bot.modules import Context
from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.findings import Thought
from six6_bot.text.phrases import listing
from six6_bot.text.spelling import nearest


def check_persona(name: str, personas: Iterable[str]) -> None:
    """Raises UsageError unless a subagent can take this persona. The bot's own roles are not on offer."""
    offered = sorted(set(personas) - set(MAIN_PERSONAS))
    if name.lower() not in offered:
        raise UsageError(f"Did you mean `{nearest(name, offered)}`? The personas are {listing(offered)}")


@dataclass
class ManualDelegation:
    """A subagent's task, as a single step of a run."""

    delegation: Delegation
    user_name: str
    warn: Callable[[str], None]
    _answer: SubagentAnswer | None = field(default=None, init=False)

    def step(self, context: Context) -> tuple[list[Thought], SubagentAnswer]:
        """Runs the subagent once. When the step is repeated after a lost race, only the usage is written again."""
        if self._answer is None:
            for warning in self._tool_warnings(context.agent):
                self.warn(warning)
            self._answer = context.agent.delegate(self.delegation, by_hand=True)
        has_called_a_model = bool(context.agent.budget.usages)
        if not has_called_a_model:
            return [], self._answer
        return [Thought(f"{self.user_name} sent {self.delegation.persona} on an errand")], self._answer

    def _tool_warnings(self, agent: Agent) -> Iterator[str]:
        """Yields a warning for each tool that was asked for and that the subagent will not have."""
        granted = agent.tools_for(self.delegation)
        for name in self.delegation.tool_names:
            if name in granted:
                continue
            if name not in TOOLS:
                yield f"There is no tool `{name}`. Did you mean `{nearest(name, TOOLS)}`?"
            elif name == DELEGATE:
                yield f"`{name}` is left out: a subagent cannot delegate."
            else:
                yield f"`{name}` is left out: it is not set up, or the persona does not allow it."
