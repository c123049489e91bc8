"""However an editor or a person saves a file, it gives what the clean one does."""

import json

import pytest

from tests.fakes.deployment import Mind

SEED = {
    "id": "s",
    "topic": "Café",
    "description": "d",
    "source": "me",
    "maturity": 75,
    "created_at": "2026-03-01T10:00:00",
}
THOUGHTS = {
    "tick_count": 394,
    "hunches": [{"id": "h", "summary": "Café hunch", "strength": 3, "last_seen": "2026-03-01T08:00:00Z"}],
}
FILES = {
    ".github/six6.yml": "timezone: Asia/Tokyo\nideas:\n  water: 7\n",
    ".github/six6/personas/mine.md": "---\ntier: strong\nmax_turns: 2\n---\nYou are the Café helper.\n",
    ".six6/data/topic-lab-seeds.jsonl": json.dumps(SEED, ensure_ascii=False) + "\n",
    ".six6/data/inbox.jsonl": '{"type": "topic-lab-water", "seed_id": "s", "ts": 1772442000}\n',
    ".six6/subconscious.json": json.dumps(THOUGHTS, indent=1, ensure_ascii=False) + "\n",
    ".six6/MEMORY.md": "# Memory\n- Café rule\n",
    ".six6/memory/2026-03-01.md": "- **[10:00:00]** Note: café day\n- **[11:00:00]** Lunch\n",
}


def replacing(*pairs):
    def change(text):
        for old, new in pairs:
            text = text.replace(old, new)
        return text.encode()

    return change


WAYS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": replacing(("\n", "\r\n")),
    "cr": replacing(("\n", "\r")),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "no-break spaces": lambda text: (text if text[0] == "{" else text.replace(" ", "\xa0")).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "letter case": replacing(
        ("timezone", "TimeZone"),
        ("tier: strong", "Tier: Strong"),
        ("topic-lab-water", "Topic-Lab-Water"),
        ("Note:", "NOTE:"),
        ('"maturity"', '"Maturity"'),
        ('"hunches"', '"Hunches"'),
    ),
    "quoted numbers": replacing(
        (": 7\n", ': "7"\n'),
        (": 2\n", ': "2"\n'),
        (": 75", ': "75"'),
        (": 394", ': "394"'),
        ('h": 3', 'h": "3"'),
        (": 1772442000", ': "1772442000"'),
    ),
    "date spellings": replacing(
        ("2026-03-01T10:00:00", "2026-03-01 10:00"),
        ("2026-03-01T08:00:00Z", "Sun, 01 Mar 2026 09:00:00 +0100"),
        (": 1772442000", ': "2026-03-02T09:00:00Z"'),
    ),
}


def outcome(folder, clock, save):
    mind = Mind(folder, clock)
    for name, text in FILES.items():
        (mind.checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (mind.checkout / name).write_bytes(save(text))
    valid, brief = mind.six6("validate"), mind.run().out
    thoughts = mind.json("subconscious.json")
    return {
        "valid": valid.out + valid.err,
        "zone": "JST" in brief,
        "seeds": [(seed["topic"], seed["maturity"], seed["status"]) for seed in mind.seeds()],
        "thoughts": (
            thoughts["tick_count"] > 394,
            [(entry["summary"], entry["strength"]) for entry in thoughts["hunches"]],
        ),
        "memory": [text for text in sorted(mind.recall("cafe")) if "topic-lab" not in text and "(planted)" not in text],
        "set aside": list(mind.base.glob("deadletter/*")),
    }


@pytest.mark.parametrize("way", WAYS)
def test_it_gives_what_the_clean_file_does(tmp_path, clock, way):
    found = outcome(tmp_path, clock, WAYS[way])
    assert "café day" in found["memory"]
    assert "Café rule" in found.pop("memory")
    assert found == {
        "valid": "The settings and the state are valid.\n",
        "zone": True,
        "seeds": [("Café", 82, "planted")],
        "thoughts": (True, [("Café hunch", 2)]),
        "set aside": [],
    }


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        (".github/six6.yml", "# café\ndeciders: [josé]\n".encode("latin-1"), "six6.yml:1: this is not UTF-8"),
        (".six6/data/inbox.jsonl", '\n{"type": "remember", "msg": "café"}'.encode("latin-1"), "inbox.jsonl:2: "),
        (
            ".six6/data/topic-lab-seeds.jsonl",
            json.dumps(SEED | {"maturity": "7,5"}).encode(),
            "seeds.jsonl:1: maturity",
        ),
        (".github/six6/personas/mine.md", b"---\ntier: [\n---\nHello", "mine.md:3: the front matter is not valid"),
        (".github/six6/personas/mine.md", b"---\ntier: cheap\nmax_turns: NaN\n---\nHello", "mine.md:3: max_turns"),
        (".github/six6.yml", b"watch: []\n\x1b[0m", "six6.yml:2: this holds the control character U+001B"),
        (".six6/data/inbox.jsonl", b'[{"type": "idea"}]', "inbox.jsonl:1: this is a JSON array"),
    ],
)
def test_what_cannot_be_read_is_named_with_its_line_and_cause(mind, name, content, told):
    (mind.checkout / name).parent.mkdir(parents=True)
    (mind.checkout / name).write_bytes(content)
    result = mind.six6("validate")
    assert (bool(result.code), told in result.out + result.err) == (True, True), result
