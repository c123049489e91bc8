"""What the senses share while one run reads."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Level, Notice, RateLimited, Six6Error
from six6_bot.protocol.limits import SIGNALS_A_SOURCE
from six6_bot.protocol.outbox import Write
from six6_bot.protocol.ports import Deadline
from six6_bot.protocol.seeds import Planting
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import Cursor, Cursors, Signal
from six6_bot.store.signal_log import SignalLog


class OutOfRequests(Exception):
    """The source has had its share of this run. Its cursor stays where the reading stopped."""


@dataclass
class Reading:
    now: datetime
    settings: Settings
    deadline: Deadline
    cursors: Cursors
    log: SignalLog
    own_writes: list[Write]
    ideas: list[Planting]
    """The Issues that were opened for seeds."""
    questions: set[int] = field(default_factory=set)
    """The bot's open questions."""
    checks: set[str] = field(default_factory=set)
    """The health checks that are worth a request in this run."""
    spent: int = 0
    signals: list[Signal] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    started: list[str] = field(default_factory=list)
    caught_up: set[str] = field(default_factory=set)
    progressed: bool = False
    """A cursor moved far enough to be worth a commit even without a signal."""
    _requests: int = 0
    _signals_before: int = 0
    _rate_limited: bool = False

    def cursor(self, repo: str, source: str) -> Cursor:
        if repo not in self.cursors.started:
            self.cursors.started[repo] = self.now
            self.started.append(repo)
        return self.cursors.sources.setdefault(f"{repo}:{source}", Cursor())

    def horizon(self, repo: str) -> datetime:
        """Nothing before this was read, or what was is no longer in mind."""
        first = self.cursors.started[repo] - self.settings.senses.background
        return max(first, self.cursors.horizon or first)

    def is_background(self, repo: str, cursor: Cursor, at: datetime) -> bool:
        return cursor.backfilling and (repo in self.started or at < self.cursors.started[repo])

    def spend(self) -> None:
        """Call before each request."""
        self._requests, self.spent = self._requests + 1, self.spent + 1
        has_had_its_share = self._requests > self.settings.senses.requests_per_source
        if self._rate_limited or not self.deadline.left or has_had_its_share:
            raise OutOfRequests

    def spend_on_page(self) -> None:
        """A flood is taken a part at a time, so that a run has time left to act on what it read."""
        if len(self.signals) - self._signals_before >= SIGNALS_A_SOURCE:
            raise OutOfRequests
        self.spend()

    @contextmanager
    def source(self, repo: str, name: str, on_failure: Level = "warn") -> Iterator[None]:
        """Gives one source its share of requests. Whatever stops it stops no other."""
        self._requests, self._signals_before = 0, len(self.signals)
        try:
            yield
        except OutOfRequests:
            self.notices.append(Notice("backlog", "info", f"Part of {repo} is still unread", "The next run goes on."))
        except RateLimited as error:
            self._rate_limited = True
            self.notices.append(error.notice("rate limit", "warn"))
        except Six6Error as error:
            self.notices.append(Notice(f"{repo} {name}", on_failure, f"{repo}: {error.message}", error.remedy))

    def compare(self, cursor: Cursor, present: Mapping[str, Signal]) -> None:
        """For a source that lists what exists: only what appeared, changed or went is a signal."""
        stamps = {
            key: digest(item.title, item.state, item.due, item.excerpt, length=8) for key, item in present.items()
        }
        for key, signal in present.items():
            if cursor.seen.get(key, "").partition(" ")[0] == stamps[key]:
                continue
            signal.id = f"{signal.subject}:{stamps[key]}:{self.now:%Y%m%d%H%M%S}"
            signal.background = cursor.backfilling
            cursor.seen[key] = f"{stamps[key]} {signal.id}"
            self.signals.append(signal)
        for key in [key for key in cursor.seen if key not in present]:
            if last := self.log.get(cursor.seen.pop(key).partition(" ")[2]):
                ended = {"id": f"{last.id}:closed", "state": "closed", "at": self.now, "background": False}
                self.signals.append(last.model_copy(update=ended))
        cursor.backfilling = False


class Sense(Protocol):
    def read(self, reading: Reading) -> None: ...
