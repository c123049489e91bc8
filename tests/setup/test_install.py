"""`six6 install` writes a workflow that is pinned to where the package came from."""

import json
import re
from types import SimpleNamespace

import pytest
import yaml

from six6_bot.rules import names_that_can_be_disabled
from six6_bot.store.settings_file import parse_settings
from tests.fakes.deployment import git, six6

WORKFLOW = ".github/workflows/six6.yml"


def pretend_installed_from(monkeypatch, direct_url):
    """Sets pip's record of where the package came from. None means that there is no record."""
    text = None if direct_url is None else json.dumps(direct_url)
    distribution = SimpleNamespace(read_text=lambda _: text)
    monkeypatch.setattr("importlib.metadata.distribution", lambda _: distribution)


def pinned_action(mind):
    """Returns the `uses:` value of the bot's step in the installed workflow."""
    workflow = yaml.safe_load((mind.checkout / WORKFLOW).read_text())
    return workflow["jobs"]["run"]["steps"][1]["uses"]


def test_it_writes_two_files_shows_them_and_overwrites_nothing(mind):
    result = mind.six6("install", "--from", "acme/six6-bot@v1")
    assert pinned_action(mind) == "acme/six6-bot@v1"
    assert "uses: acme/six6-bot@v1" in result.out
    status_lines = git(mind.checkout, "status", "--porcelain", "-uall").splitlines()
    assert status_lines == ["?? .github/six6.yml", f"?? {WORKFLOW}"]
    assert mind.six6("validate").code == 0
    mind.settings("timezone: Asia/Tokyo\n")
    again = mind.six6("install", "--from", "acme/six6-bot@v2")
    assert again.code == 0
    assert git(mind.checkout, "status", "--porcelain") == ""
    assert "uses: acme/six6-bot@v2" in again.out
    assert "To upgrade, run this again with --yes" in again.out
    assert "upgrade" not in mind.six6("install", "--from", "acme/six6-bot@v1").out


@pytest.mark.parametrize("url", ["https://github.com/acme/six6-bot", "ssh://git@github.com/acme/six6-bot.git"])
def test_it_pins_the_commit_that_pip_installed(mind, monkeypatch, url):
    pretend_installed_from(monkeypatch, {"url": url, "vcs_info": {"commit_id": "a" * 40}})
    mind.six6("install")
    assert pinned_action(mind) == f"acme/six6-bot@{'a' * 40}"


def test_a_release_is_named_beside_its_commit_for_dependabot(mind, monkeypatch):
    vcs_info = {"commit_id": "a" * 40, "requested_revision": "v0.2.0"}
    pretend_installed_from(monkeypatch, {"url": "https://github.com/acme/six6-bot", "vcs_info": vcs_info})
    mind.six6("install")
    assert f"uses: acme/six6-bot@{'a' * 40} # v0.2.0\n" in (mind.checkout / WORKFLOW).read_text()


def test_a_released_wheel_pins_its_tag(mind, monkeypatch):
    url = "https://github.com/acme/six6-bot/releases/download/v0.2.0/six6_bot-0.2.0-py3-none-any.whl"
    pretend_installed_from(monkeypatch, {"url": url, "archive_info": {}})
    mind.six6("install")
    assert pinned_action(mind) == "acme/six6-bot@v0.2.0"


def test_every_starter_setting_is_valid_once_it_is_uncommented(mind):
    mind.six6("install", "--from", "acme/six6-bot@v1")
    starter = (mind.checkout / ".github/six6.yml").read_text()
    settings = parse_settings(re.sub(r"(?m)^# ", "", starter), rule_names=names_that_can_be_disabled())
    assert settings.model_fields_set == {"about", "deciders", "timezone", "bots", "rules", "attention", "status"}


def test_dependabot_is_set_up_when_asked_for(mind):
    assert "--dependabot" in mind.six6("install", "--from", "acme/six6-bot@v1").out
    result = mind.six6("install", "--from", "acme/six6-bot@v1", "--dependabot")
    [update] = yaml.safe_load((mind.checkout / ".github/dependabot.yml").read_text())["updates"]
    assert update["package-ecosystem"] == "github-actions"
    assert "Commit and push" in result.out


@pytest.mark.parametrize(("ecosystem", "is_advised"), [("pip", True), ("github-actions", False)])
def test_the_owners_dependabot_file_is_kept(mind, ecosystem, is_advised):
    mind.commit("Add Dependabot", {".github/dependabot.yaml": f"updates:\n- package-ecosystem: {ecosystem}\n"})
    result = mind.six6("install", "--from", "acme/six6-bot@v1", "--dependabot")
    assert "dependabot" not in git(mind.checkout, "status", "--porcelain", "-uall")
    assert ("add this under `updates:`" in result.out) == is_advised


def test_an_install_from_a_clone_pins_that_clones_origin(mind, monkeypatch):
    git(mind.checkout, "remote", "add", "origin", "git@github.com:acme/fork.git")
    pretend_installed_from(monkeypatch, {"url": mind.checkout.as_uri(), "dir_info": {}})
    mind.six6("install")
    assert pinned_action(mind) == f"acme/fork@{git(mind.checkout, 'rev-parse', 'HEAD')}"


@pytest.mark.parametrize(
    "flags", [[], ["--from", "acme/six6-bot"], ["--from", "owner/six6-bot@COMMIT"], ["--from", "a/b@v1\n  run: x"]]
)
def test_with_no_known_source_it_asks_for_one_and_writes_nothing(mind, monkeypatch, flags):
    pretend_installed_from(monkeypatch, None)
    result = mind.six6("install", *flags)
    assert result.code == 2
    assert "--from" in result.err
    assert git(mind.checkout, "status", "--porcelain") == ""


def test_further_secrets_come_in_one_variable(mind, site):
    mind.settings("senses: {feeds: [{source_env: NEWS}]}\n")
    mind.run(SIX6_SECRETS=f"OTHER=1\r\nNEWS={site.url}/private\r\n")
    assert [path for path, *_ in site.requests] == ["/private"]


@pytest.mark.parametrize(
    ("variables", "arguments", "shown"), [({}, ["--version"], "six6-bot 0."), ({}, ["--help"], "--install-completion")]
)
def test_the_version_is_shown_and_the_help_offers_completion(tmp_path, variables, arguments, shown):
    assert shown in six6(tmp_path, variables, *arguments).out


def test_the_shell_is_offered_the_commands(tmp_path):
    variables = {"_SIX6_COMPLETE": "complete_bash", "COMP_WORDS": "six6 rem", "COMP_CWORD": "1"}
    assert six6(tmp_path, variables).out.split() == ["remember", "remind"]
