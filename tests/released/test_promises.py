"""What a release stored opens whole in every later one, and what was written against it keeps working."""

import json

import pytest

from six6_bot.protocol import base
from tests.released.record import HERE, surface
from tests.released.states import snapshot


def test_a_released_state_opens_whole(released):
    mind = released
    memory = mind.read("MEMORY.md")
    dead_letters = sorted((mind.base / "deadletter").iterdir())
    assert mind.six6("validate").code == 0
    brief = mind.run().out
    assert "CI keeps failing" in brief
    assert "The editor hangs" in brief
    assert 'Muted: "spam"' in brief
    assert mind.read("MEMORY.md") == memory
    assert sorted((mind.base / "deadletter").iterdir()) == dead_letters
    current, superseded, *_ = mind.recall("release day")
    assert current == "The release day is Friday"
    assert superseded.startswith("The release day is Monday (Supersede")
    assert [(seed["topic"], seed["maturity"], seed["status"]) for seed in mind.seeds()] == [
        ("Nightly builds", 50, "active"),
        ("A printed poster", 90, "planted"),
    ]
    assert mind.lines("data/inbox.jsonl")[0]["own"] == 1
    assert mind.six6("usage", "--json").json["month"]["calls"] == 4
    assert mind.six6("dashboard").code == 0


def test_its_question_can_be_answered_and_its_no_holds(released):
    released.append("data/inbox.jsonl", {"type": "escalation", "msg": "Shall we move the manual?"})
    assert "Option 1 it is" in released.six6("comment", 3, "yes").out
    assert [path.name for path in sorted(released.base.glob("tracker/*.md"))] == ["1.md", "2.md", "3.md", "4.md"]
    assert "Fix CI on main" in released.read("tracker/4.md")


def test_nothing_that_was_public_has_gone():
    pinned = json.loads((HERE / "surface.json").read_text())
    current = surface()
    for kind, names in pinned.items():
        assert set(names) <= set(current[kind]), kind
    assert current == pinned, "pin what is new with `python -m tests.released.record`"


@pytest.mark.parametrize(
    "command", ["run", "init", "doctor", "status", "dashboard", "remember x", "recall x", "comment 3 no"]
)
def test_a_newer_format_is_refused_untouched_by_every_command(released, command):
    released.write("data/format.json", json.dumps({"format": base.FORMAT + 1}))
    before = snapshot(released)
    result = released.six6(*command.split())
    assert result.code == 1
    assert "Upgrade six6-bot" in result.err
    assert snapshot(released) == before
