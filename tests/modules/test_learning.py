"""The bot reads a whole tracker, and learns its severe reports and its labels from it."""

import itertools

import pytest

from tests.threads.test_pull_requests import assert_idle

THREADS = "data/threads/owner/project/0/000000.jsonl"
DRINKS = ["oolong", "sencha", "rooibos", "matcha", "chai", "assam", "mint", "jasmine", "darjeeling", "mate"]
FAULTS = {
    "I-ICE": "Kettle scalds the {} tray",
    "display": "Screen flickers on the {} menu",
    "network": "Wifi drops while syncing {} recipes",
}


def give_history(repo, clock, faults=FAULTS):
    """Opens, labels and closes ten reports of each fault, long before the bot comes."""
    for drink, (label, title) in itertools.product(DRINKS, faults.items()):
        number = repo.open(title.format(drink), by=f"fan-of-{drink}")
        repo.label(number, label)
        repo.close(number)
    clock.advance(days=400)


def reasons(bot):
    return [finding["reason"] for finding in bot.findings("report") if finding.get("severe")]


def test_an_old_closed_issue_is_found_as_the_original(new_bot, repo, clock):
    original = repo.open("The lid rattles when the water boils")
    repo.close(original, "not_planned")
    clock.advance(days=900)
    new_bot.run()
    repo.open("Lid rattles as the water boils", by="other")
    assert f"Looks like closed #{original}" in new_bot.run().out


@pytest.mark.slow
def test_history_is_read_over_several_runs_after_what_is_recent_and_then_costs_nothing(new_bot, github, repo, clock):
    old_but_open = repo.open("An old wish")
    for number in range(230):
        repo.close(repo.open(f"Old report {number}"))
    clock.advance(days=900)
    recent = repo.open("A recent wish")
    clock.advance(days=30)
    new_bot.settings("senses:\n  requests_per_source: 5\n")
    new_bot.run()
    assert github.graphql.threads_read() == [recent, old_but_open]
    for _ in range(4):
        new_bot.run()
    assert sorted(github.graphql.threads_read()) == list(range(1, 233))
    assert_idle(new_bot)


@pytest.mark.parametrize("by_button", [False, True])
def test_an_old_duplicate_leads_to_its_original(new_bot, repo, clock, by_button):
    original = repo.open("Hinge tolerance is off")
    duplicate = repo.open("The lid rattles when the water boils")
    if not by_button:
        repo.comment(duplicate, f"Duplicate of #{original}")
    repo.close(duplicate, "duplicate", duplicate_of=original if by_button else None)
    clock.advance(days=900)
    new_bot.run()
    repo.open("Lid rattles as the water boils", by="other")
    assert f"Looks like #{original}" in new_bot.run().out


def test_a_damaged_line_among_the_threads_is_set_aside_and_the_rest_is_used(bot, repo):
    repo.open("The lid rattles when the water boils")
    bot.run()
    bot.edit_state(THREADS, lambda text: text + "{not json\n")
    repo.open("Lid rattles as the water boils", by="other")
    assert "Looks like #1" in bot.run().out
    assert "{not json" not in bot.read(THREADS)


def test_a_report_is_severe_by_its_likeness_to_those_that_were_labelled_so(new_bot, repo, clock):
    give_history(repo, clock)
    new_bot.run()
    repo.open("Kettle scalds the ginger tray")
    repo.open("Screen flickers on the ginger menu")
    new_bot.run()
    (reason,) = reasons(new_bot)
    assert reason.startswith("like #")
    assert "which you labelled I-ICE" in reason


@pytest.mark.parametrize(("settings", "severe"), [("", 0), ("rules:\n  severe_labels: [ouch]\n", 1)])
def test_the_owner_can_name_the_severe_labels(new_bot, repo, clock, settings, severe):
    give_history(repo, clock, {"ouch": FAULTS["I-ICE"], "display": FAULTS["display"]})
    new_bot.settings(settings)
    new_bot.run()
    repo.open("Kettle scalds the ginger tray")
    new_bot.run()
    assert len(reasons(new_bot)) == severe


def test_a_maintainers_severe_label_makes_a_report_severe(bot, repo):
    number = repo.open("The lid squeaks")
    repo.label(number, "regression")
    bot.run()
    assert "labelled regression" in bot.six6("why", str(number)).out


def test_a_label_is_proposed_only_where_it_is_sure_and_until_the_issue_has_one(new_bot, repo, clock):
    give_history(repo, clock)
    new_bot.run()
    sure = repo.open("Screen flickers on the ginger menu")
    repo.open("Could the handle be made of wood?")
    new_bot.run()
    (finding,) = new_bot.findings("labels")
    assert finding["summary"].endswith("could be labelled display")
    assert "display" in new_bot.six6("why", str(sure)).out
    front, _, fold = new_bot.read("README.md").partition("<details>")
    assert "could be labelled" not in front
    assert "could be labelled" in fold

    repo.label(sure, "network")
    new_bot.run()
    assert new_bot.findings("labels") == []
