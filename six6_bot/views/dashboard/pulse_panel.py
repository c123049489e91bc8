"""The dashboard's panel on the project itself: how many threads wait, and how long outsiders waited in each month."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import LOCAL
from six6_bot.store.files import CURSORS, FINDINGS
from six6_bot.threads.pulse import Pace, Wait, pace, waits_for_a_response, waits_for_a_review
from six6_bot.threads.thread import DORMANT_AFTER, Thread
from six6_bot.threads.turns import whose_turn
from six6_bot.threads.world import World
from six6_bot.views.week import can_be_measured

_MONTHS = 12
_LONGEST_MONTH = timedelta(days=31)


@dataclass(frozen=True)
class Month:
    """The waits that began in a month. `waiting_at_end` counts those from earlier months too."""

    start: datetime
    pace: Pace
    waiting_at_end: int


@dataclass(frozen=True)
class Measure:
    """One kind of wait, month by month from the first that has any."""

    name: str
    months: list[Month]

    def share_of_slowest(self, median: timedelta) -> float:
        """Returns the length of a median's bar, from 0 to 1."""
        slowest = max(month.pace.median or timedelta() for month in self.months)
        return median / slowest if slowest else 0


@dataclass(frozen=True)
class DormantThread:
    thread: Evidence
    touched_at: datetime
    is_owed: bool


@dataclass(frozen=True)
class PulsePanel:
    """`pulls` and `others` count the open threads by whose turn it is, or as "dormant"."""

    pulls: Counter[str]
    others: Counter[str]
    measures: list[Measure]
    since: datetime | None
    """When the first wait began."""
    dormant: list[DormantThread]
    """Those that wait for a maintainer first, and then the longest untouched."""


def pulse_panel(world: World, settings: Settings, now: datetime) -> PulsePanel | None:
    """Returns the pulse of the last twelve months, or None for a mind that knows of no thread on GitHub."""
    starts = _month_starts(now.astimezone(settings.zone))
    cursors = CURSORS.view(world.store)
    left_out = {LOCAL, *FINDINGS.view(world.store).unwatched}
    threads = [thread for thread in world.threads() if thread.repo not in left_out]
    if not threads:
        return None
    recent = [thread for thread in threads if thread.opened.at >= starts[0]]
    measured = [thread for thread in recent if can_be_measured(thread, cursors, settings)]
    waits_by_name = {
        "issues": waits_for_a_response(thread for thread in measured if thread.is_issue),
        "pulls": waits_for_a_response(thread for thread in measured if thread.is_pull),
        "reviews": waits_for_a_review(measured),
    }
    open_threads = [thread for thread in world.open_threads() if thread.repo not in left_out]
    dormant = [_dormant(thread, world) for thread in open_threads if thread.dormant_from <= now]
    turns = {
        thread: "dormant" if thread.dormant_from <= now else whose_turn(thread, world).whose for thread in open_threads
    }
    return PulsePanel(
        pulls=Counter(turn for thread, turn in turns.items() if thread.is_pull),
        others=Counter(turn for thread, turn in turns.items() if not thread.is_pull),
        dormant=sorted(dormant, key=lambda each: (not each.is_owed, each.touched_at)),
        measures=[Measure(name, _months(waits, starts)) for name, waits in waits_by_name.items() if waits],
        since=min((wait.began for waits in waits_by_name.values() for wait in waits), default=None),
    )


def _dormant(thread: Thread, world: World) -> DormantThread:
    is_owed = whose_turn(thread, world).whose == "maintainers"
    return DormantThread(world.cite_thread(thread), thread.dormant_from - DORMANT_AFTER, is_owed)


def _month_starts(local_now: datetime) -> list[datetime]:
    """Returns the start of each month that is shown, oldest first, and last the start of the next month."""
    this_month = local_now.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    starts = [this_month, (this_month + _LONGEST_MONTH).replace(day=1)]
    while len(starts) <= _MONTHS:
        starts.insert(0, (starts[0] - timedelta(days=1)).replace(day=1))
    return starts


def _months(waits: list[Wait], starts: list[datetime]) -> list[Month]:
    first = min(wait.began for wait in waits)
    return [
        Month(start, pace(waits, start, end), sum(wait.lasts_at(end) for wait in waits))
        for start, end in pairwise(starts)
        if end > first
    ]
