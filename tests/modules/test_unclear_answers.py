"""A writer's answer that cannot be applied is replied to."""

import pytest

from six6_bot.text.commands import ParsedCommand, parse_command


def test_a_mailed_answer_is_applied(bot, repo):
    number = bot.asked()
    repo.comment(number, "Hi,\n\n1\n\nThanks,\nAnn\n\nAm 02.03.26 um 10:00 schrieb six6:\n> Reply 1, 2 or 3")
    bot.run()
    assert bot.decision()["status"] == "approved"


def test_unreadable_replies_get_one_hint_a_question(bot, repo):
    number = bot.asked()
    repo.comment(number, "what?", by="stranger")
    repo.comment(number, "The runner ran out of disk. " * 10)
    bot.run()
    assert repo.bot_comments(number) == []
    for reply in ("no idea", "2 more days"):
        repo.comment(number, reply)
        bot.run()
    [hint] = repo.bot_comments(number)
    assert "Reply with a number" in hint
    assert bot.decision()["status"] == "open"


def test_talk_on_a_persons_labelled_issue_gets_no_hint(bot, repo):
    number = repo.open("Should we drop Python 3.9?")
    repo.label(number, "needs-decision")
    bot.run()
    repo.comment(number, "no idea")
    bot.run()
    assert len(repo.bot_comments(number)) == 1


def test_an_approval_in_doubt_gets_the_hint_and_no_option(bot, repo):
    number = bot.asked()
    replies = ["7", "two or three", "2 or three", "1 if it is flaky", "-1", "\n\nActually, no."]
    for reply in replies:
        repo.comment(number, f"/six6 approve {reply}")
    bot.run()
    assert bot.decision()["status"] == "open"
    assert ["could not tell" in reply for reply in repo.bot_comments(number)] == [True] * len(replies)


def test_a_yes_above_a_copy_of_the_question_is_read(bot, repo):
    number = bot.asked()
    question = repo.issues[number]["body"]
    assert parse_command(f"yes\n\n---\n\n{question}") == ParsedCommand("approve", bare=True)


@pytest.mark.parametrize(
    "comment",
    [
        "/six6 approve\nExcept 1, that is no duplicate.",
        "/six6 approve\n\nThe Windows job can stay as it is.",
        "/six6 approve 1 sobald der Runner wieder läuft",
        "/six6 approve\nsauf le premier",
        "/six6 approve\nOhne 2,\nAnn",
        "/six6 approve\n\nThanks,\nAnn\nWindows stays red.",
        "/six6 approve\n\nThanks,\nAnn\nMinus #4",
        "/six6 approve\n/six6 snooze 3d",
        "/six6 assign @writer\nfrom March on",
    ],
)
def test_a_go_ahead_with_further_words_is_asked_about_again(bot, repo, comment):
    number = bot.asked()
    repo.comment(number, comment)
    bot.run()
    [reply] = repo.bot_comments(number)
    assert "nothing has changed" in reply
    assert repo.reruns == []
    repo.comment(number, "/six6 approve\n\nThanks,\nAnn Lee\nRelease manager, Acme")
    bot.run()
    assert len(repo.reruns) == 1
