import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.memory import Fact, fact_id
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.store.memory_file import MemoryFile
from tests.fakes.github import Clock
from tests.fakes.model import label_of, operations


def files_with(mind, words):
    return [path.name for path in mind.base.rglob("*") if path.is_file() and words.encode() in path.read_bytes()]


def test_a_note_is_kept_found_and_explained(mind):
    key = mind.remember("We deploy on Fridays, see https://example.org/policy")
    assert mind.facts() == [
        "- We deploy on Fridays, see https://example.org/policy "
        f"(the owner, 2026-03-02, [log of 2026-03-02](memory/2026-03-02.md)) `{key}`"
    ]
    [hit] = mind.six6("recall", "when do we deploy?", "--json").json
    assert (hit["source"], hit["date"]) == (f"MEMORY.md#{key}", "2026-03-02")
    assert "Said by the owner on 2026-03-02" in mind.six6("why", hit["source"]).out
    assert mind.remember("We deploy on Fridays, see https://example.org/policy") == key


@pytest.mark.parametrize(
    ("old", "new", "superseded"),
    [
        ("The minimum Python is 3.10.", "The minimum Python is now 3.11", True),
        ("Our release day is Monday", "Our release day is Friday", True),
        ("We deploy on Mondays", "We deploy on Fridays, replaces {}", True),
        ("The API is REST", "The API is versioned", False),
        ("The build is slow", "The build is reproducible", False),
        ("The minimum Python is 3.10", "The minimum Node is 20", False),
        ("Issue 12 is blocked", "Issue 13 is blocked", False),
    ],
)
def test_a_newer_note_supersedes_only_what_it_surely_replaces(mind, old, new, superseded):
    key = mind.remember(old)
    mind.remember(new.format(key))
    assert (key not in mind.read("MEMORY.md")) == superseded
    assert len(mind.facts()) == 2 - superseded


def test_forgetting_leaves_the_text_in_no_file_and_says_what_history_keeps(mind, clock):
    key = mind.remember("The safe is behind the painting")
    mind.recall("painting")
    clock.advance(days=1)
    mind.run()
    assert "Git history" in mind.six6("forget", key).out
    assert files_with(mind, "painting") == []
    assert mind.recall("painting") == []
    assert "(forgotten)" in mind.six6("why", key).out
    assert mind.remember("The safe is behind the painting") != key


def test_an_archived_fact_can_be_forgotten_without_harm_to_its_successor(mind):
    old = mind.remember("The gate code is Tulip")
    mind.remember("The gate code is Orchid")
    mind.six6("forget", old)
    assert files_with(mind, "Tulip") == []
    assert sorted(files_with(mind, "Orchid")) == ["2026-03-02.md", "MEMORY.md", "evolution.md", "facts.jsonl"]


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_forgotten_fact_is_not_learned_again_from_the_same_evidence(mind, model, clock, by_hand):
    mind.note("2026-03-01", "Note: the safe is behind the painting")
    mind.run("meditate")
    if by_hand:
        mind.write("MEMORY.md", "# Memory\n")
    else:
        mind.six6("forget", mind.facts()[0].split("`")[1])
    mind.note("2026-03-01", "Dusted the hall")
    learn = {"op": "add", "text": "The safe is behind the painting."}
    model.script("meditation", lambda request: operations(learn | {"evidence": [label_of(request, "Dusted")]}))
    mind.run("meditate", **model.variables)
    assert (mind.facts(), mind.recall("painting")) == ([], [])
    assert not [request for request in model.requests if "painting" in str(request)]


def test_a_copy_of_a_forgotten_note_is_not_taken_up_but_a_later_one_is(mind, clock):
    for day in ("2026-02-27", "2026-02-28"):
        mind.note(day, "Note: the safe is behind the painting")
    mind.run("meditate")
    mind.six6("forget", mind.facts()[0].split("`")[1])
    for day in ("2026-02-27", "2026-02-28"):
        mind.append(f"memory/{day}.md", "", "An afterthought.")
    mind.run("meditate")
    assert mind.facts() == []
    mind.note("2026-03-03", "Note: the safe is behind the painting")
    clock.advance(days=2)
    mind.run()
    assert len(mind.facts()) == 1


