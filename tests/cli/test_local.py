"""The commands work on a person's own machine, and send nothing to GitHub from there."""

import pytest

from tests.fakes.deployment import git, six6


def snapshot(folder):
    """Returns the content of every file in a folder."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_run_needs_no_checkout_origin_or_token(tmp_path):
    result = six6(tmp_path, {}, "run")
    assert result.code == 0
    assert "not a git checkout" in result.out
    assert "nothing is due" in result.out
    assert "token" not in result.out.partition(":")[2].lower(), "someone with no repository needs none"


@pytest.mark.slow
def test_a_local_mind_stays_out_of_git_status_and_an_idle_run_changes_no_file(mind, clock):
    git(mind.checkout, "remote", "add", "origin", "git@github.com:owner/project.git")
    assert "because there is no token" in mind.run().out
    before = snapshot(mind.base)
    clock.advance(days=9)
    for command in ("run", "tick", "autoloop", "monitor", "status"):
        mind.run(command)
    assert snapshot(mind.base) == before
    assert not git(mind.checkout, "status", "--porcelain")


def test_a_local_question_is_answered_through_the_same_code_and_nothing_is_sent(local_bot, repo, github):
    repo.ci("failure", "failure")
    assert "answer with: six6 comment 1 1" in local_bot.run().out
    assert "- needs-decision" in local_bot.read("tracker/1.md")
    assert "nothing has changed" in local_bot.six6("comment", 1, "perhaps").out
    result = local_bot.six6("comment", 1, "/six6", "approve", "1")
    assert "six6 replies: Option 1 it is" in result.out
    assert "state: closed" in local_bot.read("tracker/1.md")
    assert "title: Fix CI on main" in local_bot.read("tracker/2.md")
    assert not github.writes


def test_an_action_on_github_is_only_written_down(local_bot, repo, github, clock):
    repo.open("Crash")
    clock.advance(days=3)
    local_bot.run()
    assert "GitHub was not touched" in local_bot.six6("comment", 1, "2").out
    assert "A maintainer has seen it" in local_bot.read("tracker/not-sent/1.md")
    assert not github.writes


def test_why_gives_the_evidence_and_the_outcome(local_bot, repo):
    repo.ci("failure", "failure")
    local_bot.run()
    local_bot.six6("comment", 1, "/six6 reject known flake")
    explanation = local_bot.six6("why", local_bot.findings("ci")[0]["id"]).out
    for run in repo.runs:
        assert run["html_url"] in explanation
    assert "Found by rules (watcher): 2 failed runs" in explanation
    assert "Status: rejected by you. No (known flake)" in explanation
    assert local_bot.six6("why", "nonsense").code == 1


def test_why_takes_an_issues_number(local_bot, repo):
    repo.open("Crash")
    repo.open("Chat", by="owner")
    local_bot.run()
    assert '"Crash" in the report' in local_bot.six6("why", "#1").out
    assert "No finding or question rests on this" in local_bot.six6("why", "2").out


def test_init_creates_what_is_missing_and_changes_nothing(mind, tmp_path):
    base = tmp_path / "mind"
    base.mkdir()
    (base / "MEMORY.md").write_text("Mine")
    assert mind.six6("init", "--base-dir", base).code == 0
    assert (base / "MEMORY.md").read_text() == "Mine"
    assert (base / "data/inbox.jsonl").exists()
    assert "Nothing is missing" in mind.six6("init", SIX6_BASE_DIR=str(base)).out
    assert mind.six6("validate", "--base-dir", base, "--json").json == []


def test_doctor_writes_health_in_six6s_shape(mind):
    assert mind.six6("doctor").code == 0
    health = mind.json("data/health.json")
    assert health.keys() >= {"updated_at", "status", "base_dir", "modules"}
    assert health["status"] == "ok"
    assert health["modules"]["tick"]["last_work"] is None


def test_a_live_mind_can_be_looked_at_from_any_clone(bot):
    number = bot.asked()
    assert f"issues/{number}" in bot.six6("status").out
    assert "CI on main has failed" in bot.six6("log").out
    assert bot.six6("run", "--json").json["sections"]["Decide"][0]["origin"] == "rules"


@pytest.mark.parametrize(
    ("arguments", "variables", "code", "message"),
    [
        (["run"], {"SIX6_NOW": "noon"}, 2, "SIX6_NOW is not a time"),
        (["run"], {"GITHUB_REPOSITORY": "just-a-name"}, 2, "owner/name"),
        (["run"], {"LLM_API_BASE": "api.example"}, 2, "LLM_API_BASE is not an address"),
        (["run", "--base-dir", "README.md"], {}, 2, "is not a folder"),
        (["comment", "7", "yes"], {}, 1, "has no Issue 7"),
        (["comment", "7", "yes", "--live"], {}, 2, "comment on its Issue"),
        (["status", "--live"], {}, 2, "Run it in a clone"),
    ],
)
def test_wrong_use_is_explained(mind, arguments, variables, code, message):
    result = mind.six6(*arguments, **variables)
    assert result.code == code
    assert message in result.err
