"""From a fork's first run to a decision made by comment. Each run is its own process in a new shallow clone."""

from importlib.util import find_spec

import pytest

from tests.fakes.deployment import git

pytestmark = pytest.mark.real_git

NOT_FOR_AN_IDLE_RUN = {
    *("json_repair", "markdown_it", "numpy", "openai", "rapidfuzz", "rich"),
    "six6_bot.agent.tools.threads",
    "six6_bot.cli.commands.show",
    "six6_bot.modules.assistant.answering",
    "six6_bot.modules.memory.notes",
    "six6_bot.modules.tick.aggregator",
    "six6_bot.modules.topic_lab.growth",
    "six6_bot.runtime.format_3",
}
"""The heavy libraries, and one module from each part of the bot that is imported on use."""


def run_in_a_process(bot, *arguments, **variables):
    """Runs the bot in a process of its own, checks that it succeeds, and returns what it printed."""
    process = bot.start(*arguments, **variables)
    out, err = process.communicate()
    assert process.returncode == 0, err
    return out


def test_red_ci_in_a_watched_project_is_asked_once_and_a_no_holds(new_bot, github, clock, tmp_path):
    bot = new_bot
    repo = bot.repo
    watched = github.repo("upstream/tool")
    bot.settings("watch: [upstream/tool]\n")
    watched.ci("success")

    assert "tool, Monday 2 March: nothing needs you" in run_in_a_process(bot)
    assert "senses: Began to watch owner/project and upstream/tool" in bot.log()
    main_root = git(bot.origin, "rev-list", "--max-parents=0", "main")
    state_root = git(bot.origin, "rev-list", "--max-parents=0", "six6-state")
    assert main_root != state_root, "the state branch shares no history with the code"

    watched.ci("failure", sha="4f2a9c1" + "0" * 33)
    run_in_a_process(bot)
    assert not repo.issues

    watched.ci("failure")
    summary = tmp_path / "summary.md"
    run_in_a_process(bot, GITHUB_STEP_SUMMARY=str(summary))
    [question] = repo.issues.values()
    assert question["labels"] == [{"name": "needs-decision"}]
    assert [person["login"] for person in question["assignees"]] == ["owner"]
    for failed_run in watched.runs[1:]:
        assert failed_run["html_url"] in question["body"]
    assert "1. **Open an Issue there yourself** (recommended)" in question["body"]
    assert "Re-run" not in question["body"], "the token cannot act in a watched repository"
    assert "With no reply by 9 March" in question["body"]
    assert "tick: CI on main has failed 2 times since 4f2a9c1" in bot.log().splitlines()
    assert question["html_url"] in bot.read("README.md")
    assert question["html_url"] in summary.read_text()

    # The comment's own run is cancelled, and the schedule is dropped for days.
    clock.advance(days=3)
    repo.comment(1, "/six6 reject we are replacing this CI\r\n")
    clock.advance(days=2)
    run_in_a_process(bot)
    run_in_a_process(bot, "autoloop")
    assert len(repo.bot_comments(1)) == 1
    assert question["state"] == "closed"
    assert question["state_reason"] == "not_planned"
    assert bot.decision()["answer"]["why"] == "we are replacing this CI"

    clock.advance(days=20)
    watched.ci("failure", "failure", "failure")
    assert "decided on 5 March: No" in run_in_a_process(bot)
    assert len(repo.issues) == 1
    for write in github.writes:
        assert "/owner/project/" in write
    assert run_in_a_process(bot, "validate").startswith("The settings and the state are valid")


def test_an_idle_run_spends_nothing(bot, github, repo, model, clock):
    repo.private = True
    bot.variables |= model.variables
    repo.comment(repo.open("How do I brew?"), "Like this.")
    number = bot.asked()
    clock.advance(hours=7)
    bot.run()
    head = bot.head
    calls = len(model.requests)
    assert calls > 0

    # Neither the bot's own failures nor a green run of another workflow gives it anything to do.
    repo.ci("failure", "failure", name="six6 tick")
    repo.ci("success", name="Nightly")

    for hours in (1, 12, 72):
        clock.advance(hours=hours)
        github.requests.clear()
        # With this variable, Python lists every import on standard error.
        process = bot.start(PYTHONPROFILEIMPORTTIME="1")
        out, imports = process.communicate()
        assert process.returncode == 0
        assert bot.head == head
        assert len(model.requests) == calls
        assert github.writes == []
        assert len(github.requests) <= 14
        imported = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
        assert "pydantic" in imported
        assert imported & NOT_FOR_AN_IDLE_RUN == set()
        assert f"issues/{number}" in out
    assert all(map(find_spec, NOT_FOR_AN_IDLE_RUN)), "a name that is out of date would check nothing"
