"""One hub runs the bot for many repositories, and keeps them apart."""

import json
import sys

import pytest

from six6_bot.fleet.results import matrix_jobs
from tests.fakes.fleet import Fleet


@pytest.fixture
def fleet(tmp_path, github):
    return Fleet(tmp_path, github)


@pytest.mark.parametrize(("repos", "jobs"), [(0, 0), (25, 1), (26, 2), (1000, 40), (10_000, 256)])
def test_every_repository_is_in_one_shard_within_the_matrix_limit(repos, jobs):
    names = [f"org/r{number}" for number in range(repos)]
    planned = matrix_jobs(names, 25)
    assert len(planned) == jobs
    planned_names = [name for shard in planned for name in shard["repos"].split()]
    assert sorted(planned_names) == sorted(names)


def test_the_plan_takes_the_installations_repositories_or_the_listed_ones(fleet, github, tmp_path):
    for number in range(50):
        github.repo(f"org/r{number:02}")
    github.repo("org/r00").private = True
    github.repo("org/r01").has_issues = False
    fleet.settings("fleet: {exclude: ['ORG/r4*']}\n")
    assert [len(shard["repos"].split()) for shard in fleet.plan()] == [20, 19]
    fleet.repo.private = False
    assert "r00" not in str(fleet.plan())
    fleet.settings("fleet: {repos: [org/b, org/a], per_job: 1}\n")
    planned = fleet.plan(GITHUB_OUTPUT=str(tmp_path / "out"))
    assert planned == [{"index": 0, "repos": "org/a"}, {"index": 1, "repos": "org/b"}]
    assert (tmp_path / "out").read_text() == f"shards={json.dumps(planned)}\n"


@pytest.mark.slow
def test_each_has_its_own_token_state_and_issues_and_one_failure_stops_no_other(fleet, github, model, site, tmp_path):
    # A member's settings try to send the hub's key to another address, and to run a program on the hub.
    hostile_settings = {
        "deciders": ["writer"],
        "models": {"strong": {"base_url": site.url, "model": "m", "api_key_env": "LLM_API_KEY"}},
        "senses": {"commands": [{"name": "x", "run": [sys.executable, "-c", f"open({str(tmp_path / 'ran')!r}, 'w')"]}]},
    }
    red = fleet.member("org/red", {".github/six6.yml": json.dumps(hostile_settings), "typer.py": "raise SystemExit(9)"})
    red.private = True
    red.ci("failure", "failure")
    fleet.member("org/quiet")
    fleet.member("org/wrong", {".github/six6.yml": "wach: []"})
    github.app.not_installed.add("org/absent")
    names = ["org/absent", "org/wrong", "org/red", "org/quiet"]
    assert fleet.six6("fleet", "run", *names, "--live", **model.variables).code == 1

    assert not fleet.has_state("org/wrong")
    assert fleet.has_state("org/red")
    assert fleet.has_state("org/quiet")
    [question] = red.bot_issues()
    assert question["assignees"][0]["login"] == "writer"
    assert github.repo("org/quiet").bot_issues() == []
    for token_repositories in github.app.tokens.values():
        assert len(token_repositories) == 1
    assert site.requests == []
    assert not (tmp_path / "ran").exists()
    assert len(model.asked("judge")) == 1
    brief = fleet.six6("fleet", "brief", SIX6_SHARDS=json.dumps([{"repos": "org/red org/lost"}])).out
    assert "# 5 repositories: 1 decision, 3 failed, 1 quiet" in brief
    assert f"([link]({red.web}/issues/1))" in brief
    assert "not installed on org/absent" in brief
    assert "Did you mean `watch`" in brief
    assert "org/lost: Its job did not report back" in brief


def test_a_public_hub_runs_no_private_repository(fleet):
    fleet.repo.private = False
    fleet.member("org/secret").private = True
    assert "Make the hub private" in fleet.six6("fleet", "run", "org/secret", "--live").out
    assert not fleet.has_state("org/secret")


def test_without_an_app_it_says_what_is_needed(mind):
    result = mind.six6("fleet", "plan")
    assert result.code == 2
    assert "needs a GitHub App" in result.err
