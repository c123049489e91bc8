"""Questions in Discussions are read while they wait for an answer, and nothing is written on them."""

import pytest

from tests.fakes.deployment import github_variables
from tests.threads.test_catching_up import events
from tests.threads.test_pull_requests import assert_idle, owed, run_a_week_later


def test_an_unanswered_question_is_in_the_brief_and_is_never_taken_for_an_issue(bot, github, repo):
    number = repo.discuss("How do I descale the kettle?")
    repo.discuss("Look at my kettle", is_question=False)
    repo.choose_answer(repo.discuss("How do I boil water?"))
    assert "How do I descale the kettle?" in run_a_week_later(bot).out
    assert_idle(bot)
    assert owed(bot) == {number: "question"}
    assert not any(request.endswith(f"/issues/{number}") for request in github.requests)


ENDINGS = {
    "answer": lambda repo, number: repo.choose_answer(number),
    "close": lambda repo, number: repo.close_discussion(number),
    "deletion": lambda repo, number: repo.discussions.pop(number),
    "other category": lambda repo, number: repo.edit(repo.discussions[number], is_question=False),
    "switched off": lambda repo, number: setattr(repo, "has_discussions", False),
    "maintainer": lambda repo, number: repo.comment_on_discussion(number, "Use vinegar."),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_question_leaves_when_it_no_longer_waits(bot, github, repo, ending):
    number = repo.discuss("How do I descale the kettle?")
    repo.discuss("Look at my kettle", is_question=False)
    github.page_size = 1
    run_a_week_later(bot)
    ENDINGS[ending](repo, number)
    bot.run()
    assert owed(bot) == {}


def test_a_question_returns_when_its_author_answers_in_a_reply_or_it_is_reopened(bot, repo):
    number = repo.discuss("How do I descale the kettle?")
    question = repo.comment_on_discussion(number, "Which kettle do you have?")
    run_a_week_later(bot)
    assert owed(bot) == {}

    repo.comment_on_discussion(number, "The steel one.", by="user", reply_to=question)
    run_a_week_later(bot)
    assert list(owed(bot)) == [number]

    repo.close_discussion(number)
    bot.run()
    repo.edit(repo.discussions[number], closed_at=None, title="How do I descale steel?")
    assert "descale steel" in bot.run().out
    assert list(owed(bot)) == [number]


def test_a_command_in_a_discussion_is_not_obeyed(bot, github, repo):
    repo.comment_on_discussion(repo.discuss("How do I descale the kettle?"), "/six6 help")
    bot.run()
    assert github.writes == []


@pytest.mark.slow
def test_old_questions_are_found_over_several_runs_as_background(mind, github, repo, clock):
    mind.variables = github_variables(github, repo)
    mind.settings("senses:\n  requests_per_source: 3\n")
    github.page_size = 2
    numbers = [repo.discuss(f"Question {index}") for index in range(7)]
    clock.advance(days=170)
    for _ in range(8):
        mind.run()
    assert sorted(owed(mind)) == numbers
    assert all(question["background"] for question in events(mind, "discussion"))


def test_discussions_that_are_no_questions_do_not_crowd_out_the_watch_on_checks(bot, repo, monkeypatch):
    monkeypatch.setattr("six6_bot.threads.reader._MOST_UNSETTLED_MARKS_KEPT", 2)
    number = repo.open_pull("Descale the kettle")
    repo.check(number, "failure")
    for index in range(2):
        repo.discuss(f"Look at my kettle {index}", is_question=False)
    run_a_week_later(bot)

    repo.check(number, "success")
    run_a_week_later(bot)
    assert owed(bot) == {number: "unreviewed"}


def test_a_deleted_comment_that_stays_for_its_replies_is_no_answer(bot, repo):
    number = repo.discuss("How do I descale the kettle?")
    answer = repo.comment_on_discussion(number, "Use vinegar.")
    bot.run()

    repo.edit(answer, body="", deleted_at=bot.clock.tick())
    repo.comment_on_discussion(number, "Same here.", by="other", reply_to=answer)
    run_a_week_later(bot)
    assert owed(bot) == {number: "question"}


@pytest.mark.slow
def test_a_question_that_was_skipped_is_not_named_once_discussions_are_off(bot, github, repo):
    repo.discuss("How do I descale the kettle?")
    github.graphql.times_out = lambda query: "...DiscussionThread" in query
    for _ in range(3):
        assert "did not give" in bot.run().out
    repo.has_discussions = False
    assert "did not give" not in bot.run().out
