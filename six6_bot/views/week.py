"""The week's waits for a first response and a first review, beside those of the weeks before.

The waits are by the clock, weekends included. A thread that still waits counts as the slowest, so ignoring one never
improves the figure. With fewer than five threads, each wait is listed.
"""

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import Cursors
from six6_bot.text.templates import render
from six6_bot.threads.pulse import Pace, Wait, pace, waits_for_a_response, waits_for_a_review
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

_WEEK = timedelta(days=7)
_WEEKS_BEFORE = 4


class _Row(NamedTuple):
    this_week: Pace
    before: Pace


def response_times(world: World, cursors: Cursors, settings: Settings, now: datetime) -> str:
    """Returns a table in Markdown, or nothing if no outsider has opened a thread in all those weeks."""
    week_began = now - _WEEK

    def row(measure: Callable[[Iterable[Thread]], list[Wait]], threads: list[Thread]) -> _Row:
        waits = measure(thread for thread in threads if can_be_measured(thread, cursors, settings))
        return _Row(pace(waits, week_began, now), pace(waits, week_began - _WEEKS_BEFORE * _WEEK, week_began))

    pulls = [thread for thread in world.threads() if thread.is_pull]
    rows = {
        "issues": row(waits_for_a_response, world.issues()),
        "pulls": row(waits_for_a_response, pulls),
        "reviews": row(waits_for_a_review, pulls),
    }
    if not any(each.this_week.threads or each.before.threads for each in rows.values()):
        return ""
    return render("response_times", weeks_before=_WEEKS_BEFORE, **rows)


def can_be_measured(thread: Thread, cursors: Cursors, settings: Settings) -> bool:
    """Says whether a thread is from a time of which every thread was read.

    Of earlier times the bot reads the open threads first, and those alone would make any project look slow.
    """
    opening = thread.opened
    started = cursors.started.get(opening.repo)
    if started and opening.at < started - settings.senses.background:
        return False
    return thread.is_read and (
        thread.updated_at is not None or thread.is_issue
    )  # A pull request of 0.1 has no reviews.
