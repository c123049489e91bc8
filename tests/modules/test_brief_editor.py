"""The editor's pass over the brief."""

import pytest

from tests.fakes.model import completion, label_of


@pytest.fixture
def bot(local_bot_with_model, repo, clock):
    """A bot whose next run finds two pull requests that wait for a review."""
    repo.open("Add a Welsh translation", pull_request={})
    repo.open("Shorten the manual", by="another", pull_request={})
    clock.advance(days=7)
    return local_bot_with_model


def edit(words, **fields):
    """Returns a reply that edits the line with these words."""
    return lambda request: completion({"lines": [{"line": label_of(request, words), **fields}]})


def test_it_ranks_a_line_and_words_its_next_step(bot, model):
    model.script("editor", edit("Shorten", weight=9, next_step="Check that the index survives."))
    brief = bot.run().out
    assert brief.index("Shorten") < brief.index("Welsh")
    assert "Check that the index survives." in brief


def test_a_disputed_line_moves_to_the_fold_with_the_reason(bot, model):
    model.script("editor", edit("Welsh", false_alarm="Its author calls it an experiment"))
    assert "Welsh" not in bot.run().out
    everything = bot.six6("status", "--all").out
    assert "Welsh" in everything
    assert "calls it an experiment" in everything


def test_two_lines_can_become_one(bot, model):
    model.script("editor", completion({"lines": [{"line": "l2", "same_as": "l1"}]}))
    [line] = [line for line in bot.run().out.splitlines() if line.startswith("  - ")]
    assert "#1" in line
    assert "#2" in line


def test_an_edit_lapses_when_its_thread_moves_on(bot, repo, model):
    model.script("editor", edit("Welsh", false_alarm="Its author calls it an experiment"))
    bot.run()
    repo.comment(1, "It is finished now. Could somebody look?", by="user")
    assert "Welsh" in bot.run().out


def test_it_is_asked_at_most_daily_and_only_after_a_change(bot, repo, model, clock):
    bot.run()
    repo.comment(1, "Could somebody look?", by="user")
    bot.run()
    assert len(model.asked("editor")) == 1
    for _ in range(3):
        clock.advance(days=1)
        bot.run()
    assert len(model.asked("editor")) == 2


def test_it_never_sees_an_urgent_fault(bot, repo, model):
    repo.ci("failure", "failure", name="Nightly build")
    bot.run()
    assert "Nightly build" not in model.prompt("editor")


def test_it_cannot_add_a_link_of_its_own(bot, model):
    model.script("editor", edit("Welsh", next_step="Log in at https://example.org/login first."))
    assert "example.org" not in bot.run().out
    assert "points to something that the model was not shown" in bot.read("memory/2026-03-09.md")
