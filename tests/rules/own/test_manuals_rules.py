"""The rule in the manual and the five examples load as they stand, and each fires only where it should."""

import re
from pathlib import Path

import pytest

from six6_bot.protocol.own_rules import PLACEHOLDERS, REASONS_BY_TURN
from six6_bot.rules import built_in_names
from six6_bot.store.settings_file import parse_settings
from tests.rules.own.threads import BOT, MAINTAINER, event, findings, rule_input, thread

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs/rules.md").read_text()
SETTINGS = (ROOT / "examples/own-rules.yml").read_text()

CHANGES_REQUESTED = [thread("pull", 60), event("review", 50, state="changes_requested", **MAINTAINER)]
DETAILS_WANTED = [
    thread(days_ago=50, labels=["needs:repro"]),
    event("comment", 40, excerpt="Can you give us the steps?", **MAINTAINER),
]
FIRING = {
    "newcomer": [thread("pull", 4)],
    "unowned-blocker": [thread(labels=["bug-regression"])],
    "missing-details": DETAILS_WANTED,
    "left-unfinished": CHANGES_REQUESTED,
    "waiting-update": [thread("pull", title="Bump kettle from 1 to 2", **BOT)],
}
SILENT = {
    "newcomer, over a weekend": [thread("pull", 2)],
    "newcomer, who was here before": [thread("pull", 30), event("closed", 29), thread("pull", 4, number=2)],
    "newcomer, greeted": [thread("pull", 4), event("comment", 3, excerpt="Welcome!", **MAINTAINER)],
    "blocker, assigned": [thread(labels=["blocker"], state={"assignees": ("keeper",)})],
    "blocker, only a bug": [thread(labels=["bug"])],
    "details, given": [*DETAILS_WANTED, event("comment", 35, excerpt="Open the lid twice, and it rattles.")],
    "details, asked for again": [*DETAILS_WANTED, event("comment", 5, excerpt="Any news?", **MAINTAINER)],
    "unfinished, pushed since": [*CHANGES_REQUESTED, event("pushed", 45)],
    "unfinished, offered": [*CHANGES_REQUESTED, event("labeled", 45, state="Up for grabs", **MAINTAINER)],
    "update, recent": [thread("pull", 5, title="Bump kettle from 1 to 2", **BOT)],
    "update, a backport": [thread("pull", title="Backport the lid", **BOT)],
}


def test_there_are_five_and_none_has_a_built_in_name():
    settings = parse_settings(SETTINGS, built_in=built_in_names())
    assert [rule.name for rule in settings.rules.own] == list(FIRING)


@pytest.mark.parametrize("name", FIRING)
def test_each_fires(name, tmp_path):
    assert [finding.rule for finding in findings(rule_input(tmp_path, SETTINGS, FIRING[name]))] == [name]


@pytest.mark.parametrize("case", SILENT)
def test_none_fires_on_a_near_miss(case, tmp_path):
    assert findings(rule_input(tmp_path, SETTINGS, SILENT[case])) == []


def test_the_line_is_the_one_that_the_manual_shows(tmp_path):
    settings = re.search(r"(?s)```yaml\n(.*?)```", PAGE)[1]
    blocker = thread("issue", 6, "The lid sticks", number=41, labels=["blocker"])
    [finding] = findings(rule_input(tmp_path, settings, [blocker]))
    assert f"> {finding.summary} {finding.facts['next_step']}" in PAGE


def test_the_manual_names_every_reason_and_placeholder():
    for reasons in REASONS_BY_TURN.values():
        assert [reason for reason in reasons if f"`{reason}`" not in PAGE] == []
    assert [name for name in PLACEHOLDERS if f"`{{{name}}}`" not in PAGE] == []
