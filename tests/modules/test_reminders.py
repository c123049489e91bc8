"""Reminders, and the dates and promises that come back when they are due."""

import re

import pytest

from tests.fakes.model import finding, found, label_of, operations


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


def test_a_sentence_that_says_what_its_date_is_for_comes_first(mind, clock):
    mind.six6("note", "Asked for a log by email again. Annoying. Open studio all day tomorrow.")
    brief = " ".join(brief_after(mind, clock, days=1).split())
    assert "Tuesday 3 March: Open studio all day tomorrow. Earlier in the note: Asked for" in brief


def test_a_day_that_has_passed_is_not_coming_and_no_news(mind, clock):
    mind.six6("note", "The photos are due on 4 March")
    assert "Coming" in brief_after(mind, clock, days=2)
    brief = brief_after(mind, clock, days=1, hours=1)
    assert re.search(r"Was due\s+- Wednesday 4 March: The photos", brief)
    assert "Coming" not in brief


def test_what_a_routine_has_said_is_not_coming(mind, clock):
    mind.six6("remind", "me every tuesday at 08:00 to stretch")
    assert re.search(r"From your routines\s+- .*stretch", brief_after(mind, clock, days=1))


def test_a_note_counts_from_when_it_was_written_and_not_from_the_run(bot, repo, clock):
    number = repo.order("note The photos are due tomorrow")
    assert "Tuesday 3 March: The photos" in brief_after(bot, clock, days=1)
    assert "The photos are due tomorrow" in bot.read("memory/2026-03-02.md")
    assert "Noted in the log of 2 March." in repo.bot_comments(number)[0]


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


def test_a_models_dated_warning_is_shown_now_and_never_comes_back(local_bot_with_model, model, clock):
    warning = "The release has the faster write, but that quotes nothing and corrupts values with commas"
    model.script("oracle", found(finding(warning, "note 1 of 2026-03-02", importance=8) | {"due": "2026-03-12"}))
    local_bot_with_model.six6("note", "The next release gets the faster write")
    assert "corrupts values" in brief_after(local_bot_with_model, clock, hours=1)
    assert "corrupts values" not in brief_after(local_bot_with_model, clock, days=10)


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_promise_ends_with_the_fact_that_was_made_of_its_words(local_bot_with_model, model, clock, is_replaced):
    bot = local_bot_with_model
    model.script("oracle", found(finding("Ship the faster write", "note 1 of 2026-03-02") | {"due": "2026-03-12"}))
    bot.six6("note", "Decided: ship the faster write")
    bot.run()
    brief_after(bot, clock, days=1)
    if is_replaced:
        bot.remember(f"The write stays slow, replaces {bot.facts()[0].split('`')[1]}")
    assert ("promised on 2 March" in brief_after(bot, clock, days=9)) is not is_replaced


def test_a_question_can_be_snoozed_until_a_named_day(bot, repo):
    question = bot.asked()
    repo.comment(question, "/six6 snooze until thursday")
    bot.run()
    assert re.search(r"5 March|2026-03-05", repo.bot_comments(question)[-1])


@pytest.mark.parametrize("later_note", ["Exported a CSV for the importer's tests", "CSV importer finished"])
def test_a_later_note_does_not_end_a_date(mind, clock, later_note):
    mind.six6("note", "The CSV importer is due on 12 March")
    clock.advance(days=1)
    mind.six6("note", later_note)
    assert "The CSV importer is due" in brief_after(mind, clock, days=9)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["note", "remember"])
def test_each_date_of_a_note_or_a_fact_comes_back(mind, clock, command):
    mind.six6(command, "The draft is due on 12 March. " + "Mind the margins. " * 40 + "It expires on 20 December.")
    mind.six6(command, "Rehearsals are on 1 April and 1 May")
    for days, line in [(10, "12 March: The draft"), (20, "1 April: Reh"), (30, "1 May: Reh"), (233, "20 December: It")]:
        assert line in brief_after(mind, clock, days=days)


@pytest.mark.slow
@pytest.mark.parametrize("days_late", [9, 200])
@pytest.mark.parametrize("command", ["remind", "note", "remember"])
def test_what_is_found_due_late_is_shown_from_that_run(mind, clock, command, days_late):
    mind.six6(command, "Water the fern on 3 March")
    assert "Water the fern" in brief_after(mind, clock, days=days_late)
    assert "Water the fern" in brief_after(mind, clock, days=2)
    assert "Water the fern" not in brief_after(mind, clock, days=6)
    mind.remember("The shed is green")
    assert "Water the fern" not in brief_after(mind, clock, days=40)
    mind.remember("The gate is red")
    assert "Water the fern" not in brief_after(mind, clock, days=1)


