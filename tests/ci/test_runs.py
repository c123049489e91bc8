"""Whether CI is red does not depend on how many runs there are, or on the order in which they finish."""

import pytest


def bury_under_green_runs(repo, clock, runs=105):
    """Adds passing runs of another workflow, by default enough to fill the first page."""
    for _ in range(runs):
        clock.advance(hours=1)
        repo.ci("success", name="Nightly", event="schedule")


def test_failures_beyond_the_first_page_are_found(local_bot, repo, clock):
    repo.ci("failure", "failure")
    bury_under_green_runs(repo, clock)
    assert "CI on main has failed 2 times" in local_bot.run().out


def test_a_rerun_that_passes_beyond_the_first_page_ends_the_fault(local_bot, repo, clock):
    repo.ci("failure", "failure")
    local_bot.run()
    failed = repo.runs[-1]
    bury_under_green_runs(repo, clock)
    local_bot.run()
    failed.update(run_attempt=2, conclusion="success")
    assert "CI on main is green again" in local_bot.run().err


@pytest.mark.parametrize(
    ("results", "red"),
    [
        (["success", "failure", "failure"], True),
        (["failure", "success", "failure"], False),
        (["failure", "failure", "success"], False),
    ],
)
@pytest.mark.parametrize("last_to_finish", [0, 1, 2])
def test_the_order_in_which_runs_finish_changes_nothing(local_bot, repo, results, red, last_to_finish):
    repo.ci(*results)
    repo.runs[last_to_finish].update(status="in_progress", conclusion=None)
    local_bot.run()
    repo.runs[last_to_finish].update(status="completed", conclusion=results[last_to_finish])
    local_bot.run()
    assert bool(local_bot.findings("ci")) == red


def test_any_number_of_green_runs_leaves_the_bot_idle_and_cheap(bot, repo, github, clock):
    repo.private = True
    repo.ci("failure", "success")
    bot.run()
    head = bot.head
    bury_under_green_runs(repo, clock, 450)
    github.requests.clear()
    bot.run()
    assert len(github.requests) <= 11
    assert bot.head == head


@pytest.mark.parametrize("deleted", [True, False])
def test_a_red_workflow_stays_in_the_brief_until_it_is_deleted(local_bot, repo, clock, deleted):
    repo.ci("failure", "failure")
    local_bot.run()
    if deleted:
        repo.deleted_workflows = {repo.runs[0]["workflow_id"]}
    clock.advance(days=40)
    local_bot.run()
    brief = local_bot.run().out
    if deleted:
        assert "CI on main has failed" not in brief
    else:
        assert "CI on main has failed" in brief
