"""A job that fails and then passes on one commit has one line in the brief, with its rate."""

import pytest


def flake(repo, *jobs):
    """Adds a run in which these jobs failed, and passed when they were started again."""
    repo.ci("failure")
    for job in jobs:
        repo.job(job)
    repo.job("lint", "success")
    repo.try_again("success")
    for job in [*jobs, "lint"]:
        repo.job(job, "success")


def flaky_lines(bot):
    bot.run()
    return [line for line in bot.read("NOW.md").splitlines() if "is flaky" in line]


def test_reruns_between_two_runs_of_the_bot_give_one_line_and_no_question(bot, repo, clock):
    for _ in range(2):
        repo.ci("success", "success", "success")
        flake(repo, "test")
        clock.advance(days=1)
    [line] = flaky_lines(bot)
    assert 'The job "test" of CI is flaky' in line
    assert "in 2 of 8 runs (25%) from 2 March to 3 March" in line
    assert repo.bot_issues() == []


def test_the_rate_adds_up_over_the_bots_runs(bot, repo):
    flake(repo, "test")
    bot.run()
    repo.ci("success", "success")
    flake(repo, "test")
    [line] = flaky_lines(bot)
    assert "2 of 4 runs (50%)" in line


@pytest.mark.parametrize(("second_commit", "lines"), [("a" * 40, 1), ("b" * 40, 0)])
def test_a_new_run_that_passes_counts_only_on_the_same_commit(bot, repo, second_commit, lines):
    repo.ci("failure", sha="a" * 40)
    repo.job()
    repo.ci("success", sha=second_commit)
    repo.job(conclusion="success")
    assert len(flaky_lines(bot)) == lines


@pytest.mark.parametrize(
    ("first", "second"), [("failure", "failure"), ("failure", "skipped"), ("cancelled", "success")]
)
def test_a_job_is_flaky_only_if_it_failed_and_then_passed(bot, repo, first, second):
    repo.ci("failure")
    repo.job(conclusion=first)
    repo.job("lint", "success")
    repo.try_again("success")
    repo.job(conclusion=second)
    repo.job("lint", "success")
    assert flaky_lines(bot) == []


def test_a_matrix_is_one_line_about_its_worst_job(bot, repo):
    flake(repo, "test (linux)", "test (mac)", "test (windows)")
    flake(repo, "test (windows)")
    [line] = flaky_lines(bot)
    assert '"test (windows)"' in line
    assert "2 other jobs flaked too" in line


def test_the_line_goes_two_weeks_after_the_last_flake(bot, repo, clock):
    flake(repo, "test")
    clock.advance(days=13)
    assert len(flaky_lines(bot)) == 1
    clock.advance(days=2)
    assert flaky_lines(bot) == []


def test_a_rerun_is_looked_at_once(bot, repo, github):
    flake(repo, "test")
    bot.run()
    head = bot.head
    repo.ci("success")
    github.requests.clear()
    bot.run()
    assert [request for request in github.requests if "/jobs" in request] == []
    assert bot.head == head
