"""The mind's modules. They never import each other: each gets a `Context`, and they speak through files."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from six6_bot.agent.loop import Agent
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.settings import Settings
from six6_bot.recall.world import World
from six6_bot.store.disk import Store


@dataclass(frozen=True)
class Reach:
    """Where the bot speaks, and what its token lets it do."""

    home: str
    project: str
    writable: str = ""
    """The repository in which it may act. It only reads the ones it watches."""
    deciders: tuple[str, ...] = ()
    can_rerun: bool = False


@dataclass
class Context:
    now: datetime
    settings: Settings
    store: Store
    world: World
    agent: Agent
    reach: Reach
    caught_up: set[str] = field(default_factory=set)
    """The repositories whose conversation has been read up to now."""
    notices: list[Notice] = field(default_factory=list)
    worked: set[str] = field(default_factory=set)
    """The jobs that have had a thought in this run."""
    forced: str = ""
    """The job that was asked for by name."""


class Module(Protocol):
    def __call__(self, context: Context, /) -> list[Thought]:
        """Does whatever is due. What it stages without a thought is saved only along with a real change."""
