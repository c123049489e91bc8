"""Which earlier issues a new one is said to repeat."""

from datetime import UTC, datetime, timedelta

import pytest

from six6_bot.threads.event import Event
from six6_bot.threads.learning.assessor import Assessor
from six6_bot.threads.thread import Project, Thread
from six6_bot.threads.timeline import step

START = datetime(2026, 3, 2, tzinfo=UTC)


def entry(number, title="The lid rattles when the water boils", *, day=0, closed=False, duplicate_of=0, trace=""):
    at = START + timedelta(days=day)
    events = [Event(kind="issue", at=at, trace=trace)]
    if duplicate_of:
        events.append(Event(kind="comment", key=":comment:1", at=at, trust="member", original=duplicate_of))
    if closed:
        events.append(step("closed", at + timedelta(days=1), "completed"))
    return Thread(repo="a/b", number=number, title=title, events=events)


def assessed(*entries):
    project = Project(issues={issue.number: issue for issue in entries})
    for issue in entries:
        issue.project = project
    return Assessor(list(entries), []).assess(entries[-1])


@pytest.mark.parametrize(("closed", "likeliest"), [(2, 1), (1, 2), (None, 2)])
def test_among_equals_the_open_one_is_likeliest_and_then_the_recent_one(closed, likeliest):
    earlier = [entry(1, day=0, closed=closed == 1), entry(2, day=20, closed=closed == 2)]
    assert assessed(*earlier, entry(3, day=30)).originals[0] == likeliest


def test_an_original_takes_on_the_words_of_its_duplicates_and_does_not_age():
    original = entry(1, "Hinge tolerance is off", closed=True)
    duplicate = entry(2, day=5, closed=True, duplicate_of=1)
    recent = entry(3, day=390, closed=True)
    assert assessed(original, duplicate, recent, entry(4, day=400)).originals == (1, 3)


def test_a_chain_is_followed_to_its_end():
    chain = [entry(1, "Hinge tolerance is off"), entry(2, "Noisy", duplicate_of=1), entry(3, duplicate_of=2)]
    assert assessed(*chain, entry(4)).originals == (1,)


def test_two_issues_that_are_called_duplicates_of_each_other_are_one_original():
    assert assessed(entry(1, duplicate_of=2), entry(2, duplicate_of=1), entry(3)).originals == (1,)


def test_a_stack_frame_matches_in_another_naming_style():
    other = entry(1, "Pouring is slow")
    camel = entry(2, "It dies", trace="steepTimerReset")
    assert assessed(other, camel, entry(3, "Abrupt end", trace="steep_timer_reset")).originals == (2,)


def test_looks_like_is_said_of_the_same_trouble_and_not_of_the_same_place():
    assert assessed(entry(1), entry(2, "Lid rattles as the water boils")).looks_like == 1
    same_place = [entry(1, "Typo on the settings page"), entry(2, "Slow scrolling on the settings page")]
    assert assessed(*same_place).looks_like == 0
