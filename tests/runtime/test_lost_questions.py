"""The state, or a part of it, is deleted while a question is open."""

import pytest

from tests.fakes.state_branch import Commit

LOSSES = ["the branch", "data/cursors.json", "data/decisions.jsonl"]


def lose(bot, what):
    if what == "the branch":
        bot.delete_branch()
        return
    files = dict(bot.remote.head.files)
    del files[what]
    bot.remote.head = Commit("Delete a file", files, parent=bot.remote.head)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("runs_before_the_answer", [0, 1])
def test_a_yes_is_applied_in_the_next_run(bot, repo, loss, runs_before_the_answer):
    number = bot.asked()
    lose(bot, loss)
    for _ in range(runs_before_the_answer):
        bot.run()

    repo.comment(number, "yes")
    bot.run()

    assert len(repo.reruns) == 1
    assert len(repo.bot_comments(number)) == 1
    assert [issue["state"] for issue in repo.bot_issues()] == ["closed"]


@pytest.mark.parametrize("loss", LOSSES)
def test_a_question_about_a_report_is_found_again(bot, repo, loss):
    report = repo.open("Crash in the oven")
    bot.run()
    bot.clock.advance(days=3)
    bot.run()
    number = bot.decision()["issue_number"]
    lose(bot, loss)

    repo.comment(number, "/six6 approve")
    bot.run()

    assert [person["login"] for person in repo.issues[report]["assignees"]] == ["owner"]


@pytest.mark.parametrize("loss", LOSSES)
def test_a_question_on_a_persons_issue_is_found_again(bot, repo, loss):
    number = repo.open("Drop the old format?")
    repo.label(number, "needs-decision")
    bot.run()
    lose(bot, loss)

    repo.comment(number, "yes")
    bot.run()

    assert repo.issues[number]["labels"] == []
    assert len(repo.bot_comments(number)) == 2


@pytest.mark.parametrize("answer", ["yes", "/six6 approve"])
def test_a_question_whose_finding_has_ended_is_closed_with_a_word(bot, repo, answer):
    number = bot.asked()
    bot.delete_branch()
    repo.ci("success")

    repo.comment(number, answer)
    bot.run()

    (word,) = repo.bot_comments(number)
    assert "no longer holds this question" in word
    assert repo.issues[number]["state"] == "closed"


def test_a_number_never_takes_an_option_that_the_post_did_not_show(bot, repo):
    bot.variables["SIX6_CAN_RERUN"] = "false"
    number = bot.asked()
    bot.delete_branch()
    bot.variables["SIX6_CAN_RERUN"] = "true"

    repo.comment(number, "1")
    bot.run()

    assert repo.reruns == []
    assert "I did nothing" in repo.bot_comments(number)[0]


def test_a_yes_from_before_the_bot_was_installed_is_no_answer(new_bot, repo):
    number = repo.open("Drop the old format?")
    repo.label(number, "needs-decision")
    repo.order("approve", number)

    new_bot.run()

    assert repo.bot_comments(number) == []


@pytest.mark.parametrize("refuse", ["comment", "close"])
def test_a_refused_question_does_not_come_back_as_open(bot, repo, refuse):
    number = bot.asked()
    if refuse == "comment":
        repo.comment(number, "no")
    else:
        repo.close(number, "not_planned")
    bot.run()
    bot.delete_branch()

    bot.run()

    assert bot.decision()["status"] == "rejected"
    assert len(repo.bot_issues()) == 1
