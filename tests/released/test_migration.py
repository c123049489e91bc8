"""The first run after an upgrade brings a released state up to the present format, and loses nothing."""

import json

import pytest

from six6_bot.protocol.base import FORMAT
from six6_bot.runtime import migrations
from tests.fakes.deployment import records
from tests.fakes.state_branch import Commit
from tests.released.states import FORMAT_1, files_in, snapshot

QUESTION = 3
"""The open question, which is about red CI."""


def _without_versions(content):
    return [record | {"v": None} for record in records(content.decode())]


def test_it_happens_once_and_leaves_an_idle_bot(released):
    assert "Brought the state up from format" in released.run().err
    assert released.json("data/format.json") == {"format": FORMAT}
    migrated = snapshot(released)
    released.run()
    assert snapshot(released) == migrated
    assert released.six6("validate").code == 0


def test_no_record_is_lost_and_nothing_is_asked_again(released):
    before = snapshot(released)
    released.run()
    after = snapshot(released)
    assert before.keys() <= after.keys()
    assert [name for name in after.keys() - before.keys() if name.startswith(("tracker/", "deadletter/"))] == []
    for name in before:
        if name.startswith("data/signals/"):  # They lose the text of posts.
            assert len(after[name].splitlines()) >= len(before[name].splitlines()), name
        elif name.endswith(".jsonl"):
            kept = _without_versions(after[name])
            assert all(record in kept for record in _without_versions(before[name])), name
        elif name.startswith(("memory/", "tracker/")):
            assert after[name].startswith(before[name]), name


@pytest.mark.parametrize("runs_before", [0, 1])
@pytest.mark.parametrize(
    ("answer", "status", "reply"),
    [
        ("1", "approved", "I opened an Issue for it"),
        ("2", "approved", "I muted it"),
        ("no", "rejected", "will not ask about this again"),
        ("/six6 snooze 3d", "open", "7 March"),
    ],
)
def test_an_open_question_does_what_it_offered(released, runs_before, answer, status, reply):
    for _ in range(runs_before):
        released.run()
    assert reply in released.six6("comment", QUESTION, answer).out
    released.run()
    (decision,) = [each for each in released.lines("data/decisions.jsonl") if each["finding"]["rule"] == "ci"]
    assert decision["status"] == status
    assert decision["v"] == FORMAT
    assert ("Fix CI on main" in released.read("tracker/4.md")) == (answer == "1")
    assert released.read("tracker/5.md") == ""


def test_commands_that_only_read_work_and_leave_the_format_as_it_is(released):
    before = snapshot(released)
    expected = {
        "status": "CI keeps failing",
        "status --json": "CI keeps failing",
        f"why {QUESTION}": "CI on main",
        "log": "A printed poster",
        "recall release": "The release day is Friday",
        "usage": "tokens",
        "validate": "",
        "init": "Nothing is missing",
    }
    for command, words in expected.items():
        result = released.six6(*command.split())
        assert result.code == 0, (command, result.err)
        assert words in result.out, command
        assert snapshot(released) == before, command


@pytest.mark.parametrize(("command", "output"), [("doctor", "data/health.json"), ("dashboard", "dashboard.html")])
def test_a_report_on_the_state_writes_only_itself(released, command, output):
    before = snapshot(released)
    released.run(command)
    (written,) = [name for name, content in snapshot(released).items() if content != before.get(name)]
    assert written.endswith(output)


def test_a_look_at_a_live_state_pushes_nothing_and_a_run_migrates_it_in_one_commit(new_bot):
    new_bot.remote.head = Commit("The release's last run", files_in(FORMAT_1), parent=None)
    head = new_bot.head
    assert "CI keeps failing" in new_bot.six6("status").out
    assert new_bot.head == head
    new_bot.run()
    assert new_bot.log().splitlines()[1] == "recovery: Brought the state up from format 1"
    assert new_bot.json("data/format.json") == {"format": FORMAT}


def test_an_earlier_format_that_recovery_restores_is_migrated_too(new_bot):
    new_bot.remote.head = Commit("The release's last run", files_in(FORMAT_1), parent=None)
    new_bot.edit_state("data/format.json", lambda text: text[:5])
    new_bot.run()
    assert new_bot.json("data/format.json") == {"format": FORMAT}
    assert "Brought the state up from format 1" in new_bot.everything()


@pytest.mark.parametrize("name", ["data/findings.json", "data/status.json"])
def test_a_damaged_file_is_kept_and_holds_nothing_up(released, name):
    released.write(name, '{"v": 1, "cut')
    released.run()
    assert released.json("data/format.json") == {"format": FORMAT}
    assert b'{"v": 1, "cut' in files_in(released.base / "deadletter").values()


def test_unknown_keys_survive(released):
    for name in ("data/format.json", "data/findings.json"):
        released.write(name, json.dumps(released.json(name) | {"own": 1}))
    released.run()
    assert released.json("data/format.json")["own"] == 1
    assert released.json("data/findings.json")["own"] == 1


def test_a_step_that_fails_leaves_the_state_untouched(released, monkeypatch):
    def fail(store):
        store.write("MEMORY.md", "")
        raise OSError("The disk is full")

    monkeypatch.setitem(migrations.STEPS, FORMAT - 1, fail)
    before = snapshot(released)
    released.run(code=1)
    assert snapshot(released) == before


def test_each_format_has_its_step():
    assert sorted(migrations.STEPS) == list(range(1, FORMAT))
