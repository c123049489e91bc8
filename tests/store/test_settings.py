"""The settings file is read as people write it, and a fault in it is named with its line."""

import re
from datetime import timedelta

import pytest

from six6_bot.protocol.errors import UsageError
from six6_bot.store.settings_file import load_settings, parse_settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wach: [a/b]", ":1: unknown setting `wach`. Did you mean `watch`?"),
        ("wach:", "Did you mean `watch`?"),
        ("\ndaily_calls: 3", ":2: unknown setting `daily_calls`. Did you mean `budget.daily_calls`?"),
        ("watch:\n  - a/b\n  - nonsense", ":3: `watch`: 'nonsense' is not a repository"),
        ("timezone: Mars/Olympus", "is not a time zone"),
        ("deadline: 12:30", "'12:30' is not a length of time"),
        ("tick:\n  decay: 0d", ":2: `tick.decay`"),
        ("attention:\n  issues_per_week: -1", "greater than or equal to 0"),
        ("watch: a/b\nwatch: c/d", ":2: `watch` is set twice"),
        ("deadline: */5", ":1: this is not valid YAML"),
        ("- a", "should hold `name: value` lines"),
        ("models:\n  cheap:\n    api_key_env: GITHUB_TOKEN", "none of GitHub's own"),
        ("a: &a [*a]", "Remove the YAML aliases"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        parse_settings(text)


def test_yaml_does_not_guess_types():
    settings = parse_settings(
        "deciders: [NO, on, 123]\nattention: {issues_per_week: '2'}\ntick: {decay: tick}\nwatch:\n"
    )
    assert settings.deciders == ["NO", "on", "123"]
    assert settings.attention.issues_per_week == 2
    assert settings.tick.decay == timedelta(minutes=5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_is_read_as_editors_save_it(tmp_path, encoding):
    (tmp_path / ".github").mkdir()
    (tmp_path / ".github/six6.yml").write_bytes("watch:\r\n  - https://github.com/a/b.git\r\n".encode(encoding))
    assert load_settings(tmp_path).watch == ["a/b"]
