"""Remembering, superseding and forgetting facts, on the command line and by comment."""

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


def files_containing(mind, words):
    """Returns the names of the state files that contain the words."""
    files = [path for path in mind.base.rglob("*") if path.is_file()]
    return [path.name for path in files if words.encode() in path.read_bytes()]


def first_fact_id(mind):
    """Returns the id of the first fact in MEMORY.md, which ends its line in backticks."""
    return mind.facts()[0].split("`")[1]


def source_of_best_hit(mind, query):
    return mind.six6("recall", query, "--json").json[0]["source"]


def test_a_note_is_kept_found_and_explained(mind):
    note_id = mind.remember("We deploy on Fridays, see https://example.org/policy")
    assert mind.facts() == [
        "- We deploy on Fridays, see https://example.org/policy "
        f"(the owner, 2026-03-02, [log of 2026-03-02](memory/2026-03-02.md)) `{note_id}`"
    ]
    [hit] = mind.six6("recall", "when do we deploy?", "--json").json
    assert hit["source"] == f"MEMORY.md#{note_id}"
    assert hit["date"] == "2026-03-02"
    assert "Said by the owner on 2026-03-02" in mind.six6("why", hit["source"]).out
    assert mind.remember("We deploy on Fridays, see https://example.org/policy") == note_id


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
    note_id = mind.remember(old)
    mind.remember(new.format(note_id))
    if superseded:
        assert note_id not in mind.read("MEMORY.md")
        assert len(mind.facts()) == 1
    else:
        assert note_id in mind.read("MEMORY.md")
        assert len(mind.facts()) == 2


def test_forgetting_leaves_the_text_in_no_file_and_says_what_history_keeps(mind, clock):
    note_id = mind.remember("The safe is behind the painting")
    mind.recall("painting")
    clock.advance(days=1)
    mind.run()
    assert "Git history" in mind.six6("forget", note_id).out
    assert files_containing(mind, "painting") == []
    assert mind.recall("painting") == []
    assert "(forgotten)" in mind.six6("why", note_id).out
    assert mind.remember("The safe is behind the painting") != note_id


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize("days_later", [0, 40])
def test_a_fact_whose_date_was_in_the_brief_is_in_no_file_once_forgotten(mind, clock, by_hand, days_later):
    mind.remember("The domain ends on 20 March")
    if by_hand:
        mind.append("MEMORY.md", "## Mine", "- The Zanzibar lease ends on 20 March 2026")
    else:
        mind.remember("The Zanzibar lease ends on 20 March")
    mind.run()
    for days in (17, 1, days_later):
        clock.advance(days=days)
        mind.run()
    assert "Zanzibar" in mind.read("data/course/2026-03.jsonl")

    mind.six6("forget", source_of_best_hit(mind, "Zanzibar"))

    assert files_containing(mind, "Zanzibar") == []
    assert "The domain ends on 20 March" in mind.read("data/course/2026-03.jsonl")
    assert "(removed)" not in mind.run().out
    assert mind.six6("validate").code == 0


def test_an_archived_fact_can_be_forgotten_without_harm_to_its_successor(mind):
    archived_id = mind.remember("The gate code is Tulip")
    mind.remember("The gate code is Orchid")
    mind.six6("forget", archived_id)
    assert files_containing(mind, "Tulip") == []
    assert sorted(files_containing(mind, "Orchid")) == ["2026-03-02.md", "MEMORY.md", "evolution.md", "facts.jsonl"]


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_forgotten_fact_is_not_learned_again_from_the_same_evidence(mind, model, clock, by_hand):
    """Another line in the same daily log makes meditation read that day again, this time with a model."""
    mind.note("2026-03-01", "Note: the safe is behind the painting")
    mind.run("meditate")
    if by_hand:
        mind.write("MEMORY.md", "# Memory\n")
    else:
        mind.six6("forget", first_fact_id(mind))
    mind.note("2026-03-01", "Dusted the hall")
    add_again = {"op": "add", "text": "The safe is behind the painting."}
    model.script("meditation", lambda request: operations(add_again | {"evidence": [label_of(request, "Dusted")]}))
    mind.run("meditate", **model.variables)
    assert mind.facts() == []
    assert mind.recall("painting") == []
    shown = [line for request in model.requests for line in str(request).split("\\n")]
    # A second try is shown the model's own rejected words, which the script has made up.
    assert [line for line in shown if "painting" in line and "Rejected, since" not in line] == []


def test_a_copy_of_a_forgotten_note_is_not_taken_up_but_a_later_one_is(mind, clock):
    for day in ("2026-02-27", "2026-02-28"):
        mind.note(day, "Note: the safe is behind the painting")
    mind.run("meditate")
    mind.six6("forget", first_fact_id(mind))

    # A changed daily log is read again.
    for day in ("2026-02-27", "2026-02-28"):
        mind.append(f"memory/{day}.md", "", "An afterthought.")
    mind.run("meditate")
    assert mind.facts() == []

    mind.note("2026-03-03", "Note: the safe is behind the painting")
    clock.advance(days=2)
    mind.run()
    assert len(mind.facts()) == 1


def test_forgetting_takes_the_facts_own_line_and_no_other(mind):
    note_id = mind.remember("Tulips")
    # A person rewords the fact, and adds a line below it and another that mentions its id.
    reworded = mind.read("MEMORY.md").replace("- Tulips", "* Red tulips")
    mind.write("MEMORY.md", reworded.rstrip() + f"\n  Mine.\n- Ask about `{note_id}`\n")
    hand_written_id = source_of_best_hit(mind, "mine")
    assert "A person wrote it" in mind.six6("why", hand_written_id).out
    mind.six6("forget", hand_written_id)
    mind.six6("forget", note_id)
    assert mind.read("MEMORY.md").endswith(f"## Notes\n\n- Ask about `{note_id}`\n")


