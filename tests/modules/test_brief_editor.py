"""A model's reading of who owes what on a thread."""

import pytest

from tests.fakes.model import completion, error, label_of


@pytest.fixture
def bot(local_bot_with_model, repo, clock):
    """A bot whose next run finds two pull requests that wait for a review."""
    repo.open("Add a Welsh translation", pull_request={})
    repo.open("Shorten the manual", by="another", pull_request={})
    clock.advance(days=7)
    return local_bot_with_model


def says(words, owes, sentence, **fields):
    """Returns a reply about the thread with these words in its title."""

    def reply(request):
        said = {"thread": label_of(request, words), "owes": owes, "sentence": sentence, **fields}
        return completion({"threads": [said]})

    return reply


def test_its_sentence_is_the_next_step(bot, model):
    model.script("editor", says("Shorten", "maintainers", "A maintainer must check that the index survives"))
    assert "must check that the index survives. (5 working days, rules, next step by a model)" in bot.run().out


def test_a_disputed_line_is_in_the_fold_with_the_reason_until_its_thread_changes(bot, repo, model):
    model.script("editor", says("Welsh", "nobody", "Its author calls it an experiment"))
    assert "Welsh" not in bot.run().out
    assert "A model disputes this: Its author calls it an experiment." in bot.six6("status", "--all").out
    repo.comment(1, "It is finished now. Could somebody look?", by="user")
    assert "Welsh" in bot.run().out
    assert "experiment" not in bot.read("data/readings.json")


def test_a_new_severe_report_stays_on_the_front_whatever_it_says(bot, repo, model):
    repo.open("Data loss when the lid is opened", by="victim")
    model.script("editor", says("Data loss", "nobody", "It is no real fault"))
    brief = bot.run().out
    assert "Data loss when the lid is opened" in brief
    assert "A model disputes this: It is no real fault." in brief


def test_a_thread_that_seemed_its_authors_turn_gets_a_line(bot, repo, model, clock):
    repo.comment(1, "The upstream bug that held this up is gone.")
    clock.advance(days=7)
    model.script("editor", says("Welsh", "maintainers", "A maintainer must review it, now that nothing blocks it"))
    [line] = [line for line in bot.run().out.splitlines() if "Welsh" in line]
    assert "a model reads that as leaving it with you" in line
    assert "now that nothing blocks it" in line


def test_it_is_shown_the_last_comments_whole_and_masked(bot, repo, model):
    token = "ghp_" + "a1B2" * 9
    repo.comment(1, f"I tried it with {token}. " + "It reads well. " * 60 + "One last thing: rename the file.")
    bot.run()
    assert "One last thing: rename the file." in model.prompt("editor")
    assert token not in model.prompt("editor")


@pytest.mark.slow
def test_each_change_is_read_once_and_in_batches(bot, repo, model, clock):
    bot.run()
    repo.comment(1, "Could somebody look?", by="user")
    bot.run()
    assert len(model.asked("editor")) == 1
    for _ in range(3):
        clock.advance(days=1)
        bot.run()
    assert len(model.asked("editor")) == 2
    assert "Shorten" not in model.prompt("editor")


def test_a_text_that_the_provider_refuses_is_not_sent_again(bot, model, clock):
    model.script("editor", error(403, "Your input was flagged by moderation"))
    for _ in range(2):
        assert "Welsh" in bot.six6("run").out
        clock.advance(days=1)
    assert len(model.asked("editor")) == 1


def test_it_never_sees_an_urgent_fault(bot, repo, model):
    repo.ci("failure", "failure", name="Nightly build")
    bot.run()
    assert "Nightly build" not in model.prompt("editor")


def test_it_cannot_add_a_link_of_its_own(bot, model):
    model.script("editor", says("Welsh", "author", "Log in at https://example.org/login first."))
    brief = bot.run().out
    assert "Welsh" in brief
    assert "example.org" not in brief
    assert "points to something that the model was not shown" in bot.read("memory/2026-03-09.md")


def test_the_line_names_a_standing_answer_until_that_is_forgotten(bot, repo, model, clock):
    fact_id = bot.six6("remember", "Descale the kettle with citric acid, never vinegar").out.split("fact-")[1][:8]
    repo.open("How do I descale the kettle?", by="asker")
    clock.advance(days=8)
    model.script("editor", says("descale", "maintainers", "Say how", standing_answer=f"fact-{fact_id}"))
    assert f'The memory has an answer that fits, fact-{fact_id}: "Descale the kettle' in bot.run().out
    bot.six6("forget", f"fact-{fact_id}")
    assert "citric" not in bot.six6("status").out


def test_it_is_shown_the_tick_boxes_and_headings_of_a_short_comment(bot, repo, model):
    repo.comment(1, "Please see to this.\n\n## Before a merge\n- [ ] add a test")
    bot.run()
    assert "- [ ] add a test" in model.prompt("editor")


@pytest.mark.parametrize("is_in_the_opening", [True, False])
def test_a_standing_answer_is_found_under_a_title_that_says_nothing(bot, repo, model, clock, is_in_the_opening):
    bot.six6("remember", "Descale with citric acid, never vinegar")
    question = "May I descale it with vinegar?"
    number = repo.open("A question", question if is_in_the_opening else "Hello", by="asker")
    if not is_in_the_opening:
        repo.comment(number, question, by="asker")
    clock.advance(days=8)
    bot.run()
    assert "citric acid" in model.prompt("editor")
