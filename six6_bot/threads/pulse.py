"""Measures how long outsiders wait for a first response and for a first review. It reads no file and no clock.

Times are by the clock, weekends included, since that is how the one who waits lives them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from six6_bot.threads.event import Event
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import Thread

FEWEST_FOR_A_MEDIAN = 5


@dataclass(frozen=True)
class Wait:
    """One thread's wait. It has no end while it lasts."""

    began: datetime
    ended: datetime | None


@dataclass(frozen=True)
class Pace:
    """How the waits that began in one period have gone."""

    times: list[timedelta]
    """The lengths of those that have ended, shortest first."""
    waiting: int
    """How many have not ended."""

    @property
    def threads(self) -> int:
        return len(self.times) + self.waiting

    @property
    def is_small(self) -> bool:
        """Whether there are so few threads that a median would mislead."""
        return self.threads < FEWEST_FOR_A_MEDIAN

    @property
    def median(self) -> timedelta | None:
        """The time within which half of all the threads were served, or None if there are few or most still wait.

        One that still waits counts as slower than any other, so ignoring a thread never improves the figure.
        """
        half = (self.threads + 1) // 2
        if self.is_small or len(self.times) < half:
            return None
        return self.times[half - 1]


def pace(waits: Iterable[Wait], start: datetime, end: datetime) -> Pace:
    """Sums up the waits that began from `start` until just before `end`."""
    of_period = [wait for wait in waits if start <= wait.began < end]
    times = sorted(wait.ended - wait.began for wait in of_period if wait.ended)
    return Pace(times, waiting=len(of_period) - len(times))


def waits_for_a_response(items: Iterable[Thread]) -> list[Wait]:
    """Returns how long each outsider's thread waited until a maintainer wrote there, closed it or triaged an issue."""
    waits = [_wait(exchange, _responses(exchange)) for exchange in _outsiders_threads(items)]
    return [wait for wait in waits if wait]


def waits_for_a_review(items: Iterable[Thread]) -> list[Wait]:
    """Returns how long each outsider's pull request waited until a maintainer reviewed, approved or merged it."""
    waits = [_wait(exchange, _reviews(exchange)) for exchange in _outsiders_threads(items) if exchange.item.is_pull]
    return [wait for wait in waits if wait]


def _outsiders_threads(items: Iterable[Thread]) -> list[Exchange]:
    exchanges = [Exchange(item) for item in items if not item.people.is_by_bot(item.opened)]
    return [exchange for exchange in exchanges if not exchange.is_a_maintainers_own]


def _responses(exchange: Exchange) -> list[Event]:
    """Returns the maintainers' reactions. As in the brief, a label is one on an issue, and none on a pull request."""
    item = exchange.item
    if item.is_pull:
        closes = [close for close in exchange.item.of_kind("closed") if exchange.is_by_maintainer(close)]
        return [*exchange.maintainers_posts, *closes, *_merges(exchange)]
    return [action for action in item.maintainer_actions if action.at > item.opened.at]


def _reviews(exchange: Exchange) -> list[Event]:
    reviews = [post for post in exchange.maintainers_posts if post.kind != "comment" or post.does(Act.APPROVES)]
    return reviews + _merges(exchange)


def _merges(exchange: Exchange) -> list[Event]:
    """Returns the merge, whoever made it. A merge queue does only what a maintainer has told it."""
    return [close for close in exchange.item.of_kind("closed") if close.state == "merged"]


def _wait(exchange: Exchange, endings: list[Event]) -> Wait | None:
    """Returns the wait until the first of these events, or None where nobody waits and no time is known.

    That is a draft, a thread that was closed without one of them, and an issue that was triaged at an unknown time.
    """
    item = exchange.item
    ended = min((event.at for event in endings), default=None)
    if ended is None and (item.closed or item.is_draft or (item.is_issue and item.is_handled)):
        return None
    made_ready = [change.at for change in item.of_kind("ready")]
    began = max([item.opened.at, *(moment for moment in made_ready if ended is None or moment <= ended)])
    return Wait(began, ended and max(began, ended))
