"""Drives the real run over a history, on a simulated clock."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import ClassVar, Protocol

from six6_bot.agent.agent import Agent
from six6_bot.agent.tools.tool import ToolBackends
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.ports import Deadline, StateBackend, Tracker
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import LOCAL
from six6_bot.replay.history import History
from six6_bot.replay.observer import ReplayObserver
from six6_bot.replay.own_rules import OwnRulesBacktest
from six6_bot.replay.scripted_maintainer import ScriptedMaintainer
from six6_bot.runtime.run import Run
from six6_bot.sources.local_tracker import LocalTrackerSense
from six6_bot.sources.registry import label_of
from six6_bot.store.disk import Store
from six6_bot.store.files import DASHBOARD
from six6_bot.threads.world import World
from six6_bot.views.brief import compose_brief
from six6_bot.views.dashboard import dashboard
from six6_bot.views.dashboard.deployment import Deployment

_BRIEF_HOUR = 6
"""The first run from this local hour on writes the day's brief. On a day with none, its last run does."""


class SimulatedTracker(Tracker, Protocol):
    """A tracker whose clock can be set."""

    now: datetime


@dataclass
class Replay:
    """The runs of one replay. They share one world, which saves reading the signals anew for each."""

    store: Store
    backend: StateBackend
    tracker: SimulatedTracker
    make_agent: Callable[[datetime, Deadline, ToolBackends], Agent]
    settings: Settings
    setup_notices: Sequence[Notice]
    history: History
    maintainer: ScriptedMaintainer

    writes_pages_in_every_run: ClassVar[bool] = False

    def __post_init__(self) -> None:
        self._world = World(self.store, self.history.repo, self.settings, label_of)
        own_rules = OwnRulesBacktest(self.settings, self.history.news)
        self.observer = ReplayObserver(self.store, self._world, self.maintainer, own_rules)
        self._run_notices: dict[Notice, None] = {}
        # The project's real maintainers never saw these questions, so their silence teaches nothing.
        attention = self.settings.attention.model_copy(update={"learn": bool(self.maintainer.accepts_by_kind)})
        self._run_settings = self.settings.model_copy(update={"attention": attention})

    @property
    def notices(self) -> list[Notice]:
        """The warnings and errors so far, each once."""
        return [*self.history.notices, *self._run_notices]

    def play(self, run_times: list[datetime]) -> Iterator[datetime]:
        """Makes a run at each of these times, and yields the time after each. The caller holds the lock."""
        mornings = self._mornings(run_times)
        for now in run_times:
            run = self._make_run(now)
            faults = [notice for notice in run.execute() if notice.level in ("warn", "error")]
            self._run_notices |= dict.fromkeys(faults)
            self.observer.observe(run)
            if now in mornings:
                self._write_brief(now)
            yield now

    def write_pages(self, now: datetime, deployment: Deployment) -> None:
        """Writes the README, NOW.md and the dashboard into the replay's folder. The caller holds the lock."""
        self._make_run(now).write_pages()
        self.store.write(DASHBOARD, dashboard(self.store, self.settings, now, ".", deployment))
        self.store.commit()

    def _make_run(self, now: datetime) -> Run:
        self.tracker.now = now
        deadline = Deadline(self.settings.deadline.total_seconds())
        return Run(
            store=self.store,
            backend=self.backend,
            tracker=self.tracker,
            senses=(LocalTrackerSense(self.tracker), self.history, self.maintainer),
            agent=self.make_agent(now, deadline, ToolBackends(backed_up_posts=self.history.whole_posts)),
            settings=self._run_settings,
            access=RepoAccess(home=LOCAL, project=self.history.repo, writable=self.history.repo),
            now=now,
            deadline=deadline,
            setup_notices=self.setup_notices,
            world=self._world,
            writes_pages=self.writes_pages_in_every_run,
        )

    def _mornings(self, run_times: list[datetime]) -> set[datetime]:
        """Returns the time of the run that writes each day's brief."""
        by_day: dict[date, datetime] = {}
        for now in run_times:
            local_time = now.astimezone(self.settings.zone)
            chosen = by_day.get(local_time.date())
            if chosen is None or chosen.astimezone(self.settings.zone).hour < _BRIEF_HOUR:
                by_day[local_time.date()] = now
        return set(by_day.values())

    def _write_brief(self, now: datetime) -> None:
        day = now.astimezone(self.settings.zone).date()
        brief = compose_brief(self.store, self._run_settings, now)
        self.store.write(f"briefs/{day}.md", brief.as_markdown())
        self.store.commit()
