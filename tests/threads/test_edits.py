"""People edit what the bot has already read."""

import pytest

from tests.fakes.repo import STATUS


def ask_who_takes(bot, title, body=""):
    """Opens a report, lets its grace pass, and returns its number and that of the question."""
    number = bot.repo.open(title, body)
    bot.run()
    bot.clock.advance(days=3)
    bot.run()
    (question,) = bot.repo.bot_issues()
    return number, question["number"]


@pytest.mark.parametrize("title", ["Window closes when saving", "[Feature] Save faster"])
def test_a_question_is_withdrawn_when_the_title_is_no_longer_severe(bot, repo, title):
    report, question = ask_who_takes(bot, "Crash when saving")

    repo.retitle(report, title)
    bot.run()

    assert repo.issues[question]["state"] == "closed"
    assert "was edited" in repo.bot_comments(question)[0]
    assert title.removeprefix("[Feature] ") in bot.run("status").out


def test_a_question_is_withdrawn_when_the_text_is_no_longer_severe(bot, repo):
    report, question = ask_who_takes(bot, "Saving fails", "Segmentation fault (core dumped)")

    repo.edit(repo.issues[report], body="")
    bot.run()

    assert repo.issues[question]["state"] == "closed"


def test_a_report_that_is_edited_into_a_crash_is_listed(bot, repo):
    report = repo.open("Saving fails", "Details follow.")
    bot.run()

    repo.edit(repo.issues[report], body="Segmentation fault (core dumped)")
    bot.run()

    assert [finding["severe"] for finding in bot.findings("report")] == [True]


def test_a_title_that_goes_back_and_forth_is_followed(bot, repo):
    report = repo.open("Crash in the oven")
    bot.run()
    for title in ["Crash in the fridge", "Crash in the oven", "Crash in the fridge"]:
        repo.retitle(report, title)
        bot.run()
        assert title in repo.threads[STATUS]["body"]


def test_a_comment_is_no_edit(bot, repo):
    report = repo.open("Crash in the oven", "It is hot.")
    bot.run()

    repo.comment(report, "Me too", by="other")
    bot.run()

    assert '"edited"' not in bot.everything()


@pytest.mark.parametrize(
    ("comments", "is_listed"),
    [
        (["Duplicate of #1"], False),
        (["Duplicate of #1", "Sorry, this is not a duplicate of #1"], True),
        (["Duplicate of #4242"], True),
        (["Duplicate of #2"], True),
    ],
)
def test_a_reporters_claim_of_a_duplicate_holds_only_while_it_can_be_true(local_bot, repo, comments, is_listed):
    repo.open("Plans", by="owner")
    report = repo.open("Data loss when syncing")
    local_bot.run()
    for comment in comments:
        repo.comment(report, comment, by="user")

    local_bot.run()

    assert bool(local_bot.findings("report")) is is_listed


def test_an_edit_is_seen_in_a_text_with_a_masked_word(bot, repo):
    text = f"My key is ghp_{'a1B2' * 9}."
    report = repo.open("Saving fails", text)
    bot.run()

    repo.edit(repo.issues[report], body=f"{text}\n\nSegmentation fault (core dumped)")
    bot.run()

    assert [finding["severe"] for finding in bot.findings("report")] == [True]
