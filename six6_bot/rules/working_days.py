"""Counts time in working days, Monday to Friday, so that a weekend makes nobody late."""

from datetime import UTC, datetime, timedelta, tzinfo

_WORKING_DAYS_A_WEEK = 5
_DAY = timedelta(days=1)
_A_MONDAY = datetime(2001, 1, 1, tzinfo=UTC)


def working_days_between(start: datetime, end: datetime, zone: tzinfo) -> int:
    """Returns how many whole working days lie between two moments."""
    return max(0, (_working_time(end, zone) - _working_time(start, zone)) // _DAY)


def in_working_days(length: timedelta) -> float:
    """Returns a length of time from the settings as working days. A whole week has five."""
    weeks, rest = divmod(length, timedelta(weeks=1))
    return weeks * _WORKING_DAYS_A_WEEK + min(rest / _DAY, _WORKING_DAYS_A_WEEK)


def after_working_days(start: datetime, days: float, zone: tzinfo) -> datetime:
    """Returns the first moment at which that many working days have passed since `start`."""
    if days == 0:
        return start
    weeks, rest = divmod(_working_time(start, zone) + days * _DAY, _WORKING_DAYS_A_WEEK * _DAY)
    if not rest:  # The last of the days was a Friday, so it ended before the weekend.
        weeks -= 1
        rest = _WORKING_DAYS_A_WEEK * _DAY
    return (_A_MONDAY + timedelta(weeks=weeks) + rest).replace(tzinfo=zone)


def _working_time(moment: datetime, zone: tzinfo) -> timedelta:
    """Returns the working time since a fixed Monday, by the local clock."""
    since_start = moment.astimezone(zone).replace(tzinfo=UTC) - _A_MONDAY
    weeks, in_this_week = divmod(since_start, timedelta(weeks=1))
    return weeks * _WORKING_DAYS_A_WEEK * _DAY + min(in_this_week, _WORKING_DAYS_A_WEEK * _DAY)
