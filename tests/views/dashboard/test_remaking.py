"""The page in a local mind's folder follows the mind, so that a reload shows what a command has done."""

import pytest

from tests.views.dashboard.reading import Page, paste_for


def reloaded(mind):
    return Page(mind.base / "dashboard.html")


def test_each_of_its_commands_remakes_it(mind):
    mind.run("dashboard")
    paste_for(mind, reloaded(mind).command("run"))
    assert reloaded(mind).state == "Well"
    paste_for(mind, reloaded(mind).command("remember"))
    assert "Your fact" in reloaded(mind).rows("memory")[0]
    paste_for(mind, reloaded(mind).command("idea"))
    assert "Your idea" in reloaded(mind).rows("seeds")[0]


def test_an_answered_question_leaves_it(local_bot, repo):
    repo.ci("failure", "failure")
    local_bot.run()
    local_bot.run("dashboard")
    paste_for(local_bot, reloaded(local_bot).command("comment"))
    assert reloaded(local_bot).rows("decisions")[0].startswith("approved")


def test_of_the_idle_runs_only_a_days_first_remakes_it(local_bot, clock):
    clock.advance(days=46)
    local_bot.run("dashboard")
    assert reloaded(local_bot).state == "Silent"
    local_bot.run()
    assert reloaded(local_bot).state == "Well"
    page = local_bot.read("dashboard.html")
    clock.advance(hours=1)
    local_bot.run()
    local_bot.run("status")
    assert local_bot.read("dashboard.html") == page


def test_a_run_that_fails_shows_on_it(local_bot, monkeypatch):
    def fail(_run):
        raise OSError("Out of tea")

    local_bot.run("dashboard")
    monkeypatch.setattr("six6_bot.runtime.run.Run.execute", fail)
    local_bot.run(code=1)
    assert "The last run failed. OSError: Out of tea" in reloaded(local_bot).text("alerts")


@pytest.mark.parametrize("text", ["", "<p>My own page</p>", '<meta name="six6-mind" content="live">'])
def test_no_page_is_made_unasked_and_no_other_is_replaced(mind, text):
    if text:
        mind.write("dashboard.html", text)
    mind.remember("We release on Mondays")
    assert mind.read("dashboard.html") == text


def test_a_page_that_cannot_be_written_does_not_fail_the_command(mind):
    mind.run("dashboard")
    (mind.base / ".dashboard.html.draft").mkdir()
    result = mind.six6("remember", "We release on Mondays")
    assert result.code == 0
    assert "The dashboard is not up to date" in result.err
