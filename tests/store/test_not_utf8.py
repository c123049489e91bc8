"""A file in another encoding is refused by name, and nothing in it is lost or garbled."""

import pytest

from tests.cli.test_mcp import call_tools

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


@pytest.mark.parametrize("name", [*PAGES, "memory/2026-03-02.md", "data/evolution.md"])
def test_each_run_names_the_page_and_keeps_its_bytes_until_it_is_mended(local_bot, name):
    local_bot.write(name, PAGE.encode("cp1252"))
    local_bot.six6("note", "The kettle leaks")
    for _ in range(2):
        assert f"{name}:3: this is not UTF-8" in local_bot.run().out
        local_bot.clock.advance(days=1)
    assert (local_bot.base / name).read_bytes() == PAGE.encode("cp1252")
    assert local_bot.recall("kettle")

    local_bot.write(name, PAGE)
    assert "needs care" not in local_bot.run().out


@pytest.mark.parametrize("command", [["recall", "meet"], ["recall", "--json", "x"], ["status"], ["log"], ["dashboard"]])
@pytest.mark.parametrize("name", ["MEMORY.md", "memory/2026-03-01.md", "data/topic-lab-seeds.jsonl"])
def test_a_command_that_reads_names_the_file_each_time(local_bot, command, name):
    local_bot.write(name, PAGE.encode("cp1252"))
    for _ in range(2):
        result = local_bot.six6(*command)
        assert result.code == 0
        assert f"{name}:3: this is not UTF-8, so it is left unread. Save the file as UTF-8." in result.err


@pytest.mark.parametrize(
    "saved",
    [
        "- The fee is £5\n".encode("cp1252"),
        "- The fee is 五元\n".encode("gbk"),
        "- The fee is пять\n".encode("cp1251"),
        "- The fee is 5 €".encode() + " or £4\n".encode("cp1252"),
        "- The fee is 5\n".encode("utf-16")[:-1],
    ],
)
def test_recall_guesses_nothing_and_searches_the_other_files(mind, saved):
    mind.write("MEMORY.md", saved)
    mind.note("2026-03-01", "the fee is due on Mondays")
    assert mind.recall("fee") == ["the fee is due on Mondays"]
    assert "MEMORY.md:" in mind.six6("recall", "fee").err


def test_an_old_log_is_named_by_the_commands_that_search_it(mind):
    for day in range(1, 32):
        mind.note(f"2025-12-{day:02}", "Tea")
        mind.note(f"2026-01-{day:02}", "Tea")
    mind.write("memory/2025-01-01.md", PAGE.encode("cp1252"))
    assert "memory/2025-01-01.md:3" in mind.six6("recall", "meet").err
    mind.six6("dashboard")
    assert "memory/2025-01-01.md:3: this is not UTF-8" in mind.read("dashboard.html")


@pytest.mark.slow
def test_an_agent_is_told_which_file_was_not_searched(mind, clock):
    mind.write("MEMORY.md", PAGE.encode("cp1252"))
    _, [found] = call_tools(mind.checkout, {"SIX6_NOW": clock.tick()}, [("recall", {"query": "meet"})])
    assert "MEMORY.md:3: this is not UTF-8" in found.structured_content["result"][0]["text"]


def test_a_note_is_kept_only_once_it_can_be_read(local_bot):
    local_bot.write("memory/2026-03-01.md", PAGE.encode("cp1252"))
    local_bot.clock.advance(days=1)
    local_bot.run()
    assert "We meet" not in local_bot.read("MEMORY.md")

    local_bot.write("memory/2026-03-01.md", PAGE)
    local_bot.clock.advance(days=1)
    local_bot.run()
    assert "We meet at the café" in local_bot.read("MEMORY.md")


def test_the_memory_is_not_rewritten_and_nothing_else_waits_for_it(local_bot):
    local_bot.remember("We meet at the cafe on 20 March")
    local_bot.run()
    page = local_bot.read("MEMORY.md").replace("cafe", "café")
    local_bot.write("MEMORY.md", page.encode("cp1252"))
    refused = local_bot.six6("remember", "Tea is at five")
    assert refused.code == 1
    assert "this is not UTF-8. Save the file as UTF-8." in refused.err

    local_bot.six6("remind", "tomorrow to buy milk")
    local_bot.note("2026-03-02", "Note: backups run at noon")
    local_bot.clock.advance(days=2)
    assert "buy milk" in local_bot.run().out
    assert (local_bot.base / "MEMORY.md").read_bytes() == page.encode("cp1252")

    local_bot.write("MEMORY.md", page)
    local_bot.run()
    assert "backups run at noon" in local_bot.read("MEMORY.md")
    assert "We meet at the café on 20 March" in local_bot.recall("meet")


def test_forget_names_the_page_in_which_it_could_not_look(mind):
    mind.write("MEMORY.md", PAGE.encode("cp1252"))
    assert "MEMORY.md:3: this is not UTF-8" in mind.six6("forget", "line-12345678").err


def test_one_line_of_the_inbox_is_set_aside_and_the_others_are_read_rightly(local_bot):
    task = '{"type": "remember", "msg": "%s"}\n'
    local_bot.write("data/inbox.jsonl", (task % "The fee is £5").encode("cp1252") + (task % "Tea in 東京").encode())
    assert "inbox" in local_bot.run().err
    assert local_bot.recall("tea") == ["Tea in 東京"]
    [letter] = local_bot.lines("deadletter/inbox-deadletter.jsonl")
    assert "inbox.jsonl:1: this is not UTF-8" in letter["reason"]
    assert r"The fee is \xa35" in letter["item"]


def test_an_import_names_the_file_takes_the_rest_and_takes_that_one_later(mind, tmp_path):
    source = tmp_path / "workspace"
    (source / "memory").mkdir(parents=True)
    (source / "MEMORY.md").write_bytes(PAGE.encode("cp1252"))
    (source / "memory/2026-02-01.md").write_text("- The kettle leaks\n")
    assert "Not imported: MEMORY.md:3: this is not UTF-8. Save the file as UTF-8." in mind.six6("import", source).out
    assert mind.recall("kettle")

    (source / "MEMORY.md").write_bytes(PAGE.encode())
    mind.six6("import", source)
    assert "café" in mind.recall("meet")[0]


def calendar(title):
    event = b"BEGIN:VEVENT\r\nUID:1\r\nDTSTART:20260303T100000Z\r\nSUMMARY:%s\r\nEND:VEVENT\r\n" % title
    return b"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n%sEND:VCALENDAR\r\n" % event


@pytest.mark.parametrize(
    ("title", "shown"), [(b"Caf\xe9 day", ":6: this is not UTF-8"), (b"Caf\xc3\r\n \xa9 day", "Café day")]
)
def test_a_calendar_is_named_or_read_rightly(mind, title, shown):
    (mind.checkout / "team.ics").write_bytes(calendar(title))
    mind.settings("senses: {calendars: [team.ics]}\n")
    result = mind.six6("run")
    assert shown in result.out + result.err


def test_a_calendar_with_spaces_at_the_ends_of_its_lines_keeps_its_events(mind):
    (mind.checkout / "team.ics").write_bytes(calendar(b"Tea day").replace(b"\r\n", b"  \r\n"))
    mind.settings("senses: {calendars: [team.ics]}\n")
    assert "Tea day" in mind.run().out
