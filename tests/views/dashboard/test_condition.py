"""What the top of the dashboard says about the bot itself: running, quiet, silent, broken or not started."""

import shutil

import pytest

from tests.fakes.deployment import git
from tests.fakes.model import error
from tests.views.dashboard.reading import page_of, paste_for

ALL_CLEAR = "Nothing needs you"


def test_a_bot_that_has_not_run_for_46_days_says_so_and_marks_past_deadlines(local_bot, repo, clock):
    repo.ci("failure", "failure")
    local_bot.run()
    assert "This date has passed" not in page_of(local_bot).text()
    clock.advance(days=46)
    page = page_of(local_bot)
    assert page.state == "Silent"
    assert "The bot has not run for 46 days" in page.text("alerts")
    assert "One decision, as of 2 Mar 2026" in page.text()
    assert "answer by 9 March This date has passed" in page.text("owed")
    assert "Every check passes" not in page.text("health")


def test_the_pulse_and_the_chart_of_a_silent_bot_end_with_its_last_run(local_bot, repo, clock):
    repo.open("Crash on save")
    local_bot.run()
    clock.advance(days=46)
    page = page_of(local_bot)
    assert [month for month, *_ in page.table("pulse-issues")] == ["Mar 2026 so far"]
    assert "April" not in page.text("thoughts")


def test_a_quiet_bot_is_well_although_its_state_is_as_old_as_a_dead_ones(local_bot, clock):
    clock.advance(days=20)
    health_before = local_bot.read("data/health.json")
    assert ALL_CLEAR not in page_of(local_bot).text()
    local_bot.run()
    assert local_bot.read("data/health.json") == health_before
    page = page_of(local_bot)
    assert page.state == "Well"
    assert ALL_CLEAR in page.text()
    assert "It has been quiet since 2 Mar 2026" in page.text("health")


def test_it_says_that_nobody_waits_only_while_that_is_so(bot, repo):
    assert "Nobody waits for you" in page_of(bot).text("owed")
    repo.open("Add a lid")
    bot.run()
    owed = page_of(bot).text("owed")
    assert "1 thread waits for a maintainer" in owed
    assert "Nobody waits" not in owed


def test_doctor_does_not_make_a_silent_bot_look_alive(local_bot, clock):
    clock.advance(days=46)
    local_bot.run("doctor")
    assert page_of(local_bot).state == "Silent"


@pytest.mark.parametrize("command", ["doctor", "init", "status"])
def test_a_bot_that_has_never_run_has_not_started(mind, command):
    mind.run(command)
    page = page_of(mind)
    assert page.state == "Not started"
    assert "The bot has not started" in page.text("alerts")
    assert ALL_CLEAR not in page.text()
    assert "Nobody waits" not in page.text()


def test_a_refused_token_is_at_the_top_until_a_run_succeeds(local_bot):
    local_bot.run(GITHUB_TOKEN="revoked")
    page = page_of(local_bot)
    assert page.state == "Needs care"
    assert "GitHub does not accept the token" in page.text("alerts")
    assert ALL_CLEAR not in page.text()
    local_bot.run()
    assert page_of(local_bot).state == "Well"


def test_a_bot_that_has_a_remote_and_never_had_a_token_says_that_github_is_unread(mind, clock):
    git(mind.checkout, "remote", "add", "origin", "git@github.com:owner/project.git")
    mind.run()
    clock.advance(days=5)
    assert "unread on GitHub since 2 March" in mind.run().out.partition("\n")[0]
    page = page_of(mind)
    assert page.state == "Needs care"
    assert "GitHub has been unread since 2 Mar 2026" in page.text("alerts")
    assert "because there is no token" in page.text("alerts")
    assert "nothing new" not in page.text()
    assert "Nobody waits" not in page.text()


