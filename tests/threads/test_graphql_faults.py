"""What GitHub refuses or cannot give in time costs only that, and the bot says what it has not seen."""

import pytest

from tests.threads.test_pull_requests import assert_idle, owed, run_a_week_later, unseen


def not_seen(bot):
    """Returns what the health file says was not seen, after checking that all is well."""
    unseen(bot)
    return " ".join(check["message"] for check in bot.json("data/health.json")["checks"] if check.get("unseen"))


def threads_in(query):
    return query.count("Thread }")


@pytest.mark.parametrize("is_classic_token", [False, True])
def test_a_team_that_the_token_may_not_read_costs_only_its_name(bot, github, repo, is_classic_token):
    github.graphql.lacks_read_org = is_classic_token
    numbers = [repo.open_pull(f"Change {index}", by=f"author{index}") for index in range(8)]
    for number in numbers:
        repo.request_review(number, "owner/core")
    github.graphql.queries.clear()
    run_a_week_later(bot)
    assert owed(bot) == dict.fromkeys(numbers, "unreviewed")
    assert len(github.graphql.queries) <= 3
    assert "Teams that are asked for a review" in not_seen(bot)
    assert_idle(bot)


def test_a_thread_whose_reviews_are_refused_is_not_called_unreviewed(bot, github, repo):
    github.graphql.refused_fields = {"reviews"}
    repo.review(repo.open_pull("Descale the kettle"), "CHANGES_REQUESTED", "This leaks.")
    report = repo.open("The kettle is slow")
    run_a_week_later(bot)
    assert owed(bot) == {report: "report"}
    assert "`reviews`" in not_seen(bot)


@pytest.mark.parametrize("fault", ["times_out", "is_too_large"])
def test_a_batch_that_is_too_much_for_github_is_asked_for_in_smaller_ones(bot, github, repo, fault):
    numbers = [repo.discuss(f"Question {index}") for index in range(9)]
    setattr(github.graphql, fault, lambda query: threads_in(query) > 2)
    run_a_week_later(bot)
    assert owed(bot) == dict.fromkeys(numbers, "question")
    assert "token" not in not_seen(bot)


def test_a_listing_that_times_out_asks_for_a_shorter_page(bot, github, repo):
    number = repo.discuss("How do I descale?")
    github.graphql.times_out = lambda query: "discussions(first: 100" in query
    run_a_week_later(bot)
    assert owed(bot) == {number: "question"}


def test_a_listing_that_always_times_out_is_a_warning_and_the_rest_is_read(bot, github, repo):
    repo.discuss("How do I descale?")
    report = repo.open("Crash in the oven")
    github.graphql.times_out = lambda query: "discussions(" in query
    assert "could not be listed in time" in bot.run().out
    assert bot.json("data/health.json")["status"] == "warn"
    assert owed(bot) == {report: "report"}

    size = len(bot.read("data/cursors.json"))
    for _ in range(2):
        bot.run()
    assert len(bot.read("data/cursors.json")) <= size


@pytest.mark.slow
def test_a_thread_that_times_out_alone_is_named_skipped_and_tried_again_the_next_day(bot, github, repo):
    slow, other = (repo.open(f"Crash in the {part}") for part in ("oven", "fridge"))
    github.graphql.times_out = lambda query: f"(number: {slow}) {{ ...IssueMark ...IssueThread" in query
    for _ in range(4):
        bot.run()
    assert list(owed(bot)) == [other]
    assert f"#{slow} in owner/project" in not_seen(bot)

    github.graphql.times_out = None
    bot.clock.advance(days=1)
    bot.run()
    assert sorted(owed(bot)) == [slow, other]


def test_an_older_server_is_asked_without_the_new_fields(bot, github, repo):
    github.graphql.is_older_server = True
    number = repo.open("Crash in the oven")
    bot.run()
    assert owed(bot) == {number: "report"}


def test_a_run_leaves_some_of_the_hours_points_and_the_next_goes_on(bot, github, repo):
    number = repo.open("Crash in the oven")
    github.graphql.points_left = 201
    bot.run()
    assert github.graphql.points_left == 200

    github.graphql.points_left = 1000
    bot.run()
    assert owed(bot) == {number: "report"}


def test_a_listing_that_works_only_with_shorter_pages_moves_on_and_is_no_news(bot, github, repo):
    github.graphql.times_out = lambda query: "issues(first: 100" in query
    number = repo.open("Plans", by="owner")
    run_a_week_later(bot)
    assert bot.json("data/cursors.json")["threads"][repo.name]["since"]["issue"] > repo.threads[number]["updated_at"]

    head = bot.head
    bot.run()
    assert bot.head == head


def test_checks_that_are_refused_one_by_one_are_not_asked_for_in_every_run(bot, github, repo):
    github.graphql.refused_fields = {"conclusion", "status"}
    repo.check(repo.open_pull("Descale the kettle"), "failure")
    run_a_week_later(bot)
    assert owed(bot) == {}
    assert "`checks: read`" in unseen(bot)

    github.graphql.queries.clear()
    bot.run()
    assert github.graphql.threads_read() == []


def test_a_field_that_failed_once_is_asked_for_again_the_next_day(bot, github, repo):
    github.graphql.refused_fields = {"reviews"}
    number = repo.open_pull("Descale the kettle")
    bot.run()

    github.graphql.refused_fields = set()
    run_a_week_later(bot)
    assert owed(bot) == {number: "unreviewed"}
    assert "`reviews`" not in not_seen(bot)


def test_a_refused_listing_does_not_take_along_a_thread_that_lacks_one_field(bot, github, repo, monkeypatch):
    answer = github.graphql.answer

    def with_the_errors_of_later_parts(body, login):
        reply = answer(body, login)
        if "discussions(" in body["query"]:
            path = ["repository", "part3", "last", "nodes", 0, "commit", "statusCheckRollup"]
            reply["errors"].append({"type": "FORBIDDEN", "path": path, "message": "Resource not accessible"})
        return reply

    number = repo.open_pull("Descale the kettle")
    repo.has_discussions = True
    del github.scopes["discussions"]
    run_a_week_later(bot)
    monkeypatch.setattr(github.graphql, "answer", with_the_errors_of_later_parts)
    repo.pulls[number].mergeable = False
    bot.run()
    assert owed(bot) == {}
