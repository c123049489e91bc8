import json
import sys

import pytest

from six6_bot.fleet.results import shards
from tests.fakes.fleet import Fleet


@pytest.fixture
def fleet(tmp_path, github):
    return Fleet(tmp_path, github)


@pytest.mark.parametrize(("repos", "jobs"), [(0, 0), (25, 1), (26, 2), (1000, 40), (10_000, 256)])
def test_every_repository_is_in_one_shard_within_the_matrix_limit(repos, jobs):
    names = [f"org/r{number}" for number in range(repos)]
    made = shards(names, 25)
    assert (len(made), sorted(name for shard in made for name in shard["repos"].split())) == (jobs, sorted(names))


def test_the_plan_takes_the_installations_repositories_or_the_listed_ones(fleet, github, tmp_path):
    for number in range(50):
        github.repo(f"org/r{number:02}")
    github.repo("org/r00").private, github.repo("org/r01").has_issues = True, False
    fleet.settings("fleet: {exclude: ['ORG/r4*']}\n")
    assert [len(shard["repos"].split()) for shard in fleet.plan()] == [20, 19]
    fleet.repo.private = False
    assert "r00" not in str(fleet.plan())
    fleet.settings("fleet: {repos: [org/b, org/a], per_job: 1}\n")
    planned = fleet.plan(GITHUB_OUTPUT=str(tmp_path / "out"))
    assert planned == [{"index": 0, "repos": "org/a"}, {"index": 1, "repos": "org/b"}]
    assert (tmp_path / "out").read_text() == f"shards={json.dumps(planned)}\n"


def test_each_has_its_own_token_state_and_issues_and_one_failure_stops_no_other(fleet, github, model, site, tmp_path):
    grasping = {
        "deciders": ["writer"],
        "models": {"strong": {"base_url": site.url, "model": "m", "api_key_env": "LLM_API_KEY"}},
        "senses": {"commands": [{"name": "x", "run": [sys.executable, "-c", f"open({str(tmp_path / 'ran')!r}, 'w')"]}]},
    }
    red = fleet.member("org/red", {".github/six6.yml": json.dumps(grasping), "typer.py": "raise SystemExit(9)"})
    red.private = True
    red.ci("failure", "failure")
    fleet.member("org/quiet")
    fleet.member("org/wrong", {".github/six6.yml": "wach: []"})
    github.app.not_installed.add("org/absent")
    names = ["org/absent", "org/wrong", "org/red", "org/quiet"]
    assert fleet.six6("fleet", "run", *names, "--live", **model.variables).code == 1

    assert [fleet.has_state(name) for name in names[1:]] == [False, True, True]
    assert ([i["assignees"][0]["login"] for i in red.bot_issues()], github.repo("org/quiet").bot_issues()) == (
        ["writer"],
        [],
    )
    assert all(len(scope) == 1 for scope in github.app.tokens.values())
    assert (site.requests, (tmp_path / "ran").exists(), len(model.asked("judge"))) == ([], False, 1)
    brief = fleet.six6("fleet", "brief", SIX6_SHARDS=json.dumps([{"repos": "org/red org/lost"}])).out
    told = [
        "# 5 repositories: 1 decision, 3 failed, 1 quiet",
        f"([link]({red.web}/issues/1))",
        "not installed on org/absent",
    ]
    told += ["Did you mean `watch`", "org/lost: Its job did not report back"]
    assert [part for part in told if part not in brief] == []


def test_a_public_hub_runs_no_private_repository(fleet):
    fleet.repo.private, fleet.member("org/secret").private = False, True
    assert "Make the hub private" in fleet.six6("fleet", "run", "org/secret", "--live").out
    assert not fleet.has_state("org/secret")


def test_without_an_app_it_says_what_is_needed(mind):
    result = mind.six6("fleet", "plan")
    assert (result.code, "needs a GitHub App" in result.err) == (2, True)
