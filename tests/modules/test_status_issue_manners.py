"""The status Issue disturbs nobody, and can be shut."""

import re

import pytest

from tests.fakes.repo import STATUS

LINK_THAT_MENTIONS = re.compile(r"https://github\.com/\S+/(issues|pull)/\d")


@pytest.mark.parametrize("steps", [["close"], ["lock"], ["close", "lock"], ["delete"]])
def test_a_status_issue_that_is_shut_gets_no_comment_and_fails_no_run(bot, repo, steps):
    bot.settings("status: {weekly: true}")
    repo.open("Crash in the oven")
    for step in steps:
        getattr(repo, step)(STATUS)

    bot.clock.advance(days=8)
    bot.run()
    repo.open("Crash in the fridge")
    bot.run()

    assert "The weekly brief is due" in bot.everything()
    assert repo.comments_on(STATUS) == []
    assert bot.json("data/health.json")["status"] == "ok"


def test_an_answer_on_a_locked_question_is_applied_and_fails_no_run(bot, repo):
    number = bot.asked()
    repo.lock(number)

    repo.comment(number, "yes")
    bot.run()

    assert len(repo.reruns) == 1


def test_no_list_of_reports_leaves_a_mention_on_them(bot, repo):
    bot.settings("status: {weekly: true}")
    repo.open("Crash in the oven")
    repo.label(repo.open("Drop the old format?"), "needs-decision")
    bot.clock.advance(days=8)
    bot.run()
    chat = repo.order("status")
    bot.run()

    for text in [repo.threads[STATUS]["body"], *repo.bot_comments(STATUS), *repo.bot_comments(chat)]:
        assert "https://redirect.github.com/owner/project/issues/1" in text
        assert not LINK_THAT_MENTIONS.search(text)
