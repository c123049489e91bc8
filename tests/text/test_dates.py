"""Times as people type them. Each is read whole or refused. The phrasings and their readings are model-labelled."""

from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from six6_bot.text.times import UnclearTime
from six6_bot.text.times.commands import end_of, split_reminder
from six6_bot.text.times.notes import coming_dates

BERLIN = ZoneInfo("Europe/Berlin")
THURSDAY = datetime(2026, 12, 31, 13, 30, tzinfo=BERLIN)


def rows(table):
    """Returns a pair for each phrase in lines such as "2027-01-01 09:00 = tomorrow at 9 | 9am tomorrow"."""
    lines = [line.strip().split(" = ") for line in table.strip().splitlines()]
    return [(words, value) for value, phrases in lines for words in phrases.split(" | ")]


def listed(table):
    return [words for line in table.strip().splitlines() for words in line.strip().split(" | ")]


def written(moment):
    return f"{moment:%Y-%m-%d %H:%M}".removesuffix(" 00:00")


READ = rows("""
    2026-12-31 13:50 = in 20 minutes | in 20 min | in 20mins | in twenty minutes
    2026-12-31 14:00 = in half an hour | in 30m | at 2 | this afternoon
    2026-12-31 15:00 = in 1h30m | in 1.5 hours | in an hour and a half | in 1 hour and 30 minutes | at 3 | at 3 o'clock
    2026-12-31 15:00 = today at 15:00 | at 3 this afternoon | 2 hours before 5pm | at 9am EST | at 14:00 UTC
    2026-12-31 20:00 = at 8 in the evening | tonight | this evening at 8 | at 8 tonight | today at 8 | @8pm
    2026-12-31 21:00 = tonight at 9 | at 9 at night | at 9 P.M. | 9pm today | at nine tonight | on Thursday at 21:00
    2027-01-01 = tomorrow | Tomorrow | tmrw | on Friday | this Friday | this coming Friday | at midnight | next month
    2027-01-01 = tonight at 12 | midnight tonight | next year | on the 1st | by Friday | at the end of the week
    2027-01-01 00:30 = tonight at 12:30 | tomorrow at 12:30am | tomorrow at 0:30
    2027-01-01 06:30 = tomorrow at 06:30 | tomorrow at 6:30am | tomorrow morning at 6:30 | at 6.30 tomorrow morning
    2027-01-01 06:30 = tomorrow at half past 6 in the morning | at 6:30 a.m. tomorrow | tomorrow at 6:30 in the morning
    2027-01-01 09:00 = tomorrow at 9 | tomorrow morning | at 9am | 9am tomorrow | tomorrow, 9:00 | tomorrow @ 9
    2027-01-01 09:00 = in the morning | tomorrow at around 9 | tomorrow at 9 sharp | tomorrow at 9 local time
    2027-01-01 09:00 = tomorrow at 9 CET | tomorrow at 9am Berlin time | tomorrow, Friday, at 9 | Fri 9am
    2027-01-01 12:00 = tomorrow at noon | tomorrow at 12 | at noon | tomorrow 12pm | tomorrow at 12 noon
    2027-01-01 15:00 = tomorrow at 14:00 UTC | tomorrow 14:00 GMT | tomorrow at 2pm (UTC) | tomorrow at 9am ET
    2027-01-01 15:00 = 2027-01-01T14:00Z | 2027-01-01T16:00:00+02:00 | 2027-01-01 09:00-05:00 | tomorrow at 16:00 UTC+2
    2027-01-01 15:00 = tomorrow at 9am America/New_York | tomorrow at 9am New York time | tomorrow at 6am PST
    2027-01-01 15:00 = tomorrow at 19:30 UTC+5:30 | tomorrow afternoon at 3 | tomorrow by 3pm | tomorrow at 2pm utc
    2027-01-01 16:30 = in 1 day 3 hours | in 1 day and 3 hours | in 1d3h | in 1 day, 3 hours | in 27 hours
    2027-01-01 16:45 = tomorrow at quarter to 5pm | tomorrow at 4:45 pm
    2027-01-01 21:00 = tomorrow at 9 p.m. | tomorrow at 9 PM | tomorrow night at 9 | at 9 tomorrow evening
    2027-01-02 = the day after tomorrow | day after tomorrow | this weekend | on the weekend | on Sat
    2027-01-02 09:00 = in 2 days at 9 | at 9am in two days | the day after tomorrow at 9 | Saturday morning
    2027-01-02 13:30 = in a couple of days | 2 days from now | in 2 days' time | in 48h
    2027-01-04 = on Monday | next Monday | next week | Monday next week | on Mon | at the start of next week
    2027-01-05 13:30 = in 3 working days | in 3 business days
    2027-01-06 = next week on Wednesday | Wednesday next week | on Wednesday of next week | next week Wed
    2027-01-06 = a week after 30 December
    2027-01-07 = on Thursday | next Thursday | a week from today
    2027-01-08 = a week from tomorrow | a week from Friday | at the end of next week | Friday next week
    2027-01-14 13:30 = in two weeks | in a fortnight | in 2 wks | in 1 week and 7 days
    2027-01-15 = on the 15th of next month | next month on the 15th | on the 15th | Jan 15 | on Jan. 15th | 15jan
    2027-01-18 = on Monday the 18th | Monday, 18 January | Mon Jan 18, 2027 | on the 18th of January 2027
    2027-03-01 = 2 weeks before 15 March | two weeks ahead of March 15th | in March | on 2027-03-01 | in March 2027
    2027-03-14 09:00 = the day before 15 March at 9am | at 9am the day before 15 March
    2027-03-15 = on 15/3 | on 3/15 | on 15.03.2027 | 3/15/27 | on 15 March next year | 15-Mar-2027 | 2027/03/15
    2027-03-31 = at the end of March | on the last day of March
    2027-03-31 13:30 = in 3 months | in 3mo
    2028-02-29 = on 29 February
    2028-06-30 13:30 = in a year and a half | in 1 year 6 months
""")
REFUSED = listed("""
    tomorrow at 6:30 | tomorrow at 5 | at 9:00 | at 9 | on Friday at midnight | next Friday | on 3/4 | in 3m
    tomorrow at 9 IST | tomorrow at 9am CST | tomorrow at 9 AEST | tomorrow at 9 Narnia time | on 1 July at 9am EST
    on Monday the 19th | on Tuesday 18 January | tomorrow, Monday | tomorrow at 9am in the evening | at 13am
    on 31 February | at 25:00 | at 9:75 | on 2020-01-01 | today | today at 9am | this morning | this week | yesterday
    9999-12-31 23:59 | on 31 December 9999 | in 9999 years | in 999999999 days | in 9999 | on 0000-00-00 | in 0 days
    every Monday | every day at 9 | on Mondays | daily at 9am | each morning | every other week | on weekdays at 8
    on Monday, and every week after that | every 2 weeks | on the 1st of every month | twice a week | tomorrow, weekly
    on Monday and Wednesday | on Monday or Tuesday | Monday to Friday | at 9am and 5pm | tomorrow and again on Sunday
    tomorrow after lunch | tomorrow before 5 | first thing tomorrow | tomorrow first thing | early next week
    late tomorrow | tomorrow lunchtime | tomorrow at dawn | at dawn tomorrow | after lunch tomorrow | tomorrow EOD
    on Friday arvo | Friday week | a week on Friday | the Monday after next | the week after next | last Friday
    on the first Monday of March | on the last Friday of January | on Monday in March | mid March | after Friday
    2 days before the release | 2 days before Christmas | on Christmas Eve at 5pm | the Friday before 15 March
    in a few days | in 2-3 days | in 2 or 3 weeks | in 2 weeks or so | tomorrow at 5ish | tomorrow at nine thirty
    tomorrow at 1400 | at 1400 tomorrow | tomorrow at 14h30 | tomorrow at ten to five | tomorrow between 2 and 3pm
    tomorrow 9-10am | tomorrow from 9am | tomorrow in 2 hours | in 2 hours at 5pm | at half 9 tomorrow
    on 28 March at 2:30am | tomorrow at 9 Eastern | tomorrow at 9am in Tokyo | on 15 March 27 | in 1.5 months
    tomorrow when I get home | in twenty five minutes | at the end of the month | tomorrow at 9 pm-ish
    a week tomorrow | same time next week | end of day tomorrow | tomorrow close of business | after work tomorrow
    tomorrow right before the standup | tomorrow as soon as I wake | at 20 to 9 tomorrow | tomorrow, about 9,
    not before Friday | on Friday at the latest | next March | on March fifth | tomorrow 9 | in 2 weeks on Monday
""")
TEXTS = listed("""
    call the bank | send the weekly report | prepare Monday's meeting | merge #12 | upgrade to 3.12 | merge PR 12
    check every open PR | buy 2 tickets | ask May | say good morning | look at 3 bugs | check in | follow up | log on
    review the second draft | cancel the daily | plan the week | book lunch | try again | do it | fix the 2nd test
    renew the 30 day trial | look at https://example.org/2027/03/15 | reply to Jo | go to bed | raise the timeout to 30s
    pay the March invoice | check whether the backup runs every night | 3D-print the case | bump python to 3.13
    rename the "every Monday" job | move the Monday meeting | read chapter 5 | march on | second the motion
    check the 24/7 rota | plan film night | finish the 1/2 done port | update the docs for v2 | one-up Jo
    review the fix in PR 7 | test on Python 3.12 | look at issue 40 | work on the release | ask about build time
    finish the report for March | check nightly for errors | compare daily to weekly numbers | join 9am standup
""")


