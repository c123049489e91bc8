"""The decisions and standing answers that meditation keeps with no model."""

import pytest

ANSWER = "Descale the boiler with citric acid, and then reset the pressure sensor."


def facts_next_day(bot, clock):
    clock.advance(days=1)
    bot.run()
    return bot.facts()


@pytest.mark.parametrize(("by", "kept"), [("owner", 1), ("stranger", 0)])
def test_a_maintainers_decision_is_kept_with_its_reason(local_bot, repo, clock, by, kept):
    repo.comment(repo.open("Support XP"), "We don't support Windows XP, because nobody can test on it.", by=by)
    facts = facts_next_day(local_bot, clock)
    assert len([fact for fact in facts if "because nobody can test on it" in fact]) == kept


def test_an_answer_stands_once_two_people_were_given_it(local_bot, repo, clock):
    repo.comment(repo.open("No steam", by="ada"), ANSWER)
    assert not facts_next_day(local_bot, clock)
    repo.comment(repo.open("Weak pressure", by="bob"), ANSWER)
    facts_next_day(local_bot, clock)
    repo.comment(repo.open("It only drips", by="cy"), ANSWER)
    [fact] = facts_next_day(local_bot, clock)
    assert ANSWER in fact
