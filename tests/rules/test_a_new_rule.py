"""A rule that is added as one file and one line in the registry works everywhere, and its faults stay its own."""

import pytest

from six6_bot.rules import RULES
from tests.rules.waiting_pull import WaitingPull, WhoReviews


@pytest.fixture
def registered():
    """Adds the sample rule to the registry, as its one line there would."""
    rule = WaitingPull()
    RULES.append(rule)
    yield rule
    if rule in RULES:
        RULES.remove(rule)


@pytest.fixture
def pull(registered, bot, repo, clock):
    """The number of a pull request that has waited 15 days, about which the bot has just asked."""
    bot.settings("rules: {disabled: unreviewed}")
    number = repo.open("Add a spout", by="potter", pull_request={})
    bot.run()
    clock.advance(days=15)
    bot.run()
    return number


@pytest.fixture
def question(pull, repo):
    [issue] = repo.bot_issues()
    return issue


def raise_an_error(*_):
    raise RuntimeError("a bug in the rule")


def test_it_finds_nothing_early_and_then_needs_only_time_to_pass(registered, bot, repo, clock):
    repo.open("Add a spout", by="potter", pull_request={})
    clock.advance(days=13)
    bot.run()
    assert bot.findings("waiting-pull") == []
    clock.advance(days=2)
    bot.run()
    [finding] = bot.findings("waiting-pull")
    assert finding["facts"] == {"author": "potter"}


def test_it_is_asked_about_with_its_own_options(pull, question, bot):
    assert question["title"] == f"Who reviews issue {pull}?"
    assert "1. **Review it** (recommended)" in question["body"]
    assert "2. **Do nothing**" in question["body"]
    assert f"Who reviews #{pull}? (by potter, answer by" in bot.six6("status").out


def test_with_no_room_in_the_attention_budget_it_waits_in_the_brief(registered, bot, repo, clock):
    bot.settings("attention: {issues_per_week: 0}")
    repo.open("Add a spout", by="potter", pull_request={})
    clock.advance(days=15)
    assert "no Issue yet" in bot.run().out


def test_a_yes_does_what_it_offered_and_is_learned_from(pull, question, bot, repo):
    repo.comment(question["number"], "yes")
    bot.run()
    assert [person["login"] for person in repo.issues[pull]["assignees"]] == ["owner"]
    assert question["state"] == "closed"
    assert bot.json("data/feedback.json")["weights"]["waiting-pull"]["points"] == 1


def test_a_no_holds(question, bot, repo, clock):
    repo.comment(question["number"], "no")
    bot.run()
    clock.advance(days=10)
    assert "Add a spout" not in bot.run().out
    assert repo.bot_issues() == [question]


def test_it_is_withdrawn_in_its_own_words(pull, question, bot, repo):
    repo.comment(pull, "Looks good, one nit.")
    bot.run()
    [reply] = repo.bot_comments(question["number"])
    assert reply.startswith("The pull request has had a maintainer's reaction")
    assert question["state"] == "closed"


def test_its_name_switches_it_off_and_withdraws_its_question(question, bot, repo):
    bot.settings("rules: {disabled: [waiting-pull]}")
    bot.run()
    [reply] = repo.bot_comments(question["number"])
    assert reply.startswith("The rule `waiting-pull` is switched off")
    assert bot.findings("waiting-pull") == []


class TestWhenItIsGone:
    """As after a downgrade, or when a fork drops a rule of its own."""

    @pytest.fixture(autouse=True)
    def _unregister(self, registered, question):
        RULES.remove(registered)

    def test_its_records_are_valid_and_shown(self, pull, bot):
        assert bot.six6("validate").code == 0
        assert f"Who reviews #{pull}?" in bot.six6("status").out
        assert "waits for a review" in bot.six6("why", pull).out

    def test_a_no_is_applied_and_kept(self, question, bot, repo):
        repo.comment(question["number"], "no")
        bot.run()
        bot.run()
        assert bot.decision()["status"] == "rejected"
        assert bot.read("deadletter/decisions-deadletter.jsonl") == ""


class TestWhenItRaises:
    def test_it_keeps_its_findings_and_stops_no_other_rule(self, question, bot, repo, monkeypatch):
        monkeypatch.setattr(WaitingPull, "find", raise_an_error)
        repo.ci("failure", "failure")
        bot.run()
        assert len(bot.findings("waiting-pull")) == 1
        assert question["state"] == "open"
        assert repo.bot_issues()[-1]["title"].startswith("CI keeps failing")

    @pytest.mark.slow
    def test_the_warning_stands_at_no_cost_until_it_is_mended(self, question, bot, repo, monkeypatch):
        with monkeypatch.context() as patch:
            patch.setattr(WaitingPull, "find", raise_an_error)
            repo.open("The lid rattles")
            bot.run()
            head = bot.head
            assert "The rule `waiting-pull` failed" in bot.run().out
            assert bot.json("data/health.json")["status"] == "warn"
            assert bot.head == head
        bot.run()
        assert bot.json("data/health.json")["status"] == "ok"

    def test_a_question_that_it_cannot_word_gets_the_default_options(self, registered, bot, repo, clock, monkeypatch):
        monkeypatch.setattr(WhoReviews, "offer", raise_an_error)
        repo.open("Add a spout", by="potter", pull_request={})
        clock.advance(days=15)
        assert "The rule `waiting-pull` failed" in bot.run().out
        assert repo.bot_issues()[0]["title"].startswith("Act on this?")

    def test_a_line_that_it_cannot_word_says_so(self, question, bot, monkeypatch):
        monkeypatch.setattr(WhoReviews, "notes", raise_an_error)
        assert "its rule failed to say more" in bot.run().out
