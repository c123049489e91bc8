"""Who may write what: each shared file has one owner, and a fleet's member sets only what is listed."""

import re
from pathlib import Path

import pytest

from six6_bot.protocol.settings import MEMBER_SENSES, MEMBER_SETTINGS, Senses, Settings
from six6_bot.store.settings_file import parse_settings

PACKAGE = Path(__file__).parents[1] / "six6_bot"


@pytest.mark.parametrize(
    ("file", "owner"), [("OUTBOX", "store/outbox.py"), ("DECISIONS", "modules/autoloop/decision_queue.py")]
)
def test_one_owner_writes_the_file(file, owner):
    writes = re.compile(rf"\b{file}\.(?:save|append|archive)\(")
    writers = [
        path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py") if writes.search(path.read_text())
    ]
    assert writers == [owner]


def test_what_a_member_may_not_set_is_what_could_reach_the_hubs_keys_or_runner():
    assert Settings.model_fields.keys() - MEMBER_SETTINGS == {"models", "tools", "budget", "work", "deadline", "senses"}
    assert Senses.model_fields.keys() - MEMBER_SENSES == {"calendars", "feeds", "commands"}


def test_a_members_settings_are_combined_with_the_hubs():
    hub = parse_settings("watch: hub/watched\ntimezone: Asia/Tokyo\nbudget: {daily_calls: 5}")
    member = parse_settings(
        "rules: {disabled: todo}\nbudget: {daily_calls: 500}\nsenses: {git: false, commands: [{name: id, run: [id]}]}"
    )
    combined = member.under(hub)
    assert combined.rules.disabled == ["todo"]
    assert combined.senses == Senses(git=False)
    assert combined.timezone == "Asia/Tokyo"
    assert combined.budget.daily_calls == 5
    assert combined.watch == []


def test_a_setting_that_is_not_listed_is_the_hubs(monkeypatch):
    monkeypatch.setattr("six6_bot.protocol.settings.MEMBER_SETTINGS", MEMBER_SETTINGS - {"timezone"})
    assert parse_settings("timezone: Asia/Tokyo").under(Settings()).timezone == "UTC"
