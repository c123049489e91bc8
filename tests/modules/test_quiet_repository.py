"""The brief warns before GitHub switches off the schedule of a quiet public repository."""

import pytest

from tests.fakes.github import STATUS

ON_ACTIONS = {"GITHUB_WORKFLOW_REF": "owner/project/.github/workflows/tick.yml@refs/heads/main"}
WARNING = "GitHub may switch off the bot's schedule"


def test_it_warns_two_weeks_ahead_until_somebody_commits(bot, repo, clock):
    clock.advance(days=45)
    assert WARNING not in bot.run(**ON_ACTIONS).out
    clock.advance(days=2)
    assert f"{WARNING} on 1 May, after 60 days with no commit to main" in bot.run(**ON_ACTIONS).out
    assert "on 1 May" in repo.threads[STATUS]["body"]
    bot.commit("Fix a typo")
    assert WARNING not in bot.run(**ON_ACTIONS).out
    assert "on 1 May" not in repo.threads[STATUS]["body"]


@pytest.mark.slow
def test_the_warning_costs_one_change_and_no_request(bot, github, clock):
    def requests_of_a_run():
        github.requests.clear()
        bot.run(**ON_ACTIONS)
        return list(github.requests)

    clock.advance(days=45)
    requests_of_a_run()
    idle_requests = requests_of_a_run()
    clock.advance(days=2)
    writes = [request for request in requests_of_a_run() if request.startswith(("POST /repos", "PATCH"))]
    assert writes == [f"PATCH /repos/owner/project/issues/{STATUS}"]
    head = bot.head
    for _ in range(4):
        clock.advance(days=3)
        assert requests_of_a_run() == idle_requests
    assert bot.head == head


def test_a_schedule_that_was_enabled_again_gets_another_sixty_days(bot, clock):
    clock.advance(days=62)
    assert WARNING not in bot.run(**ON_ACTIONS).out
    clock.advance(days=50)
    assert f"{WARNING} on 30 June" in bot.run(**ON_ACTIONS).out


def test_a_new_fork_counts_from_the_day_it_was_made(new_bot, repo, clock):
    clock.advance(days=50)
    repo.created_at = clock.stamp()
    assert WARNING not in new_bot.run(**ON_ACTIONS).out
    clock.advance(days=50)
    assert WARNING in new_bot.run(**ON_ACTIONS).out


@pytest.mark.parametrize(
    ("is_private", "variables"),
    [(True, ON_ACTIONS), (False, {}), (False, {"GITHUB_WORKFLOW_REF": "owner/hub/.github/workflows/fleet.yml@main"})],
    ids=["private", "started by cron", "a fleet's member"],
)
def test_a_schedule_that_cannot_stop_gets_no_warning(new_bot, repo, clock, is_private, variables):
    repo.private = is_private
    clock.advance(days=50)
    assert WARNING not in new_bot.run(**variables).out
