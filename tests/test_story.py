"""From a fork's first run to a decision made by comment. Each run is its own process in a new shallow clone."""

import pytest

from tests.fakes.deployment import git

pytestmark = pytest.mark.real_git


def run(bot, *arguments, **variables):
    process = bot.start(*arguments, **variables)
    out, err = process.communicate()
    assert process.returncode == 0, err
    return out


def test_red_ci_in_a_watched_project_is_asked_once_and_a_no_holds(new_bot, github, clock, tmp_path):
    bot, home, watched = new_bot, new_bot.repo, github.repo("upstream/tool")
    bot.settings("watch: [upstream/tool]\n")
    watched.ci("success")

    assert "tool, Monday 2 March: nothing needs you" in run(bot)
    assert "senses: Began to watch owner/project and upstream/tool" in bot.log()
    roots = [git(bot.origin, "rev-list", "--max-parents=0", branch) for branch in ("main", "six6-state")]
    assert roots[0] != roots[1]

    watched.ci("failure", sha="4f2a9c1" + "0" * 33)
    run(bot)
    assert not home.issues

    watched.ci("failure")
    summary = tmp_path / "summary.md"
    run(bot, GITHUB_STEP_SUMMARY=str(summary))
    [question] = home.issues.values()
    assert question["labels"] == [{"name": "needs-decision"}]
    assert [person["login"] for person in question["assignees"]] == ["owner"]
    assert all(failed["html_url"] in question["body"] for failed in watched.runs[1:])
    assert "1. **Track it** (recommended)" in question["body"]
    assert "Re-run" not in question["body"], "the token cannot act in a watched repository"
    assert "With no reply by 9 March" in question["body"]
    assert "tick: CI on main has failed 2 times since 4f2a9c1" in bot.log().splitlines()
    assert question["html_url"] in bot.read("README.md")
    assert question["html_url"] in summary.read_text()

    # The comment's own run is cancelled, and the schedule is dropped for days.
    clock.advance(days=3)
    home.comment(1, "/six6 reject we are replacing this CI\r\n")
    clock.advance(days=2)
    run(bot)
    run(bot, "autoloop")
    assert len(home.bot_comments(1)) == 1
    assert (question["state"], question["state_reason"]) == ("closed", "not_planned")
    assert bot.decision()["answer"]["why"] == "we are replacing this CI"

    clock.advance(days=20)
    watched.ci("failure", "failure", "failure")
    assert "decided on 5 March: No" in run(bot)
    assert len(home.issues) == 1
    assert all("/owner/project/" in write for write in github.writes)
    assert run(bot, "validate").startswith("The settings and the state are valid")


def test_an_idle_run_spends_nothing(bot, github, repo, model, clock):
    repo.private = True
    bot.variables |= model.variables
    repo.comment(repo.open("How do I brew?"), "Like this.")
    number = bot.asked()
    clock.advance(hours=7)
    bot.run()
    head, calls = bot.head, len(model.requests)
    assert calls
    repo.ci("failure", "failure", name="six6 tick")
    repo.ci("success", name="Nightly")

    for hours in (1, 12, 72):
        clock.advance(hours=hours)
        github.requests.clear()
        process = bot.start(PYTHONPROFILEIMPORTTIME="1")
        out, imports = process.communicate()
        assert (process.returncode, bot.head, len(model.requests), github.writes) == (0, head, calls, [])
        assert len(github.requests) <= 10
        assert "pydantic" in imports
        assert "openai" not in imports
        assert f"issues/{number}" in out