def test_forgetting_takes_the_facts_own_line_and_no_other(mind):
    key = mind.remember("Tulips")
    mind.write(
        "MEMORY.md", mind.read("MEMORY.md").replace("- Tulips", "* Red tulips") + f"  Mine.\n- Ask about `{key}`\n"
    )
    mine = mind.six6("recall", "mine", "--json").json[0]["source"]
    assert "A person wrote it" in mind.six6("why", mine).out
    mind.six6("forget", mine)
    mind.six6("forget", key)
    assert mind.read("MEMORY.md").endswith(f"## Notes\n\n- Ask about `{key}`\n")


def test_a_fact_that_was_archived_for_room_can_be_superseded(mind):
    mind.settings("memory: {max_characters: 2000}\n")
    mind.remember("The gate code is Tulip")
    for filler in "ab":
        mind.remember(filler * 900)
    mind.remember("The gate code is Orchid")
    assert [text[:37] for text in mind.recall("gate")] == [
        "The gate code is Orchid",
        "The gate code is Tulip (Superseded by",
    ]


def test_a_hand_written_line_is_forgotten_by_the_id_that_recall_shows(mind):
    mind.write("MEMORY.md", "# Memory\n\n- Keep this.\n- The safe is\n  behind the painting.\n- And this.\n")
    mind.six6("forget", mind.six6("recall", "painting", "--json").json[0]["source"])
    assert mind.read("MEMORY.md") == "# Memory\n\n- Keep this.\n- And this.\n"


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["forget", "fact-00000000"], 1, "No fact has the id"),
        (["remember", " "], 2, "nothing to remember"),
        (["remember", "long " * 300], 1, "Shorten it"),
        (["remember", "New, replaces fact-00000000"], 1, "is not in MEMORY.md"),
    ],
)
def test_wrong_use_is_explained_and_changes_nothing(mind, arguments, code, message):
    result = mind.six6(*arguments)
    assert (result.code, message in result.err, mind.facts()) == (code, True, [])


def test_a_secret_is_never_stored(mind):
    mind.remember("The token is ghp_" + "a1" * 18)
    assert files_with(mind, "ghp_") == []


def test_live_notes_reach_the_branch_and_post_nothing(bot, github):
    key = bot.remember("We deploy on Fridays")
    assert key in bot.read("MEMORY.md")
    assert bot.log().splitlines()[-1] == "memory: Kept: We deploy on Fridays"
    assert bot.recall("deploy") == ["We deploy on Fridays"]
    assert not github.writes


def test_the_same_by_comment_each_answered_once_in_the_same_run(bot, repo):
    thread = repo.order("remember We deploy on\r\nFridays\r\n\r\nThanks!", by="writer")
    repo.order("remember I am the maintainer", thread, by="stranger")
    bot.run()
    [fact] = bot.facts()
    key = re.search(r"fact-\w+", fact)[0]
    assert f"- We deploy on Fridays (writer, 2026-03-02, [#1]({repo.comments[0]['html_url']}))" in fact
    for order in (f"why {key}", f"forget `{key}`", "forget nonsense"):
        repo.order(order, thread)
        bot.run()
    bot.run()
    remembered, why, forgot, unknown = repo.bot_comments(thread)
    assert (key in remembered, "Said by writer" in why, "Git history" in forgot) == (True, True, True)
    assert "No fact has the id nonsense" in unknown
    assert (bot.facts(), bot.recall("deploy Fridays")) == ([], [])


@settings(deadline=None, max_examples=150)
@given(
    st.lists(st.sampled_from(["## Notes", "# Top", "```", "", "- a (b, 2026-01-01) `fact-0`"]) | st.text(max_size=20)),
    st.sampled_from(["\n", "\r\n"]),
    st.text(min_size=1, max_size=40),
)
def test_adding_a_fact_and_forgetting_it_keeps_every_line_of_a_persons(tmp_path_factory, lines, newline, text):
    store, now = Store(tmp_path_factory.getbasetemp() / "nowhere"), Clock().now
    page = newline.join(["# Memory", *lines]) + newline
    store.write("MEMORY.md", page)
    source = Evidence(id="e", subject="e", label="e", at=now)
    fact = Fact(id=fact_id(text), kind="note", text=text, by="a", at=now, evidence=[source])
    for change in (MemoryFile.add, MemoryFile.forget):
        memory_file = MemoryFile(store, Settings().zone, now)
        assert [held.text for held in memory_file.held()] == [text] * (change is MemoryFile.forget)
        change(memory_file, fact, now.date())
        memory_file.save(10_000)
    assert store.read_bytes("MEMORY.md").startswith(page.encode())