@pytest.mark.parametrize("form", ["me {} to call the bank", "me to call the bank {}", "{}: call the bank"])
@pytest.mark.parametrize(("words", "expected"), READ)
def test_a_time_is_read_whole_before_or_after_the_text(form, words, expected):
    due, text = split_reminder(form.format(words), THURSDAY)
    assert written(due) == expected
    assert text == "call the bank"


@pytest.mark.parametrize(("words", "expected"), READ)
def test_a_snooze_or_a_pause_ends_at_the_same_time(words, expected):
    assert written(end_of(f"until {words}", THURSDAY, needs_until=True)) == expected


@pytest.mark.parametrize("form", ["me {} to call the bank", "me to call the bank {}"])
@pytest.mark.parametrize("words", REFUSED)
def test_what_cannot_be_read_whole_is_refused(form, words):
    with pytest.raises(UnclearTime):
        split_reminder(form.format(words), THURSDAY)


@pytest.mark.parametrize("words", REFUSED)
def test_a_snooze_or_a_pause_refuses_the_same(words):
    with pytest.raises(UnclearTime):
        end_of(f"until {words}", THURSDAY)


@pytest.mark.parametrize("form", ["me tomorrow to {}", "me to {} tomorrow"])
@pytest.mark.parametrize("text", TEXTS)
def test_an_ordinary_text_is_kept_whole(form, text):
    due, kept = split_reminder(form.format(text), THURSDAY)
    assert written(due) == "2027-01-01"
    assert kept == text


