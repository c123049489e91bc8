"""Waits are counted from Monday to Friday, by the project's own clock."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from six6_bot.rules.working_days import after_working_days, working_days_between

FRIDAY_NOON = datetime(2026, 3, 6, 12, tzinfo=UTC)


@pytest.mark.parametrize(("days_later", "working_days"), [(-1, 0), (2, 0), (3, 1), (7, 5), (14, 10)])
def test_a_weekend_makes_nobody_late(days_later, working_days):
    assert working_days_between(FRIDAY_NOON, FRIDAY_NOON + timedelta(days=days_later), UTC) == working_days


@pytest.mark.parametrize("zone", [UTC, ZoneInfo("America/New_York"), ZoneInfo("Pacific/Auckland")])
def test_a_wait_is_over_at_the_first_moment_at_which_it_has_that_length(zone):
    for hours in range(0, 24 * 7, 6):
        start = FRIDAY_NOON + timedelta(hours=hours)
        end = after_working_days(start, 3, zone)
        assert working_days_between(start, end, zone) == 3
        assert working_days_between(start, end - timedelta(seconds=1), zone) == 2