def test_a_note_written_by_hand_comes_back_when_the_next_run_is_late(mind, clock):
    mind.run()
    mind.append("memory/2026-03-02.md", "", "- The rent is due on 4 March")
    assert "The rent is due" in brief_after(mind, clock, days=12)


def test_the_past_dates_of_old_logs_stay_away(mind, clock):
    mind.append("memory/2026-02-20.md", "- The rent is due on 24 February")
    assert "rent" not in brief_after(mind, clock, days=1)


def reminder_ids(text):
    return re.findall(r"reminder-[0-9a-f]{8}", text)


def test_a_reminder_is_listed_and_stopped_by_comment(bot, repo, clock):
    number = repo.order("remind me on Friday to renew the certificate")
    bot.run()
    [reminder_id] = reminder_ids(repo.bot_comments(number)[-1])
    for command in ("routines", f"stop `{reminder_id}`", "routines"):
        repo.order(command, number)
    bot.run()
    assert "renew" not in brief_after(bot, clock, days=4)
    _, listed, stopped, listed_after = repo.bot_comments(number)
    assert f"`{reminder_id}` Friday 6 March: renew the certificate" in listed
    assert "Stopped" in stopped
    assert "There are no reminders" in listed_after


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("remind", "20 March: the lease"),
        ("note", "Remember: the lease ends on 20 March"),
        ("remember", "20 March: lease"),
    ],
)
def test_a_stopped_date_does_not_come_back(mind, clock, command, text):
    mind.six6(command, text)
    [reminder_id] = reminder_ids(mind.six6("routines").out)
    assert mind.six6("stop", reminder_id).code == 0
    brief_after(mind, clock, days=2)
    mind.remember("The shed is green")
    assert reminder_ids(mind.six6("routines").out) == []
    assert "lease" not in brief_after(mind, clock, days=16)


def test_stop_takes_a_due_reminder_off_the_brief(mind, clock):
    [reminder_id] = reminder_ids(mind.six6("remind", "tomorrow to water the fern").out)
    assert "fern" in brief_after(mind, clock, days=1)
    mind.six6("stop", reminder_id)
    assert "fern" not in mind.six6("status").out


def test_stop_with_an_unknown_id_says_where_to_find_one(mind):
    result = mind.six6("stop", "reminder-00000000")
    assert result.code == 1
    assert "six6 routines" in result.err


def test_a_long_text_is_kept_whole_or_refused(bot, repo, clock):
    text = "check " + "this and that, " * 50 + "the last thing"
    number = repo.order(f"remind me tomorrow to {text}")
    repo.order(f"remind me tomorrow to {text} {text}", number)
    bot.run()
    assert text in brief_after(bot, clock, days=1)
    confirmation, refusal, reminder = repo.bot_comments(number)
    assert text in confirmation
    assert "over 1,000 characters" in refusal
    assert text in reminder


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("until tomorrow at 9 p.m.", "Tuesday 3 March at 21:00"),
        ("until tomorrow at 14:00 UTC", "Tuesday 3 March at 15:00"),
        ("until 2 weeks before 15 February", "Monday 1 February 2027"),
        ("until tomorrow at 6:30", "is ambiguous: write 06:30 or 18:30"),
        ("until tomorrow after lunch", 'cannot tell what "after lunch" adds'),
        ("until 9999-12-31 23:59", "more than 100 years ahead"),
        ("3m", "is ambiguous: write 3 minutes or 3 months"),
    ],
)
@pytest.mark.parametrize("command", ["snooze {}", "pause {}", "remind me {} to renew"])
def test_the_reply_gives_the_time_as_it_was_read_or_the_reason(bot, repo, command, words, reply):
    bot.settings("timezone: Europe/Berlin")
    question = bot.asked()
    repo.order(command.format(words.removeprefix("until ") if "remind" in command else words), question)
    bot.run()
    assert reply in repo.bot_comments(question)[-1]


def test_a_stored_reminder_for_the_year_9999_is_dropped_and_stops_nothing(bot, repo):
    bot.settings("timezone: Asia/Tokyo")
    number = repo.order("remind me on 2030-01-01 at noon to renew")
    bot.run()
    bot.edit_state("data/reminders.json", lambda text: text.replace("2030-01-01T03:00", "9999-12-31T23:59"))
    repo.order("remember The shed is green", number)
    bot.run()
    replies = "".join(repo.bot_comments(number))
    assert "I have dropped the reminder" in replies
    assert "Remembered" in replies


@pytest.mark.parametrize(("days", "read_as"), [("weekend", "Saturday and Sunday"), ("mon-fri", "Monday to Friday")])
def test_a_reminder_repeats_on_a_stretch_of_days(mind, days, read_as):
    assert f"every {read_as} at 09:00" in mind.six6("remind", f"me every {days} to water the fern").out


