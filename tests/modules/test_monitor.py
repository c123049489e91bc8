"""How the bot reports on itself: the status Issue, the health checks, `six6 doctor`, and running as a GitHub App."""

import pytest

from tests.fakes.app import FakeApp, private_key
from tests.fakes.github import STATUS
from tests.fakes.model import error, found

ON_ACTIONS = {"GITHUB_WORKFLOW_REF": "owner/project/.github/workflows/tick.yml@refs/heads/main"}


def status_edit_count(github):
    """Returns how often the bot has edited the status Issue."""
    return github.requests.count(f"PATCH /repos/owner/project/issues/{STATUS}")


class TestStatusIssue:
    def test_it_is_edited_only_when_what_it_says_changes_and_takes_commands(self, bot, repo, github, clock):
        status = repo.threads[STATUS]
        assert status["labels"] == [{"name": "six6-status"}]
        assert status["assignees"][0]["login"] == "owner"
        assert status_edit_count(github) == 0
        repo.open("Segfault on start")
        bot.run()
        assert "_(a crash, since 2 March)_" in status["body"]
        assert status_edit_count(github) == 1
        clock.advance(hours=30)
        repo.open("A thought", by="owner")
        bot.run()
        assert status_edit_count(github) == 1
        repo.order("mute 1", STATUS)
        bot.run()
        assert "Muted: " in status["body"]
        assert "I muted" in repo.bot_comments(STATUS)[0]

    @pytest.mark.real_git
    def test_there_is_one_even_after_the_branch_was_deleted(self, bot, repo, clock):
        clock.advance(days=200)
        bot.delete_branch()
        bot.run()
        assert list(repo.threads) == [STATUS]
        assert bot.json("data/status.json")["number"] == STATUS

    @pytest.mark.parametrize("fate", ["closed", "deleted"])
    def test_one_that_a_person_closed_or_deleted_is_left_alone(self, bot, repo, github, fate):
        if fate == "closed":
            repo.close(STATUS)
        else:
            del repo.threads[STATUS]
        repo.open("Segfault on start")
        assert "needs care" not in bot.run().out
        assert status_edit_count(github) == 0
        expected_issues = 2 if fate == "closed" else 1
        assert len(repo.threads) == expected_issues, "no new status Issue is opened"

    @pytest.mark.parametrize("settings", ["status: {issue: false}", "attention: {issues_per_week: 0}"])
    def test_it_can_be_switched_off(self, new_bot, repo, settings):
        new_bot.settings(settings)
        new_bot.run()
        assert repo.threads == {}

    @pytest.mark.slow
    def test_one_notice_when_something_stays_broken_and_one_when_it_recovers(self, bot, repo, model, clock):
        def notices_after(hours):
            clock.advance(hours=hours)
            bot.six6("tick", **model.variables)
            return repo.bot_comments(STATUS)

        model.always(error(401, "No"))
        repo.open("It hangs")
        assert len(notices_after(hours=0)) == 0
        assert len(notices_after(hours=2)) == 1
        assert len(notices_after(hours=30)) == 1

        model.always(found())
        failure_notice = notices_after(hours=30)[0]
        assert "refused the key" in failure_notice
        bot.run()
        assert "No longer a problem: model." in repo.bot_comments(STATUS)[1]
        assert len(repo.bot_comments(STATUS)) == 2

    def test_a_fault_that_passes_notifies_nobody(self, bot, repo, github, clock):
        github.fail("GET", "/comments$", 500, times=3)
        bot.run(code=1)
        clock.advance(hours=2)
        bot.run()
        assert repo.bot_comments(STATUS) == []


class TestHealthChecks:
    def test_a_day_with_no_scheduled_run_is_reported(self, bot, repo, clock):
        repo.ci("success", name="six6 tick", event="schedule")
        clock.advance(hours=20)
        assert "needs care" not in bot.run(**ON_ACTIONS).out
        clock.advance(hours=5)
        assert "No scheduled run has finished since 2 March" in bot.run(**ON_ACTIONS).out

    def test_a_disabled_workflow_is_found_by_the_monitor_and_stands_until_it_is_enabled(self, bot, repo):
        repo.workflows |= {
            "six6 meditation": "disabled_manually",
            "six6 fleet": "disabled_fork",
            "Docs": "disabled_fork",
        }
        assert "needs care" not in bot.run("monitor").out
        repo.workflows["six6 autoloop"] = "disabled_inactivity"
        bot.run("monitor")
        assert "Switched off after 60 quiet days: six6 autoloop. Open each" in bot.run().out
        repo.workflows["six6 autoloop"] = "active"
        assert "needs care" not in bot.run().out

    def test_a_large_file_and_a_nearly_spent_monthly_budget_are_reported(self, mind, model, clock):
        mind.write("memory/notes.md", "x" * 1_100_000)
        usage = {"ts": clock.stamp(), "model": "m", "input_tokens": 1_999_999, "output_tokens": 0}
        mind.append("memory/usage.jsonl", usage)
        brief = mind.run("monitor", **model.variables).out
        assert "notes.md is larger than 1 MB" in brief
        assert "90% of this month's" in brief


