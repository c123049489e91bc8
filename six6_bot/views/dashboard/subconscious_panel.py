"""The dashboard's panel on the subconscious: its strength day by day, and the history of its strongest matters."""

from bisect import bisect_left
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, tzinfo
from pathlib import PurePosixPath

from six6_bot.protocol.settings import Settings
from six6_bot.protocol.subconscious import SHELVES, Change
from six6_bot.rules.due_reminder import DueReminder
from six6_bot.store.disk import Store
from six6_bot.store.files import SUBCONSCIOUS, course_of
from six6_bot.views.dashboard.charts import BarChart, ChartPoint, bar_chart, step_path

_PERIOD_SHOWN = timedelta(days=183)
_SHORTEST_PERIOD = timedelta(days=13)
"""Keeps a new mind's one bar from filling the chart."""
_MOST_MATTERS = 60


@dataclass
class MatterHistory:
    """One matter's strength over time. `latest` is its last full record, and `path` draws its `points`."""

    latest: Change
    points: list[ChartPoint] = field(default_factory=list)
    path: str = ""

    @property
    def peak(self) -> float:
        """Returns the highest strength that it reached."""
        return max(point.value for point in self.points)

    @property
    def left_at(self) -> datetime | None:
        """When it left the subconscious, if it has. Its words may have stopped being true since."""
        last = self.points[-1]
        return None if last.value else last.at

    def strength_before(self, moment: datetime) -> float:
        """Returns its strength just before a moment, which is 0 if it did not exist yet."""
        points_before = bisect_left(self.points, moment, key=lambda point: point.at)
        if points_before == 0:
            return 0
        return self.points[points_before - 1].value

    def area(self, now: datetime) -> float:
        """Returns its strength multiplied by the seconds for which it held, up to now."""
        ends = [point.at for point in self.points[1:]] + [now]
        return sum(point.value * (end - point.at).total_seconds() for point, end in zip(self.points, ends, strict=True))


@dataclass(frozen=True)
class SubconsciousPanel:
    """What the panel shows. `total` counts all matters of the period, and not only the strongest."""

    daily: BarChart
    strongest: list[MatterHistory]
    total: int


def subconscious_panel(store: Store, settings: Settings, now: datetime) -> SubconsciousPanel:
    """Returns each day's strength by shelf, and the matters that got strongest and lasted longest."""
    zone = settings.zone
    histories = _histories(store, now)
    first_change_at = min((history.points[0].at for history in histories), default=now)
    first_shown_at = min(first_change_at, now - _SHORTEST_PERIOD)
    first_day = max(now - _PERIOD_SHOWN, first_shown_at).astimezone(zone).date()
    day_count = (now.astimezone(zone).date() - first_day).days + 1
    days = [first_day + timedelta(days=offset) for offset in range(day_count)]
    daily = {day: _strength_by_shelf(histories, day, zone) for day in days}

    ranked = sorted(histories, key=lambda history: (history.peak, history.area(now)), reverse=True)
    strongest = ranked[:_MOST_MATTERS]
    start = datetime.combine(first_day, time(), zone)
    end = start + timedelta(days=len(days))
    for history in strongest:
        history.path = step_path(history.points, start=start, end=end, highest=settings.tick.max_strength)
    return SubconsciousPanel(daily=bar_chart(daily), strongest=strongest, total=len(histories))


def _strength_by_shelf(histories: list[MatterHistory], day: date, zone: tzinfo) -> dict[str, int]:
    """Returns the total strength on each shelf at the end of a day."""
    end_of_day = datetime.combine(day + timedelta(days=1), time(), zone)
    totals: dict[str, int] = dict.fromkeys(SHELVES, 0)
    for history in histories:
        shelf = history.latest.shelf
        if shelf is not None:
            totals[shelf] += round(history.strength_before(end_of_day))
    return totals


def _histories(store: Store, now: datetime) -> list[MatterHistory]:
    """Returns the history of each matter that has a full record in the period shown.

    Reminders are left out, since the record keeps the words of one whose fact was deleted by hand.
    """
    histories: dict[str, MatterHistory] = {}
    for change in _changes(store, now):
        if change.id.startswith(DueReminder.name):
            continue
        is_full_record = bool(change.summary)
        if is_full_record:
            history = histories.setdefault(change.id, MatterHistory(latest=change))
            history.latest = change
        if change.id in histories:
            histories[change.id].points.append(ChartPoint(change.at, max(0, change.strength)))
    return list(histories.values())


def _changes(store: Store, now: datetime) -> list[Change]:
    """Returns the recorded changes of the months shown, and then a full record of each present matter."""
    first_month = f"{now - _PERIOD_SHOWN:%Y-%m}"
    changes = []
    for file_name in store.names(course_of("*").name):
        month = PurePosixPath(file_name).stem[-len("YYYY-MM") :]
        if month >= first_month:
            changes += course_of(month).load(store)
    mind = SUBCONSCIOUS.load(store)
    for shelf in SHELVES:
        changes += [Change.of(entry, shelf, now, entry.summary) for entry in mind.shelf(shelf)]
    return changes
