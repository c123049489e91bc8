"""A calendar's harmless slips are forgiven, and its faults get a plain cause."""

from datetime import UTC, datetime, timedelta

import pytest

from six6_bot.protocol.errors import Six6Error
from six6_bot.sources.ics import between

MONDAY = datetime(2026, 3, 2, tzinfo=UTC)
START = "DTSTART:20260302T100000Z"


def read(*lines):
    """Returns the first week's entries and the faults of a calendar that has these lines."""
    text = "\r\n".join(["BEGIN:VCALENDAR", *lines, "END:VCALENDAR", ""])
    return between(text.encode(), MONDAY, MONDAY + timedelta(days=7), UTC)


def event(*lines):
    return "\r\n".join(["BEGIN:VEVENT", "SUMMARY:Stand-up, daily", *lines, "END:VEVENT"])


@pytest.mark.parametrize(
    "repetition",
    [
        "RRULE:FREQ=WEEKLY;BYDAY=MO, TU",
        "RRULE: FREQ=WEEKLY; BYDAY = MO ,TU ;",
        "RRULE:FREQ=WEEKLY;BYDAY=MO,\r\n  TU",
        "rrule:freq=weekly;byday=mo,\ttu,",
        "RRULE:FREQ=WEEKLY;BYDAY=MO,TU;X-OWN=1",
        "RRULE:FREQ=DAILY;COUNT=4\r\nEXDATE:20260304T100000Z, 20260305T100000Z",
    ],
)
def test_spaces_and_stray_commas_are_forgiven(repetition):
    entries, faults = read(event(START, repetition))
    assert faults == []
    assert [(entry.title, entry.start.day) for entry in entries] == [("Stand-up, daily", 2), ("Stand-up, daily", 3)]


def test_the_spaces_in_a_zones_name_stay():
    [entry], _ = read(event('DTSTART;TZID="W. Europe Standard Time":20260302T100000'))
    assert entry.start.hour == 9


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([START, "RRULE:FREQ=WEEKLY;BYDAY=XX"], "BYDAY=XX in its repeat rule is not valid"),
        ([START, "RRULE:FREQ=SOMETIMES"], "FREQ=SOMETIMES in its repeat rule is not valid"),
        ([START, "RRULE:FREQ=DAILY;UNTIL=soon"], "UNTIL=SOON in its repeat rule is not valid"),
        ([START, "RRULE:FREQ=DAILY;INTERVAL=0"], "INTERVAL=0 in its repeat rule is not valid"),
        ([START, "RRULE:BYDAY=MO"], "its repeat rule has no FREQ"),
        ([START, "DTEND:later"], "its DTEND is not valid"),
        (["DTSTART:20261345T100000Z"], "its DTSTART is not valid"),
        ([START, START], "it has more than one DTSTART"),
        ([], "it has no DTSTART"),
    ],
)
def test_a_broken_entry_gets_its_cause_and_the_rest_are_read(lines, cause):
    entries, faults = read(event(*lines), event(START))
    assert faults == [f'"Stand-up, daily" was left out: {cause}']
    assert len(entries) == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("nonsense", "line 2 is not of the form NAME:value"),
        ("END:VEVENT", "line 2 ends VEVENT while VCALENDAR is still open"),
        ("BEGIN:VEVENT", "line 3 ends VCALENDAR while VEVENT is still open"),
    ],
)
def test_a_broken_file_gets_its_line(line, cause):
    with pytest.raises(Six6Error, match=cause):
        read(line)
