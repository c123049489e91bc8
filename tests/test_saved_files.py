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
    """Returns a function that saves a text with each (old, new) pair replaced."""

    def change(text):
        for old, new in pairs:
            text = text.replace(old, new)
        return text.encode()

    return change


def with_no_break_spaces(text):
    """Saves a text with no-break spaces for its spaces, unless it is JSON."""
    if text.startswith("{"):
        return text.encode()
    return text.replace(" ", "\xa0").encode()


WAYS_TO_SAVE = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": replacing(("\n", "\r\n")),
    "cr": replacing(("\n", "\r")),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "no-break spaces": with_no_break_spaces,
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


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_it_gives_what_the_clean_file_does(tmp_path, clock, way):
    mind = Mind(tmp_path, clock)
    save = WAYS_TO_SAVE[way]
    for name, text in FILES.items():
        path = mind.checkout / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(save(text))

    validation = mind.six6("validate")
    assert validation.out + validation.err == "The settings and the state are valid.\n"
    assert "JST" in mind.run().out
    # The task waters the seed, and so does the note.
    assert [(seed["topic"], seed["maturity"], seed["status"]) for seed in mind.seeds()] == [("Café", 89, "planted")]
    thoughts = mind.json("subconscious.json")
    assert thoughts["tick_count"] > 394
    assert [(hunch["summary"], hunch["strength"]) for hunch in thoughts["hunches"]] == [("Café hunch", 2)]
    recalled = mind.recall("cafe")
    assert "café day" in recalled
    assert "Café rule" in recalled
    assert list(mind.base.glob("deadletter/*")) == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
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
def test_what_cannot_be_read_is_named_with_its_line_and_cause(mind, name, content, message):
    (mind.checkout / name).parent.mkdir(parents=True)
    (mind.checkout / name).write_bytes(content)
    result = mind.six6("validate")
    assert result.code != 0, result
    assert message in result.out + result.err