@pytest.mark.slow
@pytest.mark.parametrize("token", ["", "revoked"])
def test_a_bot_that_loses_its_token_names_the_last_day_on_which_it_read(local_bot, repo, clock, token):
    repo.ci("failure", "failure")
    local_bot.run()
    for days, variables in [(3, {}), (1, {"GITHUB_TOKEN": token}), (2, {"GITHUB_TOKEN": token})]:
        clock.advance(days=days)
        local_bot.run(**variables)
    assert local_bot.six6("status", "--json").json["headline"].endswith("with GitHub unread since 5 March")
    assert "Read up to" not in local_bot.six6("status").out
    assert "GitHub has been unread since 5 Mar 2026" in page_of(local_bot).text("alerts")
    local_bot.run()
    assert "unread" not in page_of(local_bot).text()


def test_a_token_that_may_read_neither_issues_nor_pull_requests_leaves_github_unread(local_bot, repo, github, clock):
    repo.open_pull("Add a lid")
    clock.advance(days=7)
    local_bot.run()
    del github.scopes["pull-requests"]
    local_bot.run()
    assert "unread" not in page_of(local_bot).text("alerts")
    del github.scopes["issues"]
    clock.advance(days=20)
    local_bot.run()
    page = page_of(local_bot)
    assert "GitHub has been unread since 9 Mar 2026" in page.text("alerts")
    assert "since 2 March" in page.text("owed")
    assert "working day" not in page.text("owed")


def test_a_fork_that_cannot_read_its_project_says_so_and_one_that_misses_another_does_not(bot, github):
    github.repo("other/library")
    bot.settings("watch: [other/library, other/missing]")
    bot.run()
    assert "unread" not in page_of(bot).text("alerts")
    bot.settings("watch: [other/missing]")
    bot.run()
    assert "GitHub has been unread since 2 Mar 2026" in page_of(bot).text("alerts")


@pytest.mark.parametrize(("copy", "state"), [(shutil.copy, "Silent"), (shutil.copy2, "Well")])
def test_the_time_of_a_copied_file_is_not_taken_for_a_run(local_bot, clock, tmp_path, copy, state):
    clock.advance(days=46)
    local_bot.run()
    shutil.copytree(local_bot.base, tmp_path / "copy", copy_function=copy)
    assert page_of(local_bot, "--base-dir", tmp_path / "copy").state == state


def test_a_refused_model_key_shows_its_failed_calls_and_its_rest(local_bot_with_model, repo, model):
    model.always(error(401, "Incorrect API key"))
    repo.open("Crash on save")
    local_bot_with_model.run(code=1)
    calls = len(model.requests)
    page = page_of(local_bot_with_model)
    assert "refused the key" in page.text("alerts")
    assert "A model is resting until 2 Mar 2026, 15:00 UTC" in page.text("cost")
    assert page.table("cost")[-1][:3] == ["Total", str(calls), str(calls)]
    assert "No model call" not in page.text()


def test_a_pause_is_at_the_top_with_its_dates_and_the_way_to_end_it(local_bot):
    local_bot.six6("pause", "3d", GITHUB_ACTOR="owner")
    page = page_of(local_bot)
    assert page.state == "Paused"
    assert "Paused until 5 Mar 2026, by owner on 2 Mar 2026" in page.text("alerts")
    paste_for(local_bot, page.command("resume"))
    assert page_of(local_bot).state == "Well"


def test_a_damaged_state_gives_a_page_that_names_the_file(local_bot):
    local_bot.write("data/findings.json", "{cut off")
    page = page_of(local_bot, code=1)
    assert page.state == "Broken"
    assert "data/findings.json" in page.text("alerts")


def test_a_damaged_note_of_the_last_run_is_ignored(local_bot):
    local_bot.write(".cache/last-run.json", "{cut off")
    assert page_of(local_bot).state == "Well"


def test_a_job_is_explained_in_the_table_and_where_it_fails(local_bot, monkeypatch):
    def fail(_context):
        raise ValueError("Out of tea")

    monkeypatch.setattr("six6_bot.modules.tick.is_due", fail)
    local_bot.run(code=1)
    page = page_of(local_bot)
    assert "tick: Looks at what is new" in page.text("alerts")
    jobs = [job for job, _ in page.table("jobs")]
    assert {"tick", "autoloop", "outbox"} <= {job.split()[0] for job in jobs}
    assert all(job.endswith(".") for job in jobs)
