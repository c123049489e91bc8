"""What a release stored opens whole in every later one, and what was written against it keeps working."""

import json
import shutil

import pytest

from six6_bot.protocol import base
from six6_bot.store import migrations
from tests.released.record import HERE, surface


def files(mind):
    return {path: path.read_bytes() for path in mind.base.rglob("*") if path.is_file() and ".cache" not in path.parts}


@pytest.fixture(params=range(1, base.FORMAT + 1))
def released(request, mind, clock):
    shutil.copytree(HERE / f"format-{request.param}", mind.base)
    (mind.base / ".gitignore").write_text("*\n")
    clock.advance(days=2)
    return mind


def test_a_released_state_opens_whole(released):
    mind = released
    page, kept = mind.read("MEMORY.md"), sorted((mind.base / "deadletter").iterdir())
    assert mind.six6("validate").code == 0
    brief = mind.run().out
    assert [part for part in ("CI keeps failing", "The editor hangs", 'Muted: "spam"') if part not in brief] == []
    assert (mind.read("MEMORY.md"), sorted((mind.base / "deadletter").iterdir())) == (page, kept)
    assert [text[:36] for text in mind.recall("release day")[:2]] == [
        "The release day is Friday",
        "The release day is Monday (Supersede",
    ]
    assert [(seed["topic"], seed["maturity"], seed["status"]) for seed in mind.seeds()] == [
        ("Nightly builds", 50, "active"),
        ("A printed poster", 90, "planted"),
    ]
    assert (mind.lines("data/inbox.jsonl")[0]["own"], mind.six6("usage", "--json").json["month"]["calls"]) == (1, 4)
    assert mind.six6("dashboard").code == 0


def test_its_question_can_be_answered_and_its_no_holds(released):
    released.append("data/inbox.jsonl", {"type": "escalation", "msg": "Shall we move the manual?"})
    assert "Option 1 it is" in released.six6("comment", 3, "yes").out
    assert [path.name for path in sorted(released.base.glob("tracker/*.md"))] == ["1.md", "2.md", "3.md", "4.md"]
    assert "Fix CI on main" in released.read("tracker/4.md")


def test_nothing_that_was_public_has_gone():
    pinned, now = json.loads((HERE / "surface.json").read_text()), surface()
    assert {kind: sorted(set(names) - set(now[kind])) for kind, names in pinned.items()} == {
        kind: [] for kind in pinned
    }
    assert now == pinned, "pin what is new with `python -m tests.released.record`"


class TestMigration:
    @pytest.fixture(autouse=True)
    def a_later_release(self, monkeypatch):
        monkeypatch.setattr(base, "FORMAT", base.FORMAT + 1)

    def test_a_step_runs_once_and_a_look_changes_nothing(self, released, monkeypatch):
        monkeypatch.setitem(migrations.STEPS, base.FORMAT - 1, lambda store: store.append("MEMORY.md", ["Migrated."]))
        before = files(released)
        assert ("Migrated." in released.recall("migrated")[0], files(released)) == (True, before)
        assert "Brought the state up from format" in released.run().err
        released.run()
        assert (released.read("MEMORY.md").count("Migrated."), released.json("data/format.json")) == (
            1,
            {"format": base.FORMAT},
        )

    def test_a_step_that_fails_leaves_the_state_untouched(self, released, monkeypatch):
        def fail(store):
            store.write("MEMORY.md", "")
            raise OSError("The disk is full")

        monkeypatch.setitem(migrations.STEPS, base.FORMAT - 1, fail)
        before = files(released)
        released.run(code=1)
        assert files(released) == before


@pytest.mark.parametrize(
    "command", ["run", "init", "doctor", "status", "dashboard", "remember x", "recall x", "comment 3 no"]
)
def test_a_newer_format_is_refused_untouched_by_every_command(released, command):
    released.write("data/format.json", json.dumps({"format": base.FORMAT + 1}))
    before = files(released)
    result = released.six6(*command.split())
    assert (result.code, "Upgrade six6-bot" in result.err, files(released) == before) == (1, True, True)
