"""What GitHub refuses or serves late is reported with its true cause, and blocks nothing that can work."""

import pytest

from tests.fakes.deployment import git
from tests.fakes.failure import Failure
from tests.fakes.github import TOKEN, Fault
from tests.modules.test_handing_over import asked_about
from tests.modules.test_ideas import report_and_decline
from tests.modules.test_monitor import ON_ACTIONS
from tests.modules.test_pull_requests_for_docs import assert_holds_what_was_shown, branches, ripe_idea  # noqa: F401
from tests.runtime.test_thoughts_as_commits import comment_on, commit_about

WORKFLOW = ".github/workflows/ci.yml"


@pytest.mark.parametrize(
    "rules",
    [
        "/src/ @writer\n/docs/[draft @owner\n",
        "/src/[z-a] @owner\n/src/ @writer\n",
        "/src/ @writer\n/src/ @org/team # was @owner\n/src/timer.c @writer # not @owner\n",
    ],
)
def test_a_bad_line_of_codeowners_is_skipped(bot, repo, rules):
    bot.commit("Add owners", {"CODEOWNERS": rules, "src/timer.c": ""})
    _, question = asked_about(bot, repo, "It segfaults in timer.c:12.")
    assert "**Assign writer**" in question["body"]


def test_a_name_in_a_comment_owns_nothing(bot, repo):
    bot.commit("Add owners", {"CODEOWNERS": "/src/ @org/team # was @writer\n", "src/timer.c": ""})
    _, question = asked_about(bot, repo, "It segfaults in timer.c:12.")
    assert "writer" not in question["body"]


@pytest.mark.slow
def test_a_pull_request_is_built_on_the_present_tip(bot, repo, ripe_idea):  # noqa: F811
    bot.commit("Bump an action", {WORKFLOW: "name: CI\n"})
    repo.order("approve", ripe_idea["number"])

    bot.run()

    assert len(repo.pulls) == 1
    assert git(repo.git_folder, "rev-parse", f"{branches(repo)[0]}^") == git(repo.git_folder, "rev-parse", "main")
    assert_holds_what_was_shown(repo, ripe_idea)


@pytest.mark.slow
def test_the_branch_of_an_earlier_yes_is_used_after_the_tip_has_moved_on(bot, repo, ripe_idea):  # noqa: F811
    bot.commit("Bump an action", {WORKFLOW: "name: CI\n"})
    repo.lets_actions_open_pulls = False
    repo.order("approve", ripe_idea["number"])
    bot.six6("run")
    bot.commit("Bump it again", {WORKFLOW: "name: Tests\n"})
    repo.lets_actions_open_pulls = True
    repo.order("approve", ripe_idea["number"])

    bot.run()

    assert len(repo.pulls) == 1
    assert_holds_what_was_shown(repo, ripe_idea)


@pytest.mark.parametrize(
    ("detail", "cause"),
    [
        ({"code": "custom", "message": "body is too long"}, "body is too long"),
        ({"field": "labels", "value": "needs-decision", "code": "invalid"}, "labels needs-decision invalid"),
        ("was submitted too quickly", "was submitted too quickly"),
    ],
)
def test_a_422_is_reported_with_its_cause(bot, repo, github, detail, cause):
    github.faults.append(Fault("POST", r"/comments$", failure=Failure(422, "Validation Failed", errors=[detail])))
    repo.order("status")
    assert cause in bot.run(code=1).err


def test_a_403_that_is_about_no_permission_blames_none(bot, repo, github):
    github.fail("POST", r"/comments$", 403, "Repository was archived so is read-only.")
    repo.order("status")

    result = bot.run(code=1)

    assert "archived" in result.err
    assert "issues: write" not in result.err


@pytest.mark.real_git
def test_commit_comments_that_are_switched_off_are_named(bot, repo, github):
    repo.order("remember We release on Mondays")
    bot.run()
    comment_on(bot, commit_about(bot, "release on Mondays"), "/six6 why")
    github.fail("POST", r"/commits/\w+/comments$", 403, "Resource not accessible by integration")

    result = bot.run(code=1)

    assert "commit comments are off" in result.err
    assert "contents: write" not in result.err


@pytest.fixture
def fine_grained(bot, github):
    """The bot on Actions, with a fine-grained personal token beside the workflow's."""
    github.other_tokens["token-of-owner"] = "owner"
    github.fine_grained_logins.add("owner")
    bot.variables |= {"GITHUB_TOKEN": "token-of-owner", "SIX6_WORKFLOW_TOKEN": TOKEN}
    return bot


def test_the_home_repository_is_read_with_the_workflows_token(fine_grained, github, repo):
    repo.check(repo.open_pull("Descale the kettle"), "failure")
    repo.open_pull("Polish the lid")
    fine_grained.run()
    github.clock.advance(days=7)

    brief = fine_grained.run().out

    assert "Polish the lid" in brief
    assert "Descale" not in brief
    assert "Check runs" not in brief


def test_a_fine_grained_token_is_named_where_nothing_else_can_read_checks(fine_grained, github):
    watched = github.repo("other/kettle")
    watched.check(watched.open_pull("Descale the kettle"), "failure")
    fine_grained.settings("watch: [other/kettle]")
    fine_grained.run()

    brief = " ".join(fine_grained.run().out.split())

    assert "a fine-grained personal token cannot read them" in brief
    assert "checks: read" not in brief


@pytest.fixture
def stale_page(repo, clock):
    """A function that takes the last of two scheduled runs off the listing, and returns it. They are days apart."""
    repo.ci("success", name="six6 tick", event="schedule")
    clock.advance(days=3)
    repo.ci("success", name="six6 tick", event="schedule")
    return repo.runs.pop


def test_a_page_of_runs_from_before_the_last_reading_is_ignored(bot, repo, stale_page):
    repo.open("The lid sticks")
    bot.run(**ON_ACTIONS)
    stale_page()
    assert "No scheduled run" not in bot.run(**ON_ACTIONS).out


def test_a_page_of_runs_from_before_this_run_is_ignored(bot, stale_page):
    this_run = stale_page()
    assert "No scheduled run" not in bot.run(GITHUB_RUN_ID=str(this_run["id"]), **ON_ACTIONS).out


def test_muting_a_planted_idea_takes_away_its_line_and_no_other(bot, repo):
    report_and_decline(repo, "a", "b", "c")
    bot.run()
    report_and_decline(repo, "d")
    bot.run()
    [seed] = bot.seeds()
    assert "Opened as Issue" in bot.six6("status").out
    assert "Keeps coming back" in bot.six6("status").out

    number = repo.order(f"mute {seed['id']}")
    bot.run()

    brief = bot.six6("status").out
    assert "Opened as Issue" not in brief
    assert "Keeps coming back" in brief
    assert "takes 1 finding off the brief" in repo.bot_comments(number)[0]
