"""The judge frames a contested thread as a choice between the positions that people hold."""

import pytest

from tests.fakes.model import completion


@pytest.fixture
def debate(repo):
    """The two comments of an issue that a maintainer has labelled for a decision."""
    repo.open("Which format for the settings?", by="owner")
    posts = [repo.comment(1, "TOML has comments.", by="ada"), repo.comment(1, "YAML is there already.", by="writer")]
    repo.label(1, "needs-decision")
    return posts


def framing(*posts_by_position):
    choices = zip(("Use TOML", "2: Keep YAML"), posts_by_position, strict=True)
    positions = [{"choice": choice, "posts": posts} for choice, posts in choices]
    return completion(
        {"reason": "Both have a case.", "verdict": "ask", "question": "TOML or YAML?", "positions": positions}
    )


def test_each_position_has_its_holder_and_link_and_can_be_chosen(bot, repo, model, debate):
    model.script("judge", framing(["p1"], ["p2"]))
    bot.run(**model.variables)
    [question] = repo.bot_comments(1)
    assert "TOML or YAML?" in question
    assert f"1. **Use TOML** (recommended).\n   Held by [ada]({debate[0]['html_url']})" in question
    assert "2. **Keep YAML**." in question
    assert question.count("Keep YAML") == 1
    repo.comment(1, "/six6 approve 2")
    bot.run()
    assert "Keep YAML" in bot.decision()["outcome"]
    assert repo.issues[1]["state"] == "open"


def test_a_position_that_nobody_holds_is_not_offered(bot, repo, model, debate):
    model.script("judge", framing(["p1"], ["p99"]))
    bot.run(**model.variables)
    assert "Keep YAML" not in repo.bot_comments(1)[0]
    assert "no post of the thread holds that position" in bot.read("memory/2026-03-02.md")
