"""Workflows that flap, hang, are named by `run-name`, have their history damaged, or stop for good."""

import json

import pytest

SHA = "f" * 40


def flap_once(bot, repo, clock, answer=""):
    """Lets a workflow fail twice and pass, and answers the question if one opens."""
    repo.flap()
    repo.flap()
    bot.run()
    if answer:
        repo.comment(repo.bot_issues()[-1]["number"], answer)
    clock.advance(hours=6)
    repo.flap()
    bot.run()


class TestFlapping:
    @pytest.mark.slow
    @pytest.mark.parametrize("answer", ["no", ""])
    def test_it_is_asked_about_once(self, bot, repo, clock, answer):
        flap_once(bot, repo, clock, answer)
        flap_once(bot, repo, clock)
        repo.ci("failure", "failure", name="Nightly", sha="e" * 40)
        assert "has flapped like this before" in bot.run().out
        assert len(repo.bot_issues()) == 1

    @pytest.mark.slow
    def test_a_no_outlasts_the_old_streaks(self, bot, repo, clock, monkeypatch):
        monkeypatch.setattr("six6_bot.ci.history._MOST_PAST_FAILURES", 2)
        for answer in ("no", "", "", ""):
            flap_once(bot, repo, clock, answer)
        assert len(repo.bot_issues()) == 1
        assert bot.read("data/ci.json").count('"fix"') == 2

    @pytest.mark.parametrize(
        ("failures", "details", "days"),
        [
            (2, {"name": "Nightly"}, 0),
            (4, {"name": "Nightly", "sha": SHA}, 0),
            (2, {"name": "Other", "sha": SHA}, 0),
            (2, {"name": "Nightly", "sha": "e" * 40}, 2),
        ],
        ids=["several commits", "longer", "another workflow", "a new commit that stays red"],
    )
    def test_a_no_hides_no_real_failure(self, bot, repo, clock, failures, details, days):
        flap_once(bot, repo, clock, "no")
        repo.ci(*["failure"] * failures, **details)
        bot.run()
        clock.advance(days=days)
        bot.run()
        assert len(repo.bot_issues()) == 2


class TestHanging:
    def test_runs_that_time_out_are_asked_about_until_one_passes(self, bot, repo):
        for _ in range(3):
            assert not repo.bot_issues()
            repo.time_out()
            bot.run()
        [question] = repo.bot_issues()
        assert "CI hangs on main" in question["title"]
        assert "has timed out 3 times" in question["body"]
        repo.ci("success")
        assert "green again" in bot.run().err

    def test_time_outs_beyond_the_first_page_count(self, local_bot, repo):
        for _ in range(3):
            repo.ci(*["success"] * 100, name="Other")
            repo.time_out()
        assert "CI on main hangs" in local_bot.run().out

    @pytest.mark.parametrize(
        ("lengths", "pause"), [([20] * 10, 0), ([5, 31, 12, 50, 8, 20], 90), ([1] * 10, 90)], ids=str
    )
    def test_runs_that_were_replaced_or_cancelled_by_hand_are_nothing(self, bot, repo, clock, lengths, pause):
        head = bot.head
        for minutes in lengths:
            repo.ci("cancelled", minutes=minutes)
            clock.advance(minutes=minutes + pause)
        bot.run()
        assert bot.head == head

    @pytest.mark.parametrize("is_busy", [False, True])
    def test_without_times_only_a_long_row_that_nothing_replaced_counts(self, local_bot, repo, is_busy):
        repo.ci(*["cancelled"] * 10, updated_at=None)
        if is_busy:
            repo.ci(None, status="in_progress")
        local_bot.run()
        assert bool(local_bot.findings("ci")) != is_busy


@pytest.mark.parametrize(("is_known", "name"), [(True, "Deploy"), (False, "deploy.yml")])
def test_a_run_name_is_not_the_workflows_name(local_bot, repo, github, is_known, name):
    repo.ci("failure", name="Deploy", run_name="Deploy by ann: fix parser")
    repo.ci("failure", name="Deploy", run_name="six6: bump")
    if not is_known:
        repo.workflow_names.clear()
    assert f"{name} on main has failed 2 times" in local_bot.run().out


def without_a_failure(text):
    stored = json.loads(text)
    [workflow] = stored["repos"]["owner/project"]["workflows"].values()
    del workflow["streak"]["failures"][0]
    return json.dumps(stored)


DAMAGE = {
    "cut off": lambda text: text[:-30],
    "emptied": lambda _text: "{}",
    "a run deleted": without_a_failure,
    "a result": lambda text: text.replace('"failed"', '"fine"'),
    "a key": lambda text: text.replace('"commit"', '"comet"'),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_history_is_not_green_and_not_a_new_fault(bot, repo, damage):
    bot.asked()
    bot.edit_state("data/ci.json", DAMAGE[damage])
    assert "CI on main has failed 2 times" in bot.run("tick").out
    repo.ci("failure")
    assert "CI on main has failed 3 times" in bot.run().out
    assert [issue["state"] for issue in repo.bot_issues()] == ["open"]
    assert "green again" not in bot.everything()


def test_a_lost_success_is_read_again(bot, repo):
    bot.asked()
    while_red = bot.read("data/ci.json")
    repo.ci("success")
    bot.run()
    bot.edit_state("data/ci.json", lambda _text: while_red)
    repo.ci("failure", name="Other")
    bot.run()
    assert not bot.findings("ci")


def test_a_long_streak_is_counted_whole_and_stored_short(bot, repo):
    bot.asked()
    for total in (32, 62):
        repo.ci(*["failure"] * 30)
        assert f"CI on main has failed {total} times since {repo.runs[0]['head_sha'][:7]}" in bot.run().out
    assert bot.read("data/ci.json").count('"failed"') == 20
    repo.ci("success")
    assert "green again" in bot.run().err
    assert len(repo.bot_issues()) == 1


def test_workflows_that_broke_on_one_commit_are_one_fault(local_bot, repo):
    for name in ("CI", "Lint", "CI", "Lint"):
        repo.ci("failure", name=name, sha=SHA)
    assert "CI and Lint on main have failed 2 times since fffffff" in local_bot.run().out


@pytest.mark.parametrize(("attempt", "recommended"), [(1, "Re-run the failed jobs"), (2, "Track it")])
def test_a_rerun_is_recommended_only_if_none_was_tried(bot, repo, attempt, recommended):
    repo.ci("failure", "failure", run_attempt=attempt)
    bot.run()
    decision = bot.decision()
    assert decision["options"][decision.get("recommended", 1) - 1]["name"] == recommended


def test_a_renamed_default_branch_takes_its_failures_along(bot, repo):
    question = bot.asked()
    repo.rename_branch("trunk")
    repo.ci("failure")
    assert "has failed" not in bot.run().out
    assert "The default branch is no longer main" in repo.bot_comments(question)[-1]
    repo.ci("failure")
    assert "CI on trunk has failed 2 times" in bot.run().out


def test_a_workflow_that_is_switched_off_goes_with_the_next_news(bot, repo):
    question = bot.asked()
    repo.disabled_workflows.add(repo.runs[0]["workflow_id"])
    repo.ci("failure", name="Other")
    assert "has failed" not in bot.run().out
    assert "switched off" in repo.bot_comments(question)[-1]
