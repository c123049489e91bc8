"""Dates as people type them."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from six6_bot.text.dates import coming_date, moment, split_off_time

WEDNESDAY = datetime(2026, 3, 4, 10, tzinfo=ZoneInfo("Europe/Berlin"))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("tomorrow", "2026-03-05 00:00"),
        ("on Friday", "2026-03-06 00:00"),
        ("wednesday", "2026-03-11 00:00"),
        ("until monday", "2026-03-09 00:00"),
        ("friday at 3pm", "2026-03-06 15:00"),
        ("at 9:30", "2026-03-05 09:30"),
        ("the 12th, 3:30", "2026-03-12 15:30"),
        ("friday at 03:30", "2026-03-06 03:30"),
        ("in two weeks", "2026-03-18 10:00"),
        ("3d", "2026-03-07 10:00"),
        ("next week", "2026-03-09 00:00"),
        ("end of the month", "2026-03-31 00:00"),
        ("April 2nd", "2026-04-02 00:00"),
        ("1 February", "2027-02-01 00:00"),
        ("2026-12-24", "2026-12-24 00:00"),
    ],
)
def test_a_time_is_the_next_one_that_fits(words, expected):
    found = moment(words, WEDNESDAY)
    assert f"{found:%Y-%m-%d %H:%M}" == expected
    assert found.tzinfo == WEDNESDAY.tzinfo


@pytest.mark.parametrize(("words", "error"), [("2025-01-01", "in the past"), ("31 February", "no such time")])
def test_a_time_that_cannot_come_is_refused(words, error):
    with pytest.raises(ValueError, match=error):
        moment(words, WEDNESDAY)


@pytest.mark.parametrize("text", ["on Friday call the bank", "call the bank on Friday"])
def test_the_time_may_come_first_or_last(text):
    due, rest = split_off_time(text, WEDNESDAY)
    assert due.day == 6
    assert rest == "call the bank"


def test_a_note_gives_the_sentence_with_its_date():
    due, sentence = coming_date("Lunch was good. Told Jo I'd send the photos by Friday.", WEDNESDAY)
    assert due.day == 6
    assert sentence == "Told Jo I'd send the photos by Friday."


@pytest.mark.parametrize(
    "note",
    ["It broke on Monday", "We release every Friday", "Paid on 2 March", "Ran for 2 hours", "Bumped it to 3.12"],
)
def test_a_note_about_the_past_or_a_habit_has_no_date_to_come(note):
    assert coming_date(note, WEDNESDAY) is None


def test_what_was_moved_to_a_day_is_still_to_come():
    due, _ = coming_date("Dentist moved to the 12th, 3:30.", WEDNESDAY)
    assert due.day == 12