@pytest.mark.parametrize(
    ("words", "expected"),
    rows("""
        2027-01-01 / call the bank = on Friday call the bank | please, tomorrow - call the bank
        2027-01-01 / call the bank = call the bank on Friday. | me to call the bank tomorrow, thanks!
        2027-01-01 / talk to Jo = tomorrow talk to Jo
        2027-01-04 / plan next week = on Monday to plan next week
        2027-01-01 / book the room for Monday = tomorrow to book the room for Monday
        2027-01-01 / the key expires on 20 March = tomorrow that the key expires on 20 March
        2027-01-01 / the talk at 3pm = tomorrow about the talk at 3pm
        2027-01-01 / cap it at 50 = tomorrow to cap it at 50
        2027-01-01 / look at 2.10 = tomorrow to look at 2.10
        2027-01-01 / prepare for the talk at 3pm = tomorrow to prepare for the talk at 3pm
        2026-12-31 17:00 / cancel Monday standup = at 5pm to cancel Monday standup
        2027-01-01 / send it by 5pm = tomorrow to send it by 5pm
        2027-01-01 / "run it every day" = tomorrow to "run it every day"
        2027-01-01 17:00 / call Jo at 5pm = tomorrow to call Jo at 5pm
        2027-01-01 17:00 / call Jo at 5pm about the lease = to call Jo at 5pm about the lease tomorrow
        2027-01-01 09:00 / call Jo = tomorrow at 9 call Jo
        2027-01-01 09:00 / take time off = tomorrow at 9 take time off | tomorrow at 9 to take time off
        2027-01-03 13:30 / look again = 3d look again
    """),
)
def test_the_text_is_told_from_the_time(words, expected):
    due, text = split_reminder(words, THURSDAY)
    assert f"{written(due)} / {text}" == expected


@pytest.mark.parametrize(
    "words",
    listed("""
        at 9am to call Jo tomorrow | next week to call Jo on Wednesday | to call Jo tomorrow about the lease at 5pm
        on Monday to water the fern every week | to pay the rent every month on the 1st | to stretch daily at 9am
        tomorrow to call Jo and again on Sunday | to book a table for Friday | to move the meeting to Friday
        tomorrow to call Jo at 5 | on the 1st about the rent, monthly
        until Friday to call Jo | on Monday to stretch (repeat weekly) | on 15 March to pack, two days earlier
    """),
)
def test_a_time_that_goes_on_in_the_text_is_refused(words):
    with pytest.raises(UnclearTime):
        split_reminder(words, THURSDAY)


