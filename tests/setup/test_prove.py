"""`six6 doctor --live --prove` tries each write that a run needs, and leaves nothing open."""

from unittest import mock

import pytest

from tests.fakes.app import FakeApp
from tests.fakes.deployment import git
from tests.fakes.github import TOKEN

pytestmark = pytest.mark.real_git

OPENING = "project/issues$"


def prove(bot, *, code=0, **variables):
    result = bot.six6("doctor", "--prove", **variables)
    assert result.code == code, result.out + result.err
    return result.out


def on_actions(repo):
    """Starts a run of the bot's workflow, and returns the variables that it has."""
    repo.ci(None, name="six6 tick", event="workflow_dispatch", status="in_progress")
    workflow = f"{repo.name}/.github/workflows/tick.yml@refs/heads/main"
    return {"GITHUB_RUN_ID": str(repo.runs[-1]["id"]), "GITHUB_WORKFLOW_REF": workflow, "SIX6_WORKFLOW_TOKEN": TOKEN}


def left_behind(bot):
    """Returns what a proof of a new deployment should have closed or removed."""
    issues = bot.repo.threads.values()
    open_issues = [issue["title"] for issue in issues if issue["state"] == "open"]
    labels = [label["name"] for issue in issues for label in issue["labels"]]
    branches = git(bot.origin, "for-each-ref", "--format=%(refname:short)", "--no-merged=main").split()
    return [*open_issues, *labels, *bot.repo.commit_comments, *branches]


def test_a_new_deployment_is_proved_and_nothing_is_left(new_bot, repo, model, tmp_path):
    summary = tmp_path / "summary.md"
    report = prove(new_bot, GITHUB_STEP_SUMMARY=str(summary), **on_actions(repo), **model.variables)
    assert report.startswith("### six6 doctor --live --prove: passed\n")
    assert "- Token: the workflow's own" in report
    assert "| ok | Have the permission to re-run CI |" in report
    assert "| not tried | Open a draft pull request |" in report
    assert "Whether the token may write" not in report
    assert summary.read_text().count(report.strip()) == 2
    events = [event["event"] for event in repo.events_on(1)]
    assert events == ["labeled", "unlabeled", "labeled", "assigned", "closed", "reopened", "closed"]
    assert "has edited this" in repo.issues[1]["body"]
    assert len(repo.bot_comments(1)) == 1
    assert left_behind(new_bot) == []
    assert repo.reruns == []
    assert model.requests == []


def test_it_needs_live(mind):
    result = mind.six6("doctor", "--prove")
    assert result.code == 2
    assert "six6 doctor --live --prove" in result.err


def test_json_adds_the_steps_to_the_health(new_bot):
    data = new_bot.six6("doctor", "--prove", "--json").json
    assert data["status"] == "ok"
    assert data["proof"]["passed"]
    assert {"name": "Open an Issue", "result": "ok", "detail": ""} in data["proof"]["steps"]


class TestLaterRuns:
    @pytest.mark.parametrize("login", ["github-actions[bot]", "other-app[bot]", "writer"])
    def test_the_state_is_unchanged_and_the_next_run_is_idle(self, bot, github, login):
        before = bot.head
        github.other_tokens["the-provers-token"] = login
        prove(bot, GITHUB_TOKEN="the-provers-token")
        after = bot.head
        assert git(bot.origin, "rev-parse", f"{after}^") == before
        assert git(bot.origin, "diff", before, after) == ""
        github.requests.clear()
        bot.run()
        assert bot.head == after
        assert github.writes == []

    def test_the_first_run_reads_nothing_of_it_and_has_its_whole_budget(self, new_bot, repo):
        new_bot.settings("attention: {issues_per_week: 1, urgent_extra: 0}")
        prove(new_bot, **FakeApp(new_bot.github).variables)
        new_bot.github.login = "github-actions[bot]"
        question = new_bot.asked()
        assert "CI" in repo.issues[question]["title"]
        assert "proving" not in new_bot.everything()

    def test_a_strangers_copy_of_the_marker_hides_nothing_and_is_not_closed(self, bot, repo):
        prove(bot)
        copy = repo.open("Segfault on start", repo.issues[1]["body"])
        repo.label(copy, "six6-proof", by="user")
        prove(bot)
        assert repo.issues[copy]["state"] == "open"
        assert "Segfault on start" in bot.run().out


