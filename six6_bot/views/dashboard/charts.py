"""The geometry of the dashboard's two kinds of chart. Both are drawn in a box of 100 by 100, with y = 0 at the top."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

_BOX_SIZE = 100.0


class ChartPoint(NamedTuple):
    """A value that holds from a time until the next point."""

    at: datetime
    value: float


@dataclass(frozen=True)
class BarSegment:
    """One named amount within a stacked bar."""

    name: str
    amount: int
    top: float
    height: float


@dataclass(frozen=True)
class Bar:
    """One day's stacked bar, with its segments from the bottom up."""

    day: date
    segments: list[BarSegment]


@dataclass(frozen=True)
class BarChart:
    """A bar for each day. `peak` is the total of the highest, which fills the box."""

    bars: list[Bar]
    peak: int


def bar_chart(amounts_by_day: Mapping[date, Mapping[str, int]]) -> BarChart:
    """Returns a chart that stacks each day's named amounts, oldest day first."""
    peak = max((sum(amounts.values()) for amounts in amounts_by_day.values()), default=0)
    bars = [Bar(day, _stack(amounts, peak)) for day, amounts in sorted(amounts_by_day.items())]
    return BarChart(bars, peak)


def _stack(amounts: Mapping[str, int], peak: int) -> list[BarSegment]:
    segments = []
    top = _BOX_SIZE
    for name, amount in amounts.items():
        if amount:
            height = _BOX_SIZE * amount / peak
            top -= height
            segments.append(BarSegment(name=name, amount=amount, top=round(top, 2), height=round(height, 2)))
    return segments


def step_path(points: Sequence[ChartPoint], *, start: datetime, end: datetime, highest: float) -> str:
    """Returns an SVG path around the area under a step line. A value of `highest` reaches the top of the box."""
    if not points:
        return ""
    total_seconds = max(1.0, (end - start).total_seconds())

    def x_of(point: ChartPoint) -> float:
        unclipped = _BOX_SIZE * (point.at - start).total_seconds() / total_seconds
        return min(_BOX_SIZE, max(0.0, unclipped))

    def y_of(point: ChartPoint) -> float:
        return _BOX_SIZE - _BOX_SIZE * min(1, point.value / highest)

    start_at_the_bottom = f"M{x_of(points[0]):.2f} 100"
    steps = "".join(f"H{x_of(point):.2f}V{y_of(point):.0f}" for point in points)
    close_along_the_edges = "H100V100Z"
    return start_at_the_bottom + steps + close_along_the_edges
