"""A re-run that GitHub refuses is reported with its true cause, and leaves the question open."""

import pytest


@pytest.mark.parametrize(
    ("message", "is_about_permission"),
    [
        ("This workflow run cannot be retried", False),
        ("Unable to retry this workflow run because it was created over a month ago", False),
        ("This workflow is already running", False),
        ("Resource not accessible by personal access token", True),
        ("Must have admin rights to Repository.", True),
    ],
)
def test_the_cause_is_named_and_another_option_can_be_chosen(bot, repo, message, is_about_permission):
    question = bot.asked()
    repo.rerun_refusal = message
    repo.comment(question, "1")
    bot.run(code=1)
    [reply] = repo.bot_comments(question)
    assert message in reply
    assert ("actions: write" in reply) == is_about_permission
    assert repo.issues[question]["state"] == "open"
    repo.comment(question, "2")
    bot.run()
    assert repo.bot_issues()[-1]["title"] == "Fix CI on main"
    assert repo.issues[question]["state"] == "closed"


@pytest.mark.slow
def test_the_bot_is_idle_afterwards_and_the_rerun_can_be_chosen_again(bot, repo):
    question = bot.asked()
    repo.rerun_refusal = "This workflow is already running"
    repo.comment(question, "yes")
    bot.run(code=1)
    bot.run()
    head = bot.head
    bot.run()
    assert bot.head == head
    repo.rerun_refusal = ""
    repo.comment(question, "yes")
    bot.run()
    assert repo.reruns == [repo.runs[-1]["id"]]
    assert repo.issues[question]["state"] == "closed"