@pytest.mark.parametrize(
    ("said_at", "words", "expected"),
    [
        ("2026-12-31 22:28", "at 10:45", "2026-12-31 22:45"),
        ("2026-12-31 22:28", "at 7", "2027-01-01 07:00"),
        ("2026-12-31 23:50", "at 12:30", "2027-01-01 00:30"),
        ("2026-12-31 05:00", "at 6:30", "2026-12-31 06:30"),
        ("2027-03-27 13:30", "in 24 hours", "2027-03-28 14:30"),
        ("2027-03-27 13:30", "in 1 day", "2027-03-28 13:30"),
        ("2027-10-31 02:30", "in 45 minutes", "2027-10-31 02:15"),
        ("2027-02-10 10:00", "on the 31st", "2027-03-31"),
        ("2027-02-10 10:00", "end of the month", "2027-02-28"),
    ],
)
def test_a_time_depends_on_when_it_is_said(said_at, words, expected):
    now = datetime.fromisoformat(said_at).replace(tzinfo=BERLIN)
    assert written(end_of(words, now)) == expected


@pytest.mark.parametrize(
    "words", ["tomorrow", "on Friday", "in 2 days", "for the weekend", "next week", "3d from Monday"]
)
def test_a_pause_that_might_begin_at_the_time_is_refused(words):
    with pytest.raises(UnclearTime):
        end_of(words, THURSDAY, needs_until=True)


@pytest.mark.parametrize(
    ("note", "expected"),
    rows("""
        2027-01-01 = Told Jo I'd send the photos by Friday | Dentist tomorrow at 3:30 | Demo next Friday
        2027-01-12 = Dentist moved to the 12th, 3:30. | The CSV importer is due on 12 January | Due Jan. 12
        2027-01-12 = The talk is on Monday 12 January
        2027-09-20 = It expires on 20 September | Renewed the domain, and it expires on 20 September
        2027-09-20 = The key that we bought expires on 20 September | Jo's birthday: 20 September
        2027-01-12, 2027-02-03, 2027-03-05 = Draft by 12 January, review on 3 February and release on 5 March
        2027-01-12, 2027-02-03, 2027-03-05 = Draft: 12 Jan. Review: 3 Feb. Release: 5 March
        2027-01-12, 2027-02-03, 2027-03-05 = Rehearsals 12 January, 3 February, 5 March | Jan 12, Feb 3 and Mar 5
        2027-01-12, 2027-02-03, 2027-03-05 = 2027-01-12 2027-02-03 2027-03-05
        2027-05-03, 2027-05-10, 2027-05-17 = Classes on 3, 10 and 17 May | Classes on May 3rd, 10th and 17th
        2027-01-04, 2027-01-05 = Call Jo on Monday and Al on Tuesday | Away on Monday and Tuesday
        2027-01-01, 2027-01-12 = Call tomorrow, 12 January is the deadline
        2027-03-01 = Order the cake 2 weeks before 15 March
        none = It broke on Monday | We release every Friday | Paid on 29 December | Ran for 2 hours | Bumped it to 3.12
        none = Minutes of 29 December | We moved house on 20 September | Valid until 9999-12-31 | Cut by 1/3
        none = We may ship the 2nd draft | Good morning | It took 3 days | Fixed in 2019
    """),
)
def test_each_date_to_come_in_a_note_is_found(note, expected):
    found = [written(each.at) for each in coming_dates(note, THURSDAY)]
    assert (", ".join(found) or "none") == expected


def test_a_date_comes_with_the_sentences_that_belong_to_it():
    friday = "Jo wants photos. Send them by Friday. The rent is due on 1 January."
    later = "The lid sticks. Oil it by 9 January. Use the thin oil."
    assert [found.text for found in coming_dates(f"{friday} {later}", THURSDAY)] == [friday, later]


@given(
    st.lists(st.sampled_from(sorted({word for words in [*dict(READ), *REFUSED] for word in words.split()})), max_size=7)
)
def test_any_words_give_a_time_to_come_or_a_refusal(words):
    found = [each.at for each in coming_dates(" ".join(words), THURSDAY)]
    with suppress(UnclearTime):
        found.append(split_reminder(" ".join(words), THURSDAY)[0])
    assert all(moment > THURSDAY for moment in found)
