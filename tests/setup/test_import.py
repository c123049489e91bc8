"""`six6 import` takes in an existing memory folder, loses nothing and changes nothing in it."""

import codecs
import json

import pytest

SEED = {
    "id": "s1",
    "topic": "Tea",
    "description": "Hot.",
    "source": "daydream",
    "maturity": 10,
    "created_at": "2025-01-01T10:00:00",
}
THOUGHTS = {
    "tick_count": 394,
    "own": {"kept": True},
    "hunches": [{"id": "h", "summary": f"Hunch {n}", "strength": 2, "created": "2025-01-01"} for n in range(7)],
    "escalation_history": [{"source": "watcher", "reason": "Disk full"}],
    "thread_state": {"watcher": {"novelty_pressure": 3}},
}
FILES = {
    "MEMORY.md": codecs.BOM_UTF8 + b"# Long-term\r\n\r\n- We chose copper.\r\n",
    "now.md": "# Now\n\nShipping 2.0\n",
    "memory/2026-03-02.md": "# 2026-03-02\n- **[08:00:00]** 决定迁移数据库\n- Same\n- Same\n",
    "memory/people/notes.md": "The key is ghp_" + "a1" * 18,
    "memory/state.json": "{}",
    "memory/index.sqlite": b"\0\1",
    "memory/personas-subagent/researcher.json": "{}",
    "data/inbox.jsonl": '{"type": "topic-lab-water", "seed_id": "s1", "own": 1}\n{broken\n',
    "data/topic-lab-seeds.jsonl": json.dumps(SEED | {"own": [1]}),
    "data/evolution.md": "- **2025-01-01**: Grew.\n",
    "data/health.json": '{"status": "error"}',
    "data/cursors.json": "not ours",
    "thinking-agents/subconscious.json": json.dumps(THOUGHTS),
    "SOUL.md": "Be kind.",
}


def write_files(folder, files):
    """Writes text or bytes under each name, and returns the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def snapshot(folder):
    """Returns the content of every file outside the cache."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".cache" not in path.parts}


@pytest.fixture
def source(tmp_path):
    """A folder to import, with good, damaged, secret and unknown files."""
    return write_files(tmp_path / "source", FILES)


def test_everything_is_taken_in_or_accounted_for_and_the_source_is_unchanged(mind, source):
    before = snapshot(source)
    existing_id = mind.remember("Ours stays")
    report = mind.six6("import", source).out
    assert snapshot(source) == before
    assert "thoughts: 7" in report
    assert "data/inbox.jsonl:2:" in report
    assert "masked in: memory/people/notes.md" in report
    assert "SOUL.md" in report
    assert "index.sqlite (not text)" in report
    assert ".github/six6/personas/" in report
    assert mind.six6("validate").code == 0
    mind.run()
    assert existing_id in mind.read("MEMORY.md")
    assert mind.recall("copper") == ["We chose copper."]
    assert mind.recall("数据库") == ["决定迁移数据库"]
    assert "Shipping 2.0" in mind.read("NOW.md")
    assert mind.read("memory/2026-03-02.md").count("- Same") == 2
    assert [(seed["maturity"], seed["status"], seed["own"]) for seed in mind.seeds()] == [(20, "active", [1])]
    thoughts = mind.json("subconscious.json")
    assert thoughts["own"] == {"kept": True}
    assert thoughts["tick_count"] > 394
    assert len(thoughts["hunches"]) == 5
    assert mind.json("imported/subconscious.json") == THOUGHTS
    assert mind.read("imported/data/cursors.json") == "not ours"
    assert mind.lines("deadletter/inbox-deadletter.jsonl")[0]["item"] == "{broken"
    for path, content in snapshot(mind.base).items():
        assert b"ghp_" not in content, path


def test_a_repeat_changes_nothing_and_later_takes_only_what_is_new(mind, source):
    mind.six6("import", source)
    mind.run()
    mind.six6("forget", mind.six6("recall", "copper", "--json").json[0]["source"])
    before = snapshot(mind.base)
    assert "Nothing new to import" in mind.six6("import", source).out
    assert snapshot(mind.base) == before
    changed_files = {
        "MEMORY.md": FILES["MEMORY.md"] + b"- And brass.",
        "data/topic-lab-seeds.jsonl": json.dumps(SEED | {"maturity": 30}),
    }
    write_files(source, changed_files)
    mind.six6("import", source)
    assert mind.recall("copper brass") == ["And brass."]
    assert len(mind.seeds()) == 1


@pytest.mark.parametrize("name", ["MEMORY.md", "memory/2026-03-02.md", "thinking-agents/subconscious.json"])
def test_one_file_is_enough(mind, tmp_path, name):
    source = write_files(tmp_path / "part", {name.removeprefix("thinking-agents/"): FILES[name]})
    result = mind.six6("import", source)
    assert result.code == 0
    assert result.out.startswith("Imported into")


def test_a_link_is_not_followed(mind, tmp_path):
    source = write_files(tmp_path / "part", {"NOW.md": "Now"})
    (source / "memory").symlink_to(write_files(tmp_path / "other", {"secret.md": "marmalade"}))
    assert "memory (a link" in mind.six6("import", source).out
    assert mind.recall("marmalade") == []


def test_with_live_it_lands_on_the_branch_and_posts_nothing(new_bot, source, github):
    new_bot.six6("import", source)
    head = new_bot.head
    new_bot.six6("import", source)
    assert "We chose copper." in new_bot.read("MEMORY.md")
    assert new_bot.head == head
    assert github.requests == []


@pytest.mark.parametrize(
    ("folder", "message"), [("nowhere", "not a folder"), (".git/refs", "nothing to import"), (".six6", "itself")]
)
def test_wrong_use_is_explained(mind, folder, message):
    mind.six6("init")
    result = mind.six6("import", folder)
    assert result.code == 2
    assert message in result.err