class TestFailures:
    @pytest.mark.parametrize(
        ("method", "pattern", "after", "code", "line"),
        [
            ("POST", OPENING, False, 1, "| error | Open an Issue |"),
            ("POST", OPENING, True, 1, "| error | Open an Issue |"),
            ("PATCH", "/issues/1$", False, 1, "| error | Edit it |"),
            ("POST", "/issues/1/comments$", True, 1, "| error | Comment on it |"),
            ("POST", "/labels$", False, 1, "| error | Take a label off, and put it on |"),
            ("POST", "/assignees$", False, 0, "| warn | Assign it |"),
            ("POST", "/commits/.*/comments$", True, 0, "| warn | Comment on a commit |"),
            ("DELETE", "project/labels/", False, 0, "| ok | Leave the Issue closed"),
        ],
    )
    def test_whichever_write_fails_nothing_is_left(self, new_bot, github, method, pattern, after, code, line):
        github.fail(method, pattern, 502, after=after)
        assert line in prove(new_bot, code=code)
        assert left_behind(new_bot) == []

    def test_an_interruption_still_closes_the_issue(self, new_bot, repo):
        with mock.patch("six6_bot.github.forge.Forge.add_comment", side_effect=KeyboardInterrupt):
            assert new_bot.six6("doctor", "--prove").code != 0
        assert len(repo.issues) == 1
        assert left_behind(new_bot) == []

    def test_what_cannot_be_closed_is_named_and_the_next_proof_closes_it(self, new_bot, github):
        github.fail("PATCH", "/issues/1$", 502, times=4)
        assert "Close any open Issue called" in prove(new_bot, code=1)
        assert "six6 is proving its set-up" in left_behind(new_bot)
        prove(new_bot)
        assert left_behind(new_bot) == []

    def test_missing_permissions_are_named(self, new_bot, repo, github):
        github.scopes |= {"issues": "read", "actions": "read"}
        report = prove(new_bot, code=1, **on_actions(repo))
        assert "Add `issues: write`" in report
        assert "Add `actions: write`" in report
        assert "| ok | Push to the state branch |" in report

    def test_a_branch_rule_shows_although_a_dry_run_passes(self, new_bot):
        new_bot.hook("echo 'GH013: Repository rule violations found' >&2; exit 1")
        report = prove(new_bot, code=1)
        assert "exclude six6-state from that rule" in report
        assert "| ok | Open an Issue |" in report
        assert "Nothing was posted" not in report

    def test_a_branch_that_cannot_be_deleted_serves_the_first_run(self, new_bot):
        git(new_bot.origin, "config", "receive.denyDeletes", "true")
        assert "It can stay" in prove(new_bot)
        new_bot.run()
        assert new_bot.json("data/health.json")["status"] == "ok"

    def test_a_branch_that_a_run_has_pushed_to_meanwhile_stays(self, new_bot, github):
        github.during("POST", "/commits/.*/comments$", lambda: new_bot.edit_state("NOW.md", lambda _: "Mine"))
        assert "passed\n" in prove(new_bot)
        assert new_bot.read("NOW.md") == "Mine"

    def test_a_decider_who_cannot_be_assigned_is_named(self, new_bot):
        new_bot.settings("deciders: [owner, stranger]")
        report = prove(new_bot)
        assert "passed with warnings" in report
        assert "GitHub did not assign stranger" in report

    def test_with_a_refused_token_there_is_still_a_report(self, new_bot, github):
        report = prove(new_bot, code=1, GITHUB_TOKEN="a-stale-token")
        assert "No write was tried" in report
        assert "Set GITHUB_TOKEN to a valid one" in report
        assert github.writes == []


def test_the_report_holds_no_secret_and_no_private_name(new_bot, repo, github):
    repo.private = True
    new_bot.settings("watch: [owner/unannounced]")
    github.fail("POST", OPENING, 422, f"Refused {TOKEN} for @owner")
    report = prove(new_bot, code=1)
    assert "/repos/OWNER/REPO/issues" in report
    for secret in (TOKEN, "owner/project", "unannounced", "@owner"):
        assert secret not in report
