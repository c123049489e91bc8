"""A first run learns of every open thread, however old, and says nothing false while part of them is unread."""

import pytest

from tests.threads.test_pull_requests import assert_idle, owed


def test_a_first_run_finds_what_has_waited_for_months_and_asks_nothing(new_bot, github, repo, clock):
    crash = repo.open("Segfault on start")
    repo.comment(crash, "Same here", by="other")
    repo.comment(repo.open("The kettle is slow"), "That is by design.")
    repo.label(repo.open("The oven is cold"), "bug")
    self_labelled = repo.open("The grill smokes")
    repo.label(self_labelled, "bug", by="user")
    pull = repo.open_pull("Descale the kettle")
    repo.review(repo.open_pull("Polish the kettle"), "CHANGES_REQUESTED", "Not with sand.")
    repo.close(repo.open("Long settled"))
    clock.advance(days=170)

    new_bot.run()

    assert owed(new_bot) == {crash: "report", self_labelled: "report", pull: "unreviewed"}
    assert github.writes == []
    assert "Long settled" not in new_bot.six6("status", "--all").out
    assert_idle(new_bot)


@pytest.mark.slow
def test_a_small_budget_takes_several_runs_and_calls_no_answered_thread_unanswered(new_bot, github, repo, clock):
    github.page_size = 4
    new_bot.settings("senses:\n  requests_per_source: 3\n")
    waiting = []
    for index in range(4):
        repo.comment(repo.open(f"Answered {index}"), "That is by design.")
        repo.review(repo.open_pull(f"Reviewed {index}"), "CHANGES_REQUESTED", "This leaks.")
        waiting += [repo.open(f"Report {index}"), repo.open_pull(f"Change {index}", by=f"cook{index}")]
    clock.advance(days=170)

    assert "still unread" in new_bot.run().out
    for _ in range(20):
        assert set(owed(new_bot)) <= set(waiting)
        if "still unread" not in new_bot.run().out:
            break

    assert sorted(owed(new_bot)) == waiting
    assert_idle(new_bot)
