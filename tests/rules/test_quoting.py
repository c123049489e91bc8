"""Findings and decisions cite a post, and its words are looked up when they are shown."""

import pytest

WORDS = "Does the teal gasket fit here"


def files_with(bot, words):
    names = ["data/decisions.jsonl", "data/front.json", "data/findings.json", "subconscious.json"]
    return [name for name in names if words in bot.read(name)]


def test_a_quote_in_the_brief_is_stored_only_while_its_line_is_open(local_bot, repo, clock):
    number = repo.open("The lid rattles", by="potter")
    repo.comment(number, "It is on the list.")
    clock.advance(hours=1)
    repo.comment(number, f"{WORDS}?", by="potter")
    clock.advance(days=7)
    assert f'Its author asked something on 2 March: "{WORDS}?" Answer it.' in local_bot.run().out
    assert files_with(local_bot, WORDS) == ["data/findings.json"]
    assert f"#{number}, 2 March 2026: {WORDS}?" in local_bot.six6("why", number).out

    repo.comment(number, "It does.")
    local_bot.run()
    assert files_with(local_bot, WORDS) == []


@pytest.mark.parametrize("is_paused", [False, True])
def test_a_question_that_waits_for_its_turn_quotes_the_report_as_it_is_when_posted(bot, repo, clock, is_paused):
    bot.settings("attention: {issues_per_week: 0}")
    number = repo.open("Crash on start", f"It crashes. {WORDS}?")
    clock.advance(days=3)
    bot.run()
    assert bot.decision()["status"] == "waiting"
    assert files_with(bot, WORDS) == []

    if is_paused:
        repo.order("pause 1h")
    repo.edit(repo.threads[number], body="It crashes as soon as I fill the kettle.")
    bot.run()
    bot.settings("attention: {issues_per_week: 3}")
    clock.advance(hours=2)
    bot.run()
    [question] = repo.bot_issues()
    assert "> It crashes as soon as I fill the kettle." in question["body"]
    assert WORDS not in question["body"]
