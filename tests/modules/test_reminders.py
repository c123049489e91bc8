"""Reminders, and the dates and promises that come back when they are due."""

import re

import pytest

from tests.fakes.model import finding, found


def brief_after(mind, clock, **length):
    clock.advance(**length)
    mind.run()
    return mind.six6("status").out


def test_a_reminder_on_a_thread_gives_one_comment_and_a_line(bot, repo, clock):
    number = repo.order("remind me on Friday to renew the certificate")
    bot.run()
    assert "renew" not in brief_after(bot, clock, days=3)
    assert "Friday 6 March: renew the certificate (your reminder of 2 March)" in brief_after(bot, clock, days=1)
    brief_after(bot, clock, days=1)
    [confirmation, reminder] = repo.bot_comments(number)
    assert "Friday 6 March" in confirmation
    assert "renew the certificate" in reminder


def test_a_reminder_is_due_in_the_configured_zone(mind, clock):
    mind.settings("timezone: Asia/Tokyo")
    mind.six6("remind", "tomorrow", "to", "water the fern")
    assert "fern" not in brief_after(mind, clock, hours=5)
    assert "fern" in brief_after(mind, clock, hours=2)


@pytest.mark.parametrize("words", ["whenever to water the fern", "2020-01-01 to water the fern"])
def test_a_reminder_with_no_time_to_come_says_how_to_write_one(mind, words):
    result = mind.six6("remind", words)
    assert result.code != 0
    assert "remind WHEN to TEXT" in result.out + result.err


def test_a_date_in_a_note_comes_back_and_then_goes(mind, clock):
    mind.six6("note", "Told Jo I'd send the photos by Friday")
    assert "photos" not in brief_after(mind, clock, days=1)
    assert "(your note of 2 March)" in brief_after(mind, clock, days=3)
    assert "photos" not in brief_after(mind, clock, days=4)


def test_a_date_in_a_fact_comes_back_unless_the_fact_is_forgotten(mind, clock):
    mind.remember("The domain expires on 20 March")
    mind.six6("forget", mind.remember("The lease ends on 20 March"))
    brief = brief_after(mind, clock, days=18)
    assert "The domain expires" in brief
    assert "lease" not in brief


@pytest.mark.parametrize("is_kept", [False, True])
def test_a_promise_that_a_model_finds_comes_back_unless_it_is_kept(local_bot_with_model, repo, model, clock, is_kept):
    number = repo.open("The lid rattles")
    repo.comment(number, "I will send a patch for the lid before the conference.")
    promise = finding("owner promised a patch for the lid", f"#{number}") | {"due": "2026-03-10"}
    model.script("librarian", found(promise), found())
    local_bot_with_model.run()
    if is_kept:
        repo.close(number)
    assert ("promised on 2 March" in brief_after(local_bot_with_model, clock, days=8)) is not is_kept


def test_a_question_can_be_snoozed_until_a_named_day(bot, repo):
    question = bot.asked()
    repo.comment(question, "/six6 snooze until thursday")
    bot.run()
    assert re.search(r"5 March|2026-03-05", repo.bot_comments(question)[-1])


@pytest.mark.parametrize(
    ("later_note", "comes_back"), [("Photos sent to Jo", False), ("Haven't sent Jo's photos", True)]
)
def test_a_promise_in_a_note_stays_away_once_a_note_says_that_it_is_done(mind, clock, later_note, comes_back):
    mind.six6("note", "Told Jo I'd send the photos by Friday")
    clock.advance(days=1)
    mind.six6("note", later_note)
    assert ("(your note of 2 March)" in brief_after(mind, clock, days=3)) is comes_back
