"""Measures how long outsiders wait for a first response and for a first review. It reads no file and no clock.

Times are by the clock, weekends included, since that is how the one who waits lives them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from six6_bot.threads.event import Event
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import Thread

FEWEST_FOR_A_MEDIAN = 5
_SHORTEST_VAIN_WAIT = timedelta(days=1)
"""What is closed or made a draft sooner than this, with no response, was a mistake or spam and kept nobody waiting."""


@dataclass(frozen=True)
class Wait:
    """One thread's wait. It has `ended` only once it got what it waited for."""

    began: datetime
    ended: datetime | None
    given_up: datetime | None = None
    """When it was closed or made a draft, without that."""

    def lasts_at(self, moment: datetime) -> bool:
        return self.began < moment <= (self.ended or self.given_up or moment)


class Pace(NamedTuple):
    """How the waits that began in one period have gone."""

    times: list[timedelta]
    """The lengths of those that have ended, shortest first."""
    waiting: int
    """How many still wait, or were given up."""

    @property
    def threads(self) -> int:
        return len(self.times) + self.waiting

    @property
    def is_small(self) -> bool:
        """Whether there are so few threads that a median would mislead."""
        return self.threads < FEWEST_FOR_A_MEDIAN

    @property
    def median(self) -> timedelta | None:
        """The time within which half of all the threads were served, or None if there are few or most were not.

        One that never was counts as slower than any other, so neither ignoring nor closing it improves the figure.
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
    """Returns how long each outsider's pull request waited until a maintainer reviewed or approved it.

    A merge is no review, so it ends the wait as any other close does.
    """
    waits = [_wait(exchange, _reviews(exchange)) for exchange in _outsiders_threads(items) if exchange.thread.is_pull]
    return [wait for wait in waits if wait]


def _outsiders_threads(items: Iterable[Thread]) -> list[Exchange]:
    exchanges = [Exchange(item) for item in items if not item.people.is_by_bot(item.opened)]
    return [exchange for exchange in exchanges if not exchange.is_a_maintainers_own]


def _responses(exchange: Exchange) -> list[Event]:
    """Returns the maintainers' reactions. As in the brief, a label is one on an issue, and none on a pull request."""
    item = exchange.thread
    if item.is_pull:
        closes = [close for close in exchange.thread.of_kind("closed") if exchange.is_by_maintainer(close)]
        return [*exchange.maintainers_posts, *closes, *_merges(exchange)]
    return [action for action in item.maintainer_actions if action.at > item.opened.at]


def _reviews(exchange: Exchange) -> list[Event]:
    return [post for post in exchange.maintainers_posts if post.kind != "comment" or post.does(Act.APPROVES)]


def _merges(exchange: Exchange) -> list[Event]:
    """Returns the merge, whoever made it. A merge queue does only what a maintainer has told it."""
    return [close for close in exchange.thread.of_kind("closed") if close.state == "merged"]


def _wait(exchange: Exchange, endings: list[Event]) -> Wait | None:
    """Returns the wait until the first of these events, or None where nobody has waited or no time is known."""
    item = exchange.thread
    ended = min((event.at for event in endings), default=None)
    began, given_up = _start_and_break(item, before=ended)
    if ended:
        return Wait(began, max(began, ended))
    if item.is_issue and item.maintainer_actions:
        return None  # It was triaged at an unknown time.
    if item.is_open and not item.is_draft:
        return Wait(began, None)
    return Wait(began, None, given_up) if given_up and given_up - began >= _SHORTEST_VAIN_WAIT else None


def _start_and_break(item: Thread, before: datetime | None) -> tuple[datetime, datetime | None]:
    """Returns when a thread began to wait, and since when it has been closed or a draft, if it is.

    It begins anew when it is made ready or reopened, unless it had waited in vain before.
    """
    changes = item.of_kind("draft", "ready")
    was_opened_as_draft = changes[0].kind == "ready" if changes else item.is_draft
    began = item.opened.at
    broken_off = began if was_opened_as_draft else None
    for step in item.of_kind("draft", "ready", "closed", "reopened"):
        if before and step.at > before:
            break
        if step.kind in ("draft", "closed"):
            broken_off = broken_off or step.at
            continue
        if broken_off and broken_off - began < _SHORTEST_VAIN_WAIT:
            began = step.at
        broken_off = None
    return began, broken_off
