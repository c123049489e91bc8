"""A file in another encoding is refused by name, and nothing in it is lost or garbled."""

import pytest

PAGE = "# Notes\n\n- Note: We meet at the café\n- Note: Tea is at five\n"
PAGES = ["MEMORY.md", "NOW.md", "memory/2026-03-01.md", "memory/topics/lunch.md"]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        *((name, PAGE, 3) for name in PAGES),
        ("data/inbox.jsonl", '\n{"type": "remember", "msg": "café"}\n', 2),
        ("data/topic-lab-seeds.jsonl", '{"topic": "café"}\n', 1),
        ("subconscious.json", '{\n"hunches": [{"summary": "café"}]}\n', 2),
    ],
)
def test_validate_names_the_file_the_line_and_the_remedy(mind, name, text, line):
    mind.write(name, text.encode("cp1252"))
    assert mind.run("validate", code=1).out == f"{name}:{line}: this is not UTF-8. Save the file as UTF-8\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_valid_however_it_was_saved(mind, encoding):
    mind.write("MEMORY.md", f"{PAGE}- A real \ufffd\n".encode(encoding))
    assert mind.six6("validate").code == 0


@pytest.mark.parametrize("name", PAGES)
def test_a_run_says_so_once_and_keeps_the_bytes(local_bot, name):
    local_bot.write(name, PAGE.encode("cp1252"))
    assert f"{name}:3: this is not UTF-8" in local_bot.run().err
    assert local_bot.run().err == ""
    assert (local_bot.base / name).read_bytes().startswith(PAGE.encode("cp1252"))


def test_a_note_is_kept_only_once_it_can_be_read(local_bot):
    local_bot.write("memory/2026-03-01.md", PAGE.encode("cp1252"))
    local_bot.clock.advance(days=1)
    local_bot.run()
    assert "Tea is at five" in local_bot.read("MEMORY.md")
    assert "We meet" not in local_bot.read("MEMORY.md")
    assert local_bot.recall("meet") == []
    assert r"caf\xe9" in local_bot.six6("log").out

    local_bot.write("memory/2026-03-01.md", PAGE)
    local_bot.clock.advance(days=1)
    local_bot.run()
    assert "We meet at the café" in local_bot.read("MEMORY.md")


def test_a_fact_that_was_edited_in_another_encoding_stops_nothing(local_bot):
    local_bot.remember("We meet at the cafe")
    local_bot.write("MEMORY.md", local_bot.read("MEMORY.md").replace("cafe", "café").encode("cp1252"))
    local_bot.run()
    local_bot.remember("Tea is at five")
    assert b"caf\xe9" in (local_bot.base / "MEMORY.md").read_bytes()
    assert local_bot.recall("meet") == []
