"""What the dashboard shows of the bot's own work: its thoughts, its routines and the backlog."""

import pytest

from tests.fakes.model import completion, error, finding, found
from tests.views.dashboard.reading import page_of, paste_for


def test_a_thought_has_its_reason_and_sources_and_bookkeeping_is_none(bot, repo, model):
    bot.variables |= model.variables
    number = repo.open("Some rows are missing from my export")
    thought = finding(f"#{number} loses <b>rows</b> at [each](https://example.com) chunk", f"#{number}", importance=7)
    model.script("watcher", found(thought | {"reason": "Every missing row is the last of a chunk"}), found())
    bot.run()
    bot.six6("note", "tick: Not a thought · Why: a person wrote it")
    page = page_of(bot)
    [row] = page.rows("conclusions")
    assert row.startswith(f"#{number} loses <b>rows</b> at [each](https://example.com) chunk tick, 2 March 2026")
    assert "found by a model Why? Every missing row is the last of a chunk" in row
    assert page.links("conclusions")[0] == repo.issues[number]["html_url"]
    assert "https://example.com" not in page.links("thoughts")
    assert "https://github.com/owner/project/commits/six6-state/thoughts" in page.links("thoughts")
    assert "Some rows are missing" in bot.six6(*page.command("why").split()[1:]).out


def test_a_matter_that_has_ended_says_when_it_was_in_mind(local_bot, repo, clock):
    number = repo.open("Crash on save")
    local_bot.run()
    assert "has had no reply from a maintainer In mind since 2 Mar 2026" in page_of(local_bot).text("thoughts")
    clock.advance(days=1)
    repo.close(number)
    local_bot.run()
    assert "In mind from 2 Mar 2026 to 3 Mar 2026" in page_of(local_bot).text("thoughts")


def test_a_routine_says_that_its_last_try_failed(bot, repo, model, clock):
    bot.variables |= model.variables
    repo.order("every tuesday at 8:00 sum up what was merged")
    bot.run()
    model.script("assistant", error(500, "Down"))
    clock.advance(days=1)
    bot.six6("run")
    assert "Due since 3 Mar 2026, 08:00 UTC. Its last try failed." in page_of(bot).text("routines")


def test_a_routine_has_its_times_and_its_last_report_which_outlasts_it(bot, repo, model, clock):
    bot.variables |= model.variables
    number = repo.order("every tuesday at 8:00 sum up what was merged")
    bot.run()
    [row] = page_of(bot).rows("routines")
    assert "Task, every Tuesday at 08:00. Not run yet. Next on 3 Mar 2026, 08:00 UTC." in row
    for days, words in [(1, "Nothing was merged."), (7, "- The **lid** <img src=x>\n- The spout")]:
        model.script("assistant", completion({"answer": words, "sources": []}))
        clock.advance(days=days)
        bot.run()
    page = page_of(bot)
    assert "Last run on 10 Mar 2026. Next on 17 Mar 2026" in page.text("routines")
    assert page.texts("//*[@class='report']//li") == ["The lid <img src=x>", "The spout"]
    assert "Nothing was merged" not in page.text("routines")
    repo.comment(number, page.command("stop"))
    bot.run()
    [row] = page_of(bot).rows("routines")
    assert "sum up what was merged It has ended." in row
    assert "The spout" in row


def test_the_hint_sets_a_routine_and_its_command_stops_it(mind):
    paste_for(mind, page_of(mind).command("remind"))
    page = page_of(mind)
    assert page.rows("routines")[0].startswith("plan the week Reminder, every Friday")
    paste_for(mind, page.command("stop"))
    assert page_of(mind).rows("routines") == []


def test_a_routines_line_promises_no_more_of_a_mute_than_it_does(mind, clock):
    mind.six6("remind", "me every friday to stretch")
    clock.advance(days=4, hours=1)
    mind.run()
    page = page_of(mind)
    assert "To keep it off the brief, run" in page.text("owed")
    paste_for(mind, page.command("mute"))
    page = page_of(mind)
    assert page.rows("owed") == []
    assert "Next on 13 Mar 2026" in page.text("routines")


@pytest.fixture
def old(bot, repo, clock):
    """A live bot with two dormant threads, of which #2 waits for a maintainer, and one that is not dormant."""
    repo.comment(repo.open("Add a lid"), "That was settled in version 1.")
    repo.open("Add a spout", "It drips.")
    clock.advance(days=200)
    repo.open("Add a handle")
    bot.run()
    return bot


def test_the_backlog_lists_the_dormant_threads_with_the_owed_first(old):
    page = page_of(old)
    assert "2 threads are dormant" in page.text("backlog")
    assert page.rows("backlog") == [
        "#2 Add a spout Untouched since 2 Mar 2026. It waits for a maintainer.",
        "#1 Add a lid Untouched since 2 Mar 2026.",
    ]
    assert page.table("turns")[0] == ["Maintainers", "1", "0"]
    assert page.table("turns")[-1] == ["Dormant", "2", "0"]


def test_its_review_has_each_last_word_and_no_command_that_closes_all(old, repo):
    repo.comment(3, page_of(old).command("backlog"))
    old.run()
    page = page_of(old)
    options = page.texts("//*[@id='owed']//ol[@class='options']/li")
    assert "It drips." in options[0]
    assert "settled in version 1" in options[1]
    assert page.texts("//*[@id='owed']//li/p//code[@class='command']") == ["/six6 approve NUMBERS", "/six6 reject"]
    [review] = repo.bot_issues()
    repo.comment(review["number"], page.command("approve").replace("NUMBERS", "2"))
    old.run()
    assert [repo.issues[number]["state"] for number in (1, 2)] == ["closed", "open"]


def test_a_repository_that_is_no_longer_watched_leaves_the_page(bot, github, clock):
    library = github.repo("other/library")
    library.open("Add a lid")
    clock.advance(days=200)
    library.comment(library.open("Add a spout"), "@owner, can you look?", by="user")
    bot.settings("watch: [owner/project, other/library]\nmaintainers: [owner]")
    bot.run()
    page = page_of(bot)
    assert "Add a lid" in page.text("backlog")
    assert "Add a spout" in page.text("asked")
    bot.settings("maintainers: [owner]")
    bot.run()
    page = page_of(bot)
    assert "other/library" not in page.text()
    assert page.table("turns") == []
