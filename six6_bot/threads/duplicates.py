"""Tells whether an original is alive, so that a duplicate can be closed in its favour.

It is alive while it is open, and if it was fixed after the duplicate was reported. To close a report into any other
would lose it.
"""

from six6_bot.protocol.findings import Evidence
from six6_bot.threads.chains import chain_from
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

_CLOSED_AS_DONE = ("", "completed", "merged")
"""The states of a close that may mean a fix. It is empty where GitHub recorded no reason."""


def living_original(world: World, report: Thread) -> Evidence | None:
    """Returns the earlier issue that a report surely resembles, if the report can be closed into it."""
    original = world.look_alike(report)
    if original is None or why_dead(world, original, report):
        return None
    return world.cite_thread(original)


def why_dead(world: World, original: Thread, report: Thread) -> str:
    """Says why a report cannot be closed as a duplicate of this issue, or returns nothing if it can."""
    if report.number in chain_from(original):
        return "the original was itself called a duplicate of this one"
    close = original.last_state
    if close is None or original.is_open:
        return ""
    # People who write "Duplicate of #1" often close with the usual button.
    if close.state == "duplicate" or original.original:
        return "the original was itself closed as a duplicate"
    # A stale bot, or a reporter who gives up, also closes issues as completed, so a maintainer must have closed it.
    # Closing one's own issue needs no rights, so then only the opening post shows who that person is.
    closer = original.opened if close.actor == original.opened.actor else close
    if close.state not in _CLOSED_AS_DONE or not world.people.is_by_maintainer(closer):
        return "the original was closed, and nothing shows that it was fixed"
    if close.at < report.opened.at:
        return "the original was closed before this was reported"
    return ""