@pytest.mark.real_git
class TestDoctor:
    def test_all_is_well_and_nothing_is_written(self, new_bot, github, model):
        result = new_bot.six6("doctor", **model.variables)
        assert result.code == 0
        assert "is public, so anyone can read" in result.out
        assert "Issues are on" in result.out
        assert "git may push" in result.out
        assert "workflows are enabled" in result.out
        assert "scripted answers" in result.out
        assert new_bot.head == ""
        assert model.requests == []
        for request in github.requests:
            assert request.startswith("GET")

    @pytest.mark.parametrize(
        ("fault", "code", "remedy"),
        [
            ("token", 1, "Set GITHUB_TOKEN to a valid one"),
            ("issues off", 1, "Settings > General > Features"),
            ("issues: read", 1, "Add `issues: write`"),
            ("workflows", 0, "press Enable workflow"),
            ("key", 1, "Replace the key"),
            ("model", 0, "Check LLM_MODEL"),
            ("app", 1, "The App lacks `issues: write`"),
        ],
    )
    def test_each_fault_has_its_remedy(self, new_bot, repo, github, model, fault, code, remedy):
        faulty_variables = {
            "token": {"GITHUB_TOKEN": "stale"},
            "key": {"LLM_API_KEY": "stale"},
            "model": {"LLM_MODEL": "retired"},
        }
        variables = model.variables | faulty_variables.get(fault, {})
        repo.has_issues = fault != "issues off"
        repo.workflows["six6 tick"] = "disabled_fork" if fault == "workflows" else "active"
        github.scopes["issues"] = None if fault == "issues: read" else "write"
        if fault == "app":
            variables |= FakeApp(github).variables
            github.app.permissions["issues"] = "read"
        result = new_bot.six6("doctor", **variables)
        assert result.code == code, result.out
        assert remedy in result.out, result.out


class TestGitHubApp:
    @pytest.mark.real_git
    @pytest.mark.parametrize("earlier_login", ["github-actions[bot]", "writer"])
    def test_it_knows_its_issues_from_before_the_change_of_identity(self, new_bot, repo, github, earlier_login):
        """The state is rolled back, so the App has to find the question on GitHub, under another author."""
        github.login = earlier_login
        new_bot.run()
        head_before_question = new_bot.head
        question = new_bot.asked()
        new_bot.variables |= FakeApp(github).variables
        new_bot.roll_back(head_before_question)
        repo.comment(question, "no")
        new_bot.run()
        new_bot.run()
        head = new_bot.head
        new_bot.run()
        assert len(repo.threads) == 2
        assert repo.issues[question]["state"] == "closed"
        assert new_bot.head == head
        assert repo.comments[-1]["user"]["login"] == "my-six6[bot]"
        token_scopes = {tuple(repositories) for repositories in github.app.tokens.values()}
        assert token_scopes == {("project",)}
        assert "installation-token" not in new_bot.everything()

    @pytest.mark.parametrize(
        ("changes", "code", "message"),
        [
            ({"SIX6_APP_KEY": ""}, 2, "SIX6_APP_KEY is missing"),
            ({"SIX6_APP_KEY": "not a key"}, 2, "is not a private key"),
            ({"SIX6_APP_ID": "8"}, 1, "are of one App"),
            ({"GITHUB_REPOSITORY": "owner/other"}, 1, "not installed on owner/other"),
        ],
    )
    def test_a_wrong_set_up_is_explained(self, new_bot, github, changes, code, message):
        app = FakeApp(github)
        app.not_installed.add("owner/other")
        variables = app.variables | changes
        assert message in new_bot.run(code=code, **variables).err

    def test_a_key_on_one_line_works_and_the_permissions_decide_what_is_offered(self, new_bot, repo, github):
        new_bot.variables |= FakeApp(github).variables
        new_bot.variables["SIX6_APP_KEY"] = private_key().replace("\n", "\\n")
        github.app.permissions["actions"] = "read"
        question = new_bot.asked()
        assert "Re-run" not in repo.issues[question]["body"]


def test_the_findings_of_a_large_project_raise_no_alarm(mind):
    mind.run()
    mind.write("data/findings.json", mind.read("data/findings.json") + " " * 2_000_000)
    assert "larger than" not in mind.six6("doctor").out