@pytest.mark.parametrize("joint", ["; a", ". A"])
def test_a_promised_date_comes_back_with_what_it_is_about(mind, clock, joint):
    mind.remember(f"Passwords are cut off{joint} fix is promised by 12 March")
    assert "12 March: Passwords are cut off" in brief_after(mind, clock, days=10)


def test_each_reminder_on_a_thread_has_its_own_line(bot, repo, clock):
    number = repo.order("remind me tomorrow to renew the key")
    repo.order("remind me tomorrow to water the fern", number)
    bot.run()
    lines = brief_after(bot, clock, days=1).splitlines()
    assert len([line for line in lines if "renew the key" in line or "water the fern" in line]) == 2


@pytest.mark.parametrize(("command", "file"), [("remember", "MEMORY.md"), ("note", "memory/2026-03-02.md")])
@pytest.mark.parametrize(
    ("old", "new", "listed"),
    [("20 March", "25 March", "25 March: The lease ends on 25"), ("lease", "permit", "20 March: The permit ends")],
)
def test_a_date_follows_a_hand_edit_of_its_text(mind, command, file, old, new, listed):
    mind.six6(command, "The lease ends on 20 March")
    mind.run()
    mind.write(file, mind.read(file).replace(old, new, 1))
    mind.run()
    reply = " ".join(mind.six6("routines").out.split())
    assert reply.count("reminder-") == 1
    assert listed in reply


@pytest.mark.parametrize(("between", "dates"), [("- The lease ends on 25 March\n", 1), ("- No date yet\n", 0), ("", 0)])
def test_a_date_returns_when_an_edit_of_its_note_is_undone(mind, between, dates):
    note = "- The lease ends on 20 March\n"
    for text, expected in [(note, 1), (between, dates), (note, 1)]:
        mind.write("memory/2026-03-01.md", text)
        mind.run()
        reply = " ".join(mind.six6("routines").out.split())
        assert reply.count("reminder-") == expected
    assert "20 March: The lease ends on 20 March" in reply


def test_a_forgotten_notes_date_does_not_return_when_its_log_changes(mind):
    mind.write("memory/2026-03-01.md", "- Note: the lease ends on 20 March\n")
    mind.run()
    mind.six6("forget", re.search(r"fact-\w{8}", mind.read("MEMORY.md"))[0])
    mind.run()
    mind.write("memory/2026-03-01.md", mind.read("memory/2026-03-01.md") + "- Watered the fern\n")
    mind.run()
    assert "lease" not in mind.six6("routines").out


@pytest.mark.parametrize("left", ["- Watered the fern\n", "", None], ids=["another note", "an empty log", "no log"])
def test_a_deleted_notes_date_ends_although_nothing_else_happens(mind, clock, left):
    log = "memory/2026-03-02.md"
    mind.write(log, f"- The lease ends on 5 March\n{left or ''}")
    mind.run()
    mind.write(log, left or "")
    if left is None:
        (mind.base / log).unlink()
    assert "lease" not in brief_after(mind, clock, days=3)


@pytest.mark.parametrize("is_stopped", [False, True])
def test_a_fact_made_of_two_notes_takes_over_the_date_of_either(local_bot_with_model, model, clock, is_stopped):
    bot = local_bot_with_model
    bot.six6("note", "Phoned the landlord about the garage and its roof")
    bot.six6("note", "The lease ends on 20 March")
    listed = reminder_ids(bot.six6("routines").out)
    if is_stopped:
        bot.six6("stop", listed.pop())

    def merge_the_notes(request):
        text = "Phoned the landlord about the garage and its roof. The lease ends on 20 March."
        evidence = [label_of(request, "landlord"), label_of(request, "lease")]
        return operations({"op": "add", "text": text, "evidence": evidence})

    model.script("meditation", merge_the_notes)
    brief_after(bot, clock, days=1)
    assert len(bot.facts()) == 1
    assert reminder_ids(bot.six6("routines").out) == listed


def test_a_forgotten_facts_date_leaves_the_brief_before_the_next_run(mind):
    fact = mind.remember("The lease ends on 3 March")
    mind.remember("The rent is due on 3 March")
    mind.run()
    mind.six6("forget", fact)
    for page in (mind.six6("status").out, mind.read("NOW.md")):
        assert page.count("Tuesday 3 March") == 1
        assert "The rent is due" in page


def test_a_stopped_date_stays_stopped_when_its_note_is_deleted_and_restored(mind):
    note = "- The lease ends on 20 March\n"
    mind.write("memory/2026-03-02.md", note)
    mind.six6("stop", *reminder_ids(mind.six6("routines").out))
    for text in ("", note):
        mind.write("memory/2026-03-02.md", text)
        assert "lease" not in mind.six6("routines").out
