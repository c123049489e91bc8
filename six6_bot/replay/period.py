"""The time that a replay covers, and the times of its simulated runs."""

import math
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta, tzinfo

from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.setting_values import short_duration

_DAY = timedelta(days=1)
_DEFAULT_DOWNLOAD = timedelta(days=182)


def parse_step(text: str) -> timedelta:
    """Returns the time between simulated runs, as `--step` gives it."""
    try:
        step = short_duration(text)
    except ValueError as error:
        raise UsageError(f"--step: {error}") from None
    if step < timedelta(minutes=1):
        raise UsageError("--step is under a minute", "GitHub's schedules run every 5 minutes at most.")
    return step


@dataclass(frozen=True)
class ReplayPeriod:
    """From `start` up to, but not including, `end`. Both are in UTC."""

    start: datetime
    end: datetime

    @property
    def days(self) -> int:
        """Its length, counting a part of a day as a day."""
        return math.ceil((self.end - self.start) / _DAY)

    def run_times(self, step: timedelta) -> list[datetime]:
        """Returns the time of each run. The last is just before the end, so it reads all of its day and no more."""
        last = self.end - timedelta(seconds=1)
        times = []
        moment = self.start
        while moment < last:
            times.append(moment)
            moment += step
        return [*times, last]


@dataclass(frozen=True)
class RequestedDays:
    """`--from` and `--to` as they were typed, or "" for one that was not given. They are days in `zone`."""

    first: str
    last: str
    zone: tzinfo
    now: datetime

    def with_download_defaults(self) -> "RequestedDays":
        """Fills in the days that were not given: a download covers half a year, and ends today."""
        first = self.first
        if not first:
            last_day = self._midnight("--to", self.last, default=self.now)
            first = f"{last_day - _DEFAULT_DOWNLOAD:%Y-%m-%d}"
        last = self.last or f"{self.now.astimezone(self.zone):%Y-%m-%d}"
        return replace(self, first=first, last=last)

    def period(self, earliest: datetime, latest: datetime) -> ReplayPeriod:
        """Returns the period to replay. A day that was not given is that on which the history begins or ends."""
        start = self._midnight("--from", self.first, default=earliest)
        end = self._midnight("--to", self.last, default=latest) + _DAY
        if start < self.now < end:
            end = self.now
        if end <= start:
            raise UsageError(
                "--from is after --to", f"This history runs from {earliest:%Y-%m-%d} to {latest:%Y-%m-%d}."
            )
        return ReplayPeriod(start.astimezone(UTC), end.astimezone(UTC))

    def _midnight(self, option: str, text: str, *, default: datetime) -> datetime:
        """Returns the start of the day that an option names, or else of the day on which `default` falls."""
        try:
            moment = datetime.fromisoformat(text) if text else default.astimezone(self.zone)
        except ValueError:
            raise UsageError(f"{option}: {text!r} is not a date", "Write it like 2025-01-31.") from None
        return datetime.combine(moment.date(), time(), self.zone)
