"""What the dashboard shows of the bot's own work: its thoughts, its routines and the backlog."""

from tests.fakes.model import finding, found
from tests.views.dashboard.reading import page_of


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
