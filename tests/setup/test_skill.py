"""The skill for coding agents: its format, its installation, and each command that it shows."""

import re
import shlex
import tomllib
from pathlib import Path

import frontmatter
import pytest

ROOT = Path(__file__).parents[2]
SKILL = ROOT / "skills/six6/SKILL.md"
INSTALLED = ".agents/skills/six6/SKILL.md"
COMMANDS = re.findall(r"(?m)^six6 (.+)$", SKILL.read_text())
EXPECTED = {"recall": "We chose PostgreSQL", "status": "Crash on save", "why": "maintainers' turn", "log": "PostgreSQL"}


def test_it_is_in_the_agent_skills_format():
    fields = frontmatter.load(SKILL).metadata
    assert fields["name"] == SKILL.parent.name
    assert 0 < len(fields["description"]) <= 1024
    assert set(fields) <= {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}


def test_the_wheel_takes_its_folder():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert wheel["force-include"]["skills"] == "six6_bot/bundled/skills"


@pytest.mark.parametrize("fixture", ["bot", "local_bot"])
def test_each_command_that_it_shows_works_and_changes_nothing(request, fixture, repo, github, model):
    mind = request.getfixturevalue(fixture)
    number = repo.open("Crash on save")
    mind.run()
    mind.remember("We chose PostgreSQL for its locks")
    mind.variables |= model.variables
    writes_before = list(github.writes)
    assert {command.split()[0] for command in COMMANDS} == set(EXPECTED)
    for command in COMMANDS:
        words = [number if word == "12" else word for word in shlex.split(command)]
        result = mind.six6(*(word for word in words if word != "--live" or fixture == "bot"))
        assert result.code == 0, result.err
        assert EXPECTED[words[0]] in result.out, command
    assert github.writes == writes_before
    assert model.requests == []


def test_the_fields_that_it_names_are_in_the_json(local_bot, repo):
    repo.open("Crash on save")
    local_bot.run()
    brief = local_bot.six6("status", "--json").json
    assert {"headline", "checks"} <= set(brief)
    assert brief["sections"]["Your turn"][0]["place"] == "front"
    assert {"text", "date", "source"} <= set(local_bot.six6("recall", "--json", "crash").json[0])


def test_install_adds_only_the_skill_and_keeps_an_edited_one(mind):
    path = mind.checkout / INSTALLED
    assert f"Wrote {INSTALLED}" in mind.six6("install", "--skill").out
    assert path.read_text() == SKILL.read_text()
    assert not (mind.checkout / ".github").exists()
    assert "is up to date" in mind.six6("install", "--skill").out
    path.write_text("Our own words")
    assert f"Kept {INSTALLED}" in mind.six6("install", "--skill").out
    assert path.read_text() == "Our own words"


def test_with_a_source_it_installs_the_bot_too(mind):
    assert mind.six6("install", "--skill", "--from", "acme/six6-bot@" + "a" * 40).code == 0
    assert (mind.checkout / INSTALLED).exists()
    assert (mind.checkout / ".github/workflows/six6.yml").exists()


def test_yes_does_not_add_the_bot_to_the_skill(mind):
    assert mind.six6("install", "--skill", "--yes").code == 0
    assert (mind.checkout / INSTALLED).exists()
    assert not (mind.checkout / ".github").exists()
