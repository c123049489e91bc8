"""A replay from the API reads reviews, old open threads and Discussions, and shows each from its own time."""

from datetime import timedelta

import pytest

from tests.fakes.deployment import six6
from tests.fakes.github import TOKEN


@pytest.fixture
def replay(tmp_path, github, clock):
    """A function that replays the last four weeks of owner/project, and returns the result."""

    def run_command(code=0):
        variables = {"GITHUB_API_URL": github.url, "GITHUB_TOKEN": TOKEN, "SIX6_NOW": clock.stamp()}
        first_day = f"{clock.now - timedelta(days=28):%Y-%m-%d}"
        flags = ("--from", first_day, "--step", "1d", "--base-dir", "out")
        result = six6(tmp_path, variables, "replay", "owner/project", *flags)
        assert result.code == code, result.err
        return result

    return run_command


def mornings_with(tmp_path, words):
    return sum(words in brief.read_text() for brief in (tmp_path / "out/briefs").iterdir())


@pytest.mark.slow
def test_a_pull_request_is_listed_only_while_it_was_the_maintainers_turn(replay, tmp_path, github, repo, clock):
    number = repo.open_pull("Descale the kettle")
    repo.open_pull("Polish the kettle", draft=True)
    clock.advance(days=7)
    repo.review(number, "CHANGES_REQUESTED", on_lines=["This leaks."])
    clock.advance(days=7)
    repo.push(number)
    clock.advance(days=7)
    replay()
    assert 0 < mornings_with(tmp_path, "Nobody has reviewed it") < 7
    assert 0 < mornings_with(tmp_path, "pushed") < 7
    assert mornings_with(tmp_path, "Polish the kettle") == 0
    assert not github.writes


@pytest.mark.slow
def test_the_issues_of_a_deployed_bot_are_not_read_as_reports(replay, tmp_path, bot, repo, clock):
    repo.open("Segfault when the lid opens")
    clock.advance(days=3)
    bot.run()
    assert repo.bot_issues()
    clock.advance(days=3)
    replay()
    threads = "".join(path.read_text() for path in (tmp_path / "out/data").glob("threads/**/*.jsonl"))
    assert "Segfault when the lid opens" in threads
    assert "Who takes" not in threads
    assert "six6 status" not in threads


@pytest.mark.slow
def test_an_old_open_thread_comes_with_its_past(replay, repo, clock):
    repo.open("The lid squeaks")
    repo.comment(repo.open("The spout drips"), "That is by design.")
    clock.advance(days=400)
    for number in (1, 2):
        repo.comment(number, "+1", by="guest")
    brief = replay().out
    assert "The lid squeaks" in brief
    assert "The spout drips" not in brief


@pytest.mark.slow
def test_a_question_in_discussions_is_listed_until_it_was_answered(replay, tmp_path, repo, clock):
    answered = repo.discuss("How do I descale it?")
    repo.discuss("Which tea is best?")
    clock.advance(days=10)
    repo.choose_answer(answered)
    clock.advance(days=10)
    replay()
    assert 0 < mornings_with(tmp_path, "How do I descale it?") < mornings_with(tmp_path, "Which tea is best?")


@pytest.mark.slow
def test_at_the_rate_limit_it_stops_and_the_same_command_goes_on(replay, github, repo, clock, tmp_path):
    for index in range(25):
        repo.review(repo.open_pull(f"Change {index}"), "CHANGES_REQUESTED", "This leaks.")
    repo.open("The lid squeaks")
    clock.advance(days=14)
    github.graphql.points_left = 1000
    for _ in range(3):
        github.during(
            "POST", "/graphql", lambda: setattr(github.graphql, "points_left", github.graphql.points_left - 270)
        )
    assert "Run the same command in an hour" in replay(code=1).err
    github.graphql.points_left = 1000
    replay()
    assert mornings_with(tmp_path, "The lid squeaks") > 0
    assert mornings_with(tmp_path, "Change 1") == 0
    assert sorted(github.graphql.threads_read()) == list(range(1, 27))


def test_without_a_token_it_says_how_to_give_one(tmp_path, github):
    result = six6(tmp_path, {"GITHUB_API_URL": github.url}, "replay", "owner/project")
    assert result.code == 2
    assert "GITHUB_TOKEN=$(gh auth token) six6 replay owner/project" in result.err
    assert github.requests == []


@pytest.mark.slow
def test_a_daily_step_writes_a_brief_for_every_day(replay, tmp_path, repo, clock):
    repo.open("The lid squeaks")
    clock.advance(days=1)
    replay()
    assert len(list((tmp_path / "out/briefs").iterdir())) == 29