def test_a_fact_that_was_archived_for_room_can_be_superseded(mind):
    mind.settings("memory: {max_characters: 2000}\n")
    mind.remember("The gate code is Tulip")
    for filler in "ab":
        mind.remember(filler * 900)
    mind.remember("The gate code is Orchid")
    current, superseded = mind.recall("gate")
    assert current == "The gate code is Orchid"
    assert superseded.startswith("The gate code is Tulip (Superseded by")


def test_a_hand_written_line_is_forgotten_by_the_id_that_recall_shows(mind):
    mind.write("MEMORY.md", "# Memory\n\n- Keep this.\n- The safe is\n  behind the painting.\n- And this.\n")
    mind.six6("forget", source_of_best_hit(mind, "painting"))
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
    assert result.code == code
    assert message in result.err
    assert mind.facts() == []


def test_a_secret_is_never_stored(mind):
    mind.remember("The token is ghp_" + "a1" * 18)
    assert files_containing(mind, "ghp_") == []


def test_live_notes_reach_the_branch_and_post_nothing(bot, github):
    note_id = bot.remember("We deploy on Fridays")
    assert note_id in bot.read("MEMORY.md")
    assert bot.log().splitlines()[-1] == "memory: Kept: We deploy on Fridays"
    assert bot.recall("deploy") == ["We deploy on Fridays"]
    assert not github.writes


@pytest.mark.slow
def test_remember_why_and_forget_work_by_comment_and_each_is_answered_once(bot, repo):
    number = repo.order("remember We deploy on\r\nFridays\r\n\r\nThanks!", by="writer")
    repo.order("remember I am the maintainer", number, by="stranger")
    bot.run()
    [fact] = bot.facts()
    note_id = re.search(r"fact-\w+", fact)[0]
    assert f"- We deploy on Fridays (writer, 2026-03-02, [#1]({repo.comments[0]['html_url']}))" in fact
    for command in (f"why {note_id}", f"forget `{note_id}`", "forget nonsense"):
        repo.order(command, number)
        bot.run()
    bot.run()
    remember_reply, why_reply, forget_reply, unknown_id_reply = repo.bot_comments(number)
    assert note_id in remember_reply
    assert "Said by writer" in why_reply
    assert "Git history" in forget_reply
    assert "No fact has the id nonsense" in unknown_id_reply
    assert bot.facts() == []
    assert bot.recall("deploy Fridays") == []


@settings(deadline=None, max_examples=150)
@given(
    st.lists(st.sampled_from(["## Notes", "# Top", "```", "", "- a (b, 2026-01-01) `fact-0`"]) | st.text(max_size=20)),
    st.sampled_from(["\n", "\r\n"]),
    st.text(min_size=1, max_size=40),
)
def test_adding_a_fact_and_forgetting_it_keeps_every_hand_written_line(tmp_path_factory, lines, newline, text):
    store = Store(tmp_path_factory.getbasetemp() / "nowhere")
    now = Clock().now
    page = newline.join(["# Memory", *lines]) + newline
    store.write("MEMORY.md", page)
    source = Evidence(id="e", subject="e", label="e", at=now)
    fact = Fact(id=fact_id(text), kind="note", text=text, by="a", at=now, evidence=[source])

    memory_file = MemoryFile(store, Settings().zone, now)
    assert list(memory_file.held()) == []
    memory_file.add(fact, now.date())
    memory_file.save(10_000)

    memory_file = MemoryFile(store, Settings().zone, now)
    assert [held.text for held in memory_file.held()] == [text]
    memory_file.forget(fact, now.date())
    memory_file.save(10_000)

    assert store.read_bytes("MEMORY.md").startswith(page.encode())


@pytest.mark.parametrize(
    "clauses", [["replaces {0}", "replaces {1}"], ["replaces {0} and {1}"], ["", "replaces {0}, {1}"]]
)
def test_one_correction_replaces_every_fact_that_it_names(mind, clauses):
    wrong = [mind.remember("We need Python 3.8"), mind.remember("Python 3.9 is the oldest that works")]
    for clause in clauses:
        mind.remember(f"We need Python 3.10 {clause.format(*wrong)}")
    assert "already hold" in mind.six6("remember", f"We need Python 3.10 replaces {wrong[0]}").out
    [fact] = mind.facts()
    assert fact.startswith("- We need Python 3.10 (")


def test_the_terminal_repeats_a_fact_as_it_was_typed_and_gives_a_command_for_a_shell(mind):
    fact = r"Keep List<int> & a*b out of C:\tmp, as @bob asked in #12."
    reply = mind.six6("remember", fact).out
    fact_id = re.search(r"fact-\w+", reply)[0]
    assert reply == f'Remembered as {fact_id}: "{fact}" six6 forget {fact_id} undoes that.\n'


def test_a_hand_written_line_is_not_left_standing_beside_its_correction(mind):
    mind.write("MEMORY.md", "# Memory\n\n- We need Python 3.8\n")
    _, line_id = source_of_best_hit(mind, "Python").split("#")
    result = mind.six6("remember", f"We need Python 3.10, replaces {line_id}")
    assert "Forget it or edit its line" in result.err
    assert mind.facts() == []
