"""Tells whether an original is alive, so that a duplicate can be closed in its favour.

It is alive while it is open, and if it was fixed after the duplicate was reported. To close a report into any other
would lose it.
"""

from dataclasses import dataclass
from datetime import datetime

from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.signals import thread_subject
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

_AS_DONE = ("", "completed", "merged")


@dataclass(frozen=True)
class Closing:
    """How an original was closed."""

    at: datetime
    reason: str
    is_by_maintainer: bool
    """A stale bot, or a reporter who gives up, also closes issues as completed."""
    is_called_duplicate: bool
    """People who write "Duplicate of #1" often close with the usual button."""

    def why_no_fix(self, reported_at: datetime) -> str:
        """Says why this close did not fix a report of that time, or returns nothing if it may have."""
        if self.reason == "duplicate" or self.is_called_duplicate:
            return "the original was itself closed as a duplicate"
        if self.reason not in _AS_DONE or not self.is_by_maintainer:
            return "the original was closed, and nothing shows that it was fixed"
        if self.at < reported_at:
            return "the original was closed before this was reported"
        return ""


def living_original(world: World, report: Thread) -> Evidence | None:
    """Returns the earlier issue that a report surely resembles, if the report can be closed into it."""
    original = world.look_alike(report)
    if original is None or leads_to(world, original, report.number):
        return None
    if original.closed and (close := original.last_state):
        closing = Closing(close.at, close.state, world.people.is_by_maintainer(close), bool(original.original))
        if closing.why_no_fix(report.opened.at):
            return None
    return world.cite_thread(original)


def leads_to(world: World, start: Thread, number: int) -> bool:
    """Says whether following "duplicate of" from one issue reaches another."""
    passed = set()
    issue: Thread | None = start
    while issue and issue.original and issue.original not in passed:
        passed.add(issue.original)
        issue = world.thread(thread_subject(issue.repo, issue.original))
    return number in passed
