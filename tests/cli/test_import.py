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


def make(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".cache" not in path.parts}


@pytest.fixture
def source(tmp_path):
    return make(tmp_path / "source", FILES)


def test_everything_is_taken_in_or_accounted_for_and_the_source_is_unchanged(mind, source):
    before, own = snapshot(source), mind.remember("Ours stays")
    told = mind.six6("import", source).out
    assert snapshot(source) == before
    parts = [
        "thoughts: 7",
        "data/inbox.jsonl:2:",
        "masked in: memory/people/notes.md",
        "SOUL.md",
        "index.sqlite (not text)",
    ]
    assert [part for part in [*parts, ".github/six6/personas/"] if part not in told] == []
    assert mind.six6("validate").code == 0
    mind.run()
    assert (own in mind.read("MEMORY.md"), mind.recall("copper"), mind.recall("数据库")) == (
        True,
        ["We chose copper."],
        ["决定迁移数据库"],
    )
    assert ("Shipping 2.0" in mind.read("NOW.md"), mind.read("memory/2026-03-02.md").count("- Same")) == (True, 2)
    assert [(seed["maturity"], seed["status"], seed["own"]) for seed in mind.seeds()] == [(20, "active", [1])]
    thoughts = mind.json("subconscious.json")
    assert (thoughts["own"], thoughts["tick_count"] > 394, len(thoughts["hunches"])) == ({"kept": True}, True, 5)
    assert (mind.json("imported/subconscious.json"), mind.read("imported/data/cursors.json")) == (THOUGHTS, "not ours")
    assert mind.lines("deadletter/inbox-deadletter.jsonl")[0]["item"] == "{broken"
    assert not [path for path, content in snapshot(mind.base).items() if b"ghp_" in content]


def test_a_repeat_changes_nothing_and_later_takes_only_what_is_new(mind, source):
    mind.six6("import", source)
    mind.run()
    mind.six6("forget", mind.six6("recall", "copper", "--json").json[0]["source"])
    before = snapshot(mind.base)
    assert "Nothing new to import" in mind.six6("import", source).out
    assert snapshot(mind.base) == before
    make(
        source,
        {
            "MEMORY.md": FILES["MEMORY.md"] + b"- And brass.",
            "data/topic-lab-seeds.jsonl": json.dumps(SEED | {"maturity": 30}),
        },
    )
    mind.six6("import", source)
    assert (mind.recall("copper brass"), len(mind.seeds())) == (["And brass."], 1)


@pytest.mark.parametrize("name", ["MEMORY.md", "memory/2026-03-02.md", "thinking-agents/subconscious.json"])
def test_one_file_is_enough(mind, tmp_path, name):
    result = mind.six6("import", make(tmp_path / "part", {name.removeprefix("thinking-agents/"): FILES[name]}))
    assert (result.code, result.out.startswith("Imported into")) == (0, True)


def test_a_link_is_not_followed(mind, tmp_path):
    source = make(tmp_path / "part", {"NOW.md": "Now"})
    (source / "memory").symlink_to(make(tmp_path / "other", {"secret.md": "marmalade"}))
    assert "memory (a link" in mind.six6("import", source).out
    assert mind.recall("marmalade") == []


def test_with_live_it_lands_on_the_branch_and_posts_nothing(new_bot, source, github):
    new_bot.six6("import", source)
    head = new_bot.head
    new_bot.six6("import", source)
    assert ("We chose copper." in new_bot.read("MEMORY.md"), new_bot.head, github.requests) == (True, head, [])


@pytest.mark.parametrize(
    ("folder", "message"), [("nowhere", "not a folder"), (".git/refs", "nothing to import"), (".six6", "itself")]
)
def test_wrong_use_is_explained(mind, folder, message):
    mind.six6("init")
    result = mind.six6("import", folder)
    assert (result.code, message in result.err) == (2, True)
