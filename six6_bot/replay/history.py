"""A project's past, played back as it happened."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from six6_bot.protocol.errors import Notice
from six6_bot.protocol.signals import Signal
from six6_bot.reading import Reading
from six6_bot.replay.period import ReplayPeriod
from six6_bot.threads.event import News
from six6_bot.threads.intake import Intake
from six6_bot.threads.thread import Thread


@dataclass
class History:
    """A sense that gives each thread as it stood at the simulated time, whenever that has changed."""

    repo: str
    period: ReplayPeriod
    threads: list[Thread]
    signals: list[Signal]
    """Releases and milestones."""
    notices: list[Notice] = field(default_factory=list)
    """A warning for each thing that had to be left out."""
    whole_posts: Callable[[Thread], dict[str, str]] | None = None
    """Gives the whole texts of a thread's posts by their anchors, if the source has them."""

    def __post_init__(self) -> None:
        for thread in self.threads:
            _drop_the_undated(thread)
        events = [event for thread in self.threads for event in thread.events if event.at >= thread.opened.at]
        everything: list[News] = [*events, *self.signals]
        self.news = sorted(everything, key=_time)
        """All that happened, oldest first."""
        self._played = 0

    def read(self, reading: Reading) -> None:
        """Gives what has happened since the last run."""
        is_first_run = self.repo not in reading.cursors.started
        reading.cursor(self.repo, "history").backfilling = False
        end = bisect_right(self.news, reading.now, key=_time)
        changed: dict[Thread, None] = {}
        for news in self.news[self._played : end]:
            if isinstance(news, Signal):
                reading.signals.append(news.model_copy(update={"background": news.at < self.period.start}))
            else:
                changed[news.thread] = None
        self._played = end
        news_from = self.period.start - reading.settings.senses.background
        intake = Intake(reading.world, self.repo, reading.now, self.period.start, news_from)
        reading.added += intake.take([thread.as_of(reading.now) for thread in changed])
        if is_first_run:
            reading.added += intake.note_whole_history()
        reading.caught_up.add(self.repo)


def _drop_the_undated(thread: Thread) -> None:
    """Drops what is so today and has no date, since it would show the future."""
    thread.checks = ""
    thread.has_conflicts = None
    if thread.opened.association == "CONTRIBUTOR":  # It may be this very pull request that has made them one.
        thread.opened.association = "NONE"


def _time(news: News) -> datetime:
    return news.at
