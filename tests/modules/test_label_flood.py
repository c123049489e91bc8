"""Many issues get `needs-decision` at once."""

import pytest

from six6_bot.modules.autoloop import labellings


@pytest.fixture
def flooded(bot, repo, monkeypatch):
    """The numbers of ten issues that were just labelled, with room for three in a run and five in an hour."""
    monkeypatch.setattr(labellings, "LABELS_A_RUN", 3)
    monkeypatch.setattr(labellings, "LABELS_AN_HOUR", 5)
    numbers = [repo.open(f"Plan {index}", by="owner") for index in range(10)]
    for number in numbers:
        repo.label(number, "needs-decision")
    return numbers


def asked_on(repo, numbers):
    return sum(len(repo.bot_comments(number)) for number in numbers)


@pytest.mark.slow
def test_the_questions_are_spread_over_runs_and_hours(bot, repo, flooded):
    counts = []
    for hours_later in [0, 0, 0, 1, 0, 1]:
        bot.clock.advance(hours=hours_later)
        bot.run()
        counts.append(asked_on(repo, flooded))

    assert counts == [3, 5, 5, 8, 10, 10]


@pytest.mark.slow
def test_a_command_after_the_flood_is_answered_first(bot, repo, flooded):
    chat = repo.order("help")

    result = bot.run()

    assert repo.comments[1]["issue_url"].endswith(f"/{chat}")
    assert "7 issues labelled" in result.out + result.err


@pytest.mark.slow
def test_an_answer_on_an_issue_that_still_waits_is_applied(bot, repo, flooded):
    bot.run()

    repo.order("reject", flooded[-1])
    bot.run()
    bot.run()

    assert repo.issues[flooded[-1]]["labels"] == []


@pytest.mark.slow
def test_a_label_that_is_taken_off_while_it_waits_gets_no_question(bot, repo, flooded):
    bot.run()

    for number in flooded[3:]:
        repo.unlabel(number, "needs-decision")
    bot.run()

    assert asked_on(repo, flooded) == 3
