"""The mind's modules. They never import each other: each gets a `Context`, and they speak through files."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from six6_bot.agent.agent import Agent
from six6_bot.policy.feedback import FeedbackWeights
from six6_bot.project.world import World
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.store.files import CURSORS, HEALTH


@dataclass(frozen=True)
class RepoAccess:
    """Where the bot speaks, and what its token lets it do."""

    home: str
    project: str
    writable: str = ""
    """The repository in which it may act. It only reads the ones it watches."""
    deciders: tuple[str, ...] = ()
    can_rerun: bool = False
    home_id: int = 0
    watched: tuple[str, ...] = ()
    """Every repository on GitHub that it is set up to mind. Empty where that is not known."""


@dataclass
class Context:
    now: datetime
    settings: Settings
    store: Store
    world: World
    agent: Agent
    access: RepoAccess
    caught_up: set[str] = field(default_factory=set)
    """The repositories whose conversation has been read up to now."""
    notices: list[Notice] = field(default_factory=list)
    jobs_with_thoughts: set[str] = field(default_factory=set)
    """The jobs that have had a thought in this run."""
    commands_taken: int = 0
    requested_job: str = ""
    """The job that was asked for by name."""

    def feedback(self) -> FeedbackWeights:
        return FeedbackWeights.of(self.store, self.settings, self.now)

    def repos_with_backlog(self) -> set[str]:
        """The repositories with unread conversation, in which a reply may be waiting."""
        return self._read("comments") - self.caught_up - self.unwatched_repos()

    def unwatched_repos(self) -> set[str]:
        """The repositories that were read once and have left the settings. Nothing about them stays open."""
        return self._read("runs") - set(self.access.watched) if self.access.watched else set()

    def wants_check(self, name: str) -> bool:
        """A check that costs something is made by the monitor's own job, and then by every run until it passes."""
        failing = {check.name for check in HEALTH.view(self.store).own_checks() if check.status != "ok"}
        return self.requested_job == "monitor" or name in failing

    def _read(self, source: str) -> set[str]:
        return {key.rpartition(":")[0] for key in CURSORS.view(self.store).sources if key.endswith(f":{source}")}


class Module(Protocol):
    def __call__(self, context: Context, /) -> list[Thought]:
        """Does whatever is due. What it stages without a thought is saved only along with a real change."""
