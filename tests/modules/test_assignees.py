"""In an organisation that names no deciders, a question still notifies somebody."""

import pytest


@pytest.mark.parametrize(("event", "actor"), [("schedule", "writer"), ("issue_comment", "stranger")])
def test_a_question_goes_to_whoever_started_the_bot(new_bot, repo, event, actor):
    repo.owner_type = "Organization"
    new_bot.run(GITHUB_EVENT_NAME="workflow_dispatch", GITHUB_ACTOR="writer")
    repo.ci("failure", "failure")

    new_bot.run(GITHUB_EVENT_NAME=event, GITHUB_ACTOR=actor)

    [question] = repo.bot_issues()
    assert [person["login"] for person in question["assignees"]] == ["writer"]
