"""A command that was refused counts again when its writer edits it, and no other does."""

import pytest

from tests.modules.test_handing_over import asked_about, assignees


def run_after_editing(bot, comment, *bodies):
    for body in bodies:
        bot.repo.edit(comment, body=body)
        bot.six6("run")


@pytest.mark.slow
@pytest.mark.parametrize(
    "first", ["/six6 assign @writr", "/six6 asign @writer", "/six6 assign", "/six6 approve 9", "/six6 snooze a bit"]
)
def test_a_refused_answer_counts_again(bot, repo, first):
    report, question = asked_about(bot, repo)
    comment = repo.comment(question["number"], first)
    bot.six6("run")
    run_after_editing(bot, comment, "/six6 assign @wrter", "/six6 assign @writer")
    assert assignees(repo, report) == ["writer"]
    assert len(repo.bot_comments(question["number"])) == 3
    assert question["state"] == "closed"


@pytest.mark.parametrize("first", ["/six6 remembr Tea is at four", "/six6 remind me about tea", "/six6 forget nothing"])
def test_any_refused_command_counts_again_until_it_works(bot, repo, first):
    chat = repo.open("A chat", by="owner")
    comment = repo.comment(chat, first)
    bot.run()
    run_after_editing(bot, comment, "/six6 remember Tea is at four", "/six6 remember Coffee is at ten")
    assert "Tea is at four" in bot.read("MEMORY.md")
    assert "Coffee" not in bot.read("MEMORY.md")
    assert len(repo.bot_comments(chat)) == 2


@pytest.mark.parametrize("first", ["/six6 help", "/six6 status", "/six6 remember Tea is at four"])
def test_a_command_that_was_obeyed_does_not(bot, repo, first):
    chat = repo.open("A chat", by="owner")
    comment = repo.comment(chat, first)
    bot.run()
    run_after_editing(bot, comment, "/six6 pause")
    assert len(repo.bot_comments(chat)) == 1


def test_an_edit_that_leaves_the_command_as_it_was_is_not_refused_again(bot, repo):
    chat = repo.open("A chat", by="owner")
    comment = repo.comment(chat, "/six6 remembr Tea is at four")
    bot.run()
    run_after_editing(bot, comment, "Hello!\n\n/six6 remembr Tea is at four")
    assert len(repo.bot_comments(chat)) == 1


def test_a_refused_command_under_a_commit_counts_again(bot, repo):
    comment = repo.comment_on_commit("abc1234", "/six6 remembr Tea is at four", message="tick: Saw it\n\n[skip ci]")
    bot.run()
    run_after_editing(bot, comment, "/six6 remember Tea is at four", "/six6 remember Coffee is at ten")
    assert "Tea is at four" in bot.read("MEMORY.md")
    assert len(repo.commit_comments) == 3
