"""The geometry of the dashboard's two kinds of chart. Both are drawn in a box of 100 by 100."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime


@dataclass(frozen=True)
class Bar:
    day: date
    parts: list[tuple[str, int, float, float]]
    """Bottom up: the name, the amount, the top and the height."""


@dataclass(frozen=True)
class Bars:
    bars: list[Bar]
    peak: int


def bars(days: Mapping[date, Mapping[str, int]]) -> Bars:
    peak = max((sum(amounts.values()) for amounts in days.values()), default=0)
    found = []
    for day, amounts in sorted(days.items()):
        parts, top = [], 100.0
        for name, amount in amounts.items():
            if amount:
                top -= (height := 100 * amount / peak)
                parts.append((name, amount, round(top, 2), round(height, 2)))
        found.append(Bar(day, parts))
    return Bars(found, peak)


def steps(points: Sequence[tuple[datetime, float]], start: datetime, end: datetime, top: float) -> str:
    """An SVG path around a value that holds from each point until the next."""
    seconds = max(1.0, (end - start).total_seconds())
    places = [(min(100.0, max(0.0, 100 * (at - start).total_seconds() / seconds)), value) for at, value in points]
    turns = "".join(f"H{x:.2f}V{100 - 100 * min(1, value / top):.0f}" for x, value in places)
    return f"M{places[0][0]:.2f} 100{turns}H100V100Z" if places else ""
