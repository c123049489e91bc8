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


@pytest.mark.parametrize(
    "reply",
    [
        "cc @ann @ben @cleo @dan @eve",
        "Assigning P-boiler-lang, spring milestone.",
        "Please try the nightly firmware with a clean boiler profile.",
    ],
)
def test_a_mention_a_label_or_a_request_is_no_standing_answer(local_bot, repo, clock, reply):
    for title, reporter in (("No steam", "ada"), ("Weak pressure", "bob"), ("It only drips", "cy")):
        repo.comment(repo.open(title, by=reporter), reply)
    assert facts_next_day(local_bot, clock) == []


def test_an_answer_that_did_not_help_does_not_stand(local_bot, repo, clock):
    for title, reporter in (("No steam", "ada"), ("Weak pressure", "bob")):
        number = repo.open(title, by=reporter)
        repo.comment(number, ANSWER)
        repo.comment(number, "I did that, and the light stays red.", by=reporter)
    assert facts_next_day(local_bot, clock) == []


@pytest.mark.parametrize("kind", [{}, {"pull_request": {}}])
@pytest.mark.parametrize(("is_turned_down", "kept"), [(True, 1), (False, 0)])
def test_a_remark_with_no_reason_is_kept_only_if_it_ended_the_thread(
    local_bot, repo, clock, kind, is_turned_down, kept
):
    number = repo.open("Add a coffee mode", **kind)
    repo.comment(number, "Grinding beans is out of scope for the kettle firmware.")
    if is_turned_down:
        repo.close(number)
    assert len(facts_next_day(local_bot, clock)) == kept


def test_one_policy_is_kept_once(local_bot, repo, clock):
    repo.comment(repo.open("Typo in Welsh"), "We don't maintain the translations, because volunteers own them.")
    repo.comment(repo.open("Wrong German"), "We don't maintain translations. Write to the address atop that file.")
    repo.close(2)
    assert len(facts_next_day(local_bot, clock)) == 1
