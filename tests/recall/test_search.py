"""`six6 recall`: what it finds, and how its index keeps up with the files."""

import json

import pytest

from tests.fakes.deployment import six6


def test_every_kind_of_memory_is_found_with_its_source(bot, repo, clock):
    report = repo.open("The gasket leaks")
    comment = repo.comment(report, "Replace the gasket.")
    repo.ci("failure", "failure", name="Gasket checks")
    bot.run()
    answer = repo.comment(2, "no")
    fact_id = bot.remember("Gaskets come from the shop")
    bot.edit_state("memory/2026-02-01.md", lambda _: "Ordered a gasket.\n")
    bot.run()
    hits = bot.six6("recall", "gasket", "--json", "--limit", 30).json
    for hit in hits:
        assert list(hit) == ["text", "source", "date"]
    sources = {hit["source"] for hit in hits}
    assert repo.issues[report]["html_url"] in sources
    assert comment["html_url"] in sources
    assert answer["html_url"] in sources
    assert "memory/2026-02-01.md:1" in sources
    assert f"MEMORY.md#{fact_id}" in sources


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("数据库", "今天决定把数据库迁移到新的服务器"),
        ("猫", "办公室里有一只猫"),
        ("我们什么时候迁移服务器？", "今天决定把数据库迁移到新的服务器"),
        ("リリース", "次のリリースは金曜日です"),
        ("ฐานข้อมูล", "ย้ายฐานข้อมูลแล้ว"),
        ("배포", "금요일에 배포합니다"),
        ("РЕЛИЗ", "Следующий релиз в пятницу"),
        ("किताब", "यह किताब अच्छी है"),
        ("cafe ＡＢＣ", "Le café abc ferme"),
        ('"unbalanced AND (NEAR* deploys', r"Deploying needs `a_b` \*and\* <b> &amp; [x](y)"),
    ],
)
def test_a_query_works_in_any_script_and_with_any_punctuation(mind, query, expected):
    others = ["今天决定把数据库迁移到新的服务器", "办公室里有一只猫", "根据计划，库存已满", "यह कुतुब है", "Unrelated"]
    distractions = [text for text in others if text != expected]
    mind.note("2026-03-01", *distractions, expected)
    hits = mind.recall(query)
    assert hits[0] == expected
    is_whole_question = "？" in query
    if not is_whole_question:
        assert len(hits) == 1


def test_an_entry_comes_whole_and_free_markdown_is_read(mind):
    long_entry = "The transcript begins. " + "word " * 300 + "\nand goes on\n\nafter a gap"
    mind.write(
        "memory/2026-03-01-kettle.md", f"## Descaling\n\n1. Use vinegar\n\n- **[10:00:00]** {long_entry}\n- Next\n"
    )
    assert mind.recall("transcript") == [long_entry]
    assert "Use vinegar" in mind.recall("descaling")


def test_a_reply_is_found_by_the_question_before_it(mind):
    mind.note("2026-03-01", "a: Which database did we pick?", "b: Postgres, in the end.")
    mind.note("2026-02-01", "a: Lunch?", "b: Yes.")
    assert mind.recall("database") == ["a: Which database did we pick?", "b: Postgres, in the end."]


@pytest.mark.parametrize("when", ["on 3 February", "February 3rd, 2026", "in February", "2026-02-03", "2026年2月3日"])
def test_a_date_in_the_query_counts(mind, when):
    for day in ("2026-01-03", "2026-02-03", "2026-03-01"):
        mind.note(day, "The build broke")
    assert mind.six6("recall", f"build {when}", "--json").json[0]["date"] == "2026-02-03"


def test_the_index_follows_hand_edits_and_is_rebuilt_when_missing_or_damaged(mind):
    mind.note("2026-03-01", "Tulips")
    assert mind.recall("tulip") == ["Tulips"]
    mind.write("memory/2026-03-01.md", mind.read("memory/2026-03-01.md").replace("Tulips", "Lilacs"))
    assert mind.recall("tulip") == []
    assert mind.recall("lilac") == ["Lilacs"]
    [index] = (mind.base / ".cache").glob("recall*")
    index.write_bytes(b"not a database" * 100)
    assert mind.recall("lilac") == ["Lilacs"]
    index.unlink()
    assert mind.recall("lilac") == ["Lilacs"]
    (mind.base / "memory/2026-03-01.md").unlink()
    assert mind.recall("lilac") == []


def test_each_line_of_input_gets_one_line_back(mind):
    mind.note("2026-03-01", "Tulips", "More tulips", "Lilacs")
    out = six6(mind.checkout, {}, "recall", "-", "--json", "--limit", 1, typed="tulip\r\n\n?!\nlilac").out
    hit_counts = [len(json.loads(line)) for line in out.splitlines()]
    assert hit_counts == [1, 0, 0, 1]


def test_searching_creates_no_state_folder(mind):
    assert 'Nothing found for "tulip"' in mind.six6("recall", "tulip").out
    assert not mind.base.exists()


@pytest.mark.parametrize("fact", ["The key is in the blue tin, on the top shelf of the shed, behind the paint", ""])
def test_a_fact_comes_before_passing_mentions_of_it(mind, fact):
    mind.write("MEMORY.md", f"## Spare key\n\n{fact or 'Ask next door, at number 12, on any day but Sunday'}\n")
    mind.note("2026-03-01", *(f"Spare key, errand {number}" for number in range(30)))
    assert mind.six6("recall", "spare key", "--json").json[0]["source"].startswith("MEMORY.md#")


def test_a_hit_says_how_its_thread_stands_now(local_bot, repo, clock):
    report = repo.open("The gasket leaks")
    repo.comment(report, "Mine drips too.", by="other")
    local_bot.run()
    assert local_bot.recall("gasket")[0].endswith(f"(#{report}, open)")
    clock.advance(days=1)
    repo.close(report)
    local_bot.run()
    assert local_bot.recall("drips") == [
        f'Mine drips too. (on #{report} "The gasket leaks", closed on {clock.now:%Y-%m-%d})'
    ]


def test_one_long_thread_does_not_fill_the_results(local_bot, repo):
    long_thread = repo.open("Gasket")
    for number in range(12):
        repo.comment(long_thread, f"Gasket {number}", by=f"user{number}")
    repo.open("The lid of the pot does not close over the new gasket")
    local_bot.run()
    assert "The lid" in local_bot.recall("gasket")[2]


def test_a_query_about_the_present_prefers_the_recent(mind):
    mind.note("2025-06-01", "My editor is Vim")
    mind.note("2026-03-01", "Moved my editor over to Helix")
    mind.note("2026-02-01", *(f"Errand {number}" for number in range(10)))
    assert mind.recall("editor")[0] == "My editor is Vim"
    assert mind.recall("which editor do I use now?")[0] == "Moved my editor over to Helix"
