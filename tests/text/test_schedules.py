"""Times that repeat."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from six6_bot.text.times import UnclearTime
from six6_bot.text.times.schedules import split_schedule

BERLIN = ZoneInfo("Europe/Berlin")
MONDAY = datetime(2026, 3, 2, 10, tzinfo=BERLIN)


@pytest.mark.parametrize(
    ("words", "read_as", "first", "second"),
    [
        ("every monday to pay", "every Monday at 09:00", "03-09 09:00", "03-16 09:00"),
        ("on mondays to pay", "every Monday at 09:00", "03-09 09:00", "03-16 09:00"),
        ("every friday evening to pay", "every Friday at 18:00", "03-06 18:00", "03-13 18:00"),
        ("every morning to pay", "every day at 09:00", "03-03 09:00", "03-04 09:00"),
        ("to pay every day at 11", "every day at 11:00", "03-02 11:00", "03-03 11:00"),
        ("daily at 00:00 to pay", "every day at 00:00", "03-03 00:00", "03-04 00:00"),
        ("every weekday at 17:00 UTC to pay", "every Monday to Friday at 17:00 UTC", "03-02 18:00", "03-03 18:00"),
        ("every fri and wed at 7am to pay", "every Wednesday and Friday at 07:00", "03-04 07:00", "03-06 07:00"),
        ("every weekend to pay", "every Saturday and Sunday at 09:00", "03-07 09:00", "03-08 09:00"),
        ("to pay on weekends at 10", "every Saturday and Sunday at 10:00", "03-07 10:00", "03-08 10:00"),
        ("every monday to friday to pay", "every Monday to Friday at 09:00", "03-03 09:00", "03-04 09:00"),
        ("to pay every Mon-Fri at 11", "every Monday to Friday at 11:00", "03-02 11:00", "03-03 11:00"),
        ("every sat through mon to pay", "every Monday, Saturday and Sunday at 09:00", "03-07 09:00", "03-08 09:00"),
        ("every tue-wed,fri to pay", "every Tuesday, Wednesday and Friday at 09:00", "03-03 09:00", "03-04 09:00"),
        ("every other friday to pay", "every 2 weeks on Friday at 09:00", "03-06 09:00", "03-20 09:00"),
        ("every 3 days to pay", "every 3 days at 09:00", "03-05 09:00", "03-08 09:00"),
        ("every 2 hours to pay", "every 2 hours", "03-02 12:00", "03-02 14:00"),
        ("every month to pay", "every month at 09:00", "04-02 09:00", "05-02 09:00"),
        ("every month on the 31st to pay", "every month on day 31 at 09:00", "03-31 09:00", "04-30 09:00"),
        (
            "monthly on the last friday to pay",
            "every month on the last Friday at 09:00",
            "03-27 09:00",
            "04-24 09:00",
        ),
        ("on the 31st of each month at 10 to pay", "every month on day 31 at 10:00", "03-31 10:00", "04-30 10:00"),
        ("to pay on the 1st of every month", "every month on day 1 at 09:00", "04-01 09:00", "05-01 09:00"),
        ("every first of the month to pay", "every month on its first day at 09:00", "04-01 09:00", "05-01 09:00"),
        (
            "every 2nd tuesday of the month to pay",
            "every month on the second Tuesday at 09:00",
            "03-10 09:00",
            "04-14 09:00",
        ),
        ("every day at midnight to pay", "every day at 00:00", "03-03 00:00", "03-04 00:00"),
        ("every night at 2am to pay", "every day at 02:00", "03-03 02:00", "03-04 02:00"),
        ("every 29 February to pay", "every year on 29 February at 09:00", "02-28 09:00", "02-29 09:00"),
    ],
)
def test_a_schedule_is_read_whole(words, read_as, first, second):
    schedule, text = split_schedule(words, MONDAY)
    first_time = schedule.next_after(MONDAY, BERLIN)
    times = [f"{each.astimezone(BERLIN):%m-%d %H:%M}" for each in (first_time, schedule.next_after(first_time, BERLIN))]
    assert (schedule.words, text, times) == (read_as, "pay", [first, second])


@pytest.mark.parametrize(
    "words",
    [
        "every day at 6:30 to pay",
        "every second monday to pay",
        "every 2 mondays to pay",
        "every 2nd monday to pay",
        "every friday at midnight to pay",
        "every friday night at 2am to pay",
        "every month on friday to pay",
        "every 31 April to pay",
        "every 0 days to pay",
        "every monday or tuesday to pay",
        "every monday at 9 and 17 to pay",
        "every monday next week to pay",
        "every monday until june to pay",
        "every monday to pay until june",
        "every monday to pay for 3 weeks",
        "every day except sunday to pay",
        "tomorrow and every day after to pay",
        "twice a week to pay",
        "weekly report on friday",
    ],
)
def test_what_is_not_read_whole_is_refused(words):
    with pytest.raises(UnclearTime):
        split_schedule(words, MONDAY)


@pytest.mark.parametrize(
    "task", ["reply to stale issues", "list issues with no reply for 3 days", "list open pull requests except drafts"]
)
def test_a_task_is_kept_whole(task):
    assert split_schedule(f"every friday {task}", MONDAY, is_task=True)[1] == task


@pytest.mark.parametrize("start", ["2026-03-28T12:00", "2026-10-24T12:00"])
def test_an_hour_that_the_clocks_skip_or_repeat_comes_once(start):
    schedule, _ = split_schedule("every day at 02:30 to pay", MONDAY)
    since = now = datetime.fromisoformat(start).replace(tzinfo=UTC)
    times_due = 0
    for _ in range(24 * 3):
        now += timedelta(minutes=20)
        if schedule.next_after(since, BERLIN) <= now:
            times_due += 1
            since = now
    assert times_due == 1


@pytest.mark.parametrize("task", ["list issues opened after 5pm", "sum up what came since 18:00"])
def test_a_time_that_a_task_looks_for_is_not_its_schedule(task):
    schedule, text = split_schedule(f"every day {task}", MONDAY, is_task=True)
    assert (schedule.words, text) == ("every day at 09:00", task)
