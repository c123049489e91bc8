"""`six6 idea`, `six6 mute` and the other twins of the comment commands, which need no Issue."""

import pytest

from six6_bot.modules.autoloop.commands.command import only_reply
from six6_bot.protocol.commands import COMMANDS, CommentCommand
from tests.fakes.model import completion


@pytest.mark.slow
def test_an_idea_is_sown_before_any_run_and_watered_until_it_is_planted(mind):
    assert mind.six6("idea", "Nightly", "builds").out.startswith("Sown as seed-")
    for expected in (60, 70, 80, 90):
        assert f"is now at {expected}" in mind.six6("water", "nightly").out
    assert mind.seeds()[0]["status"] == "planted"
    assert "the command line" in mind.read("tracker/1.md")


def test_the_same_words_at_the_same_time_count_twice(mind, clock):
    mind.six6("idea", "Nightly builds")
    now = clock.stamp()
    mind.six6("water", "nightly", SIX6_NOW=now)
    mind.six6("water", "nightly", SIX6_NOW=now)
    assert mind.seeds()[0]["maturity"] == 70


def test_ask_prints_what_recall_finds_and_opens_nothing(mind):
    mind.remember("The release day is Friday")
    assert "The release day is Friday" in mind.six6("ask", "When is the release day?").out
    assert mind.read("tracker/1.md") == ""


def test_ask_prints_the_models_answer_with_its_source(local_bot_with_model, repo, model):
    repo.open("The lid rattles")
    model.script("assistant", completion({"answer": "The lid rattles, says [#1].", "sources": ["#1"]}))
    printed = local_bot_with_model.six6("ask", "What rattles?").out
    assert "The lid rattles, says" in printed
    assert "/owner/project/issues/1" in printed


def test_do_asks_about_the_change_that_it_needs(bot, repo, model):
    number = repo.open("The lid rattles")
    proposal = {"change": "label", "number": number, "labels": ["bug"]}
    model.script(
        "assistant", completion({"answer": "The lid rattles.", "sources": [f"#{number}"], "proposal": proposal})
    )
    assert "I am asking in a needs-decision Issue" in bot.six6("do", "Label the lid report", **model.variables).out
    assert repo.bot_issues()[-1]["title"] == f"Label issue {number} as bug?"


def test_a_mute_withdraws_the_live_question_and_can_be_lifted(bot, repo):
    question = bot.asked()
    assert "six6 unmute mute-" in bot.six6("mute", question).out
    assert repo.issues[question]["state"] == "closed"
    assert bot.six6("unmute", "all").out == "I unmuted CI.\n"


def test_a_pause_holds_until_resume(bot, repo):
    assert bot.six6("pause", "3d").out.startswith("Paused until")
    repo.ci("failure", "failure")
    bot.run()
    assert repo.bot_issues() == []
    bot.six6("resume")
    assert len(repo.bot_issues()) == 1


def test_it_comes_after_a_comment_that_was_written_before_it(bot, repo):
    repo.comment(repo.open("Chat"), "/six6 pause")
    assert bot.six6("resume").out.startswith("Resumed")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["idea", " "], "There is no idea to sow"),
        (["ask", ""], "There is nothing to work on"),
        (["do", "Tidy up"], "A task needs a model"),
        (["water"], "No seed was named"),
        (["mute"], "Nothing was named"),
        (["unmute", "spam"], "That is not muted"),
        (["pause", "soon"], "is not a length of time"),
        (["resume"], "I am not paused"),
    ],
)
def test_a_refusal_goes_to_standard_error_and_exits_1(mind, words, message):
    result = mind.six6(*words)
    assert result.code == 1
    assert message in result.err
    assert result.out == ""


def test_a_missing_text_is_wrong_use_and_starts_no_run(mind):
    assert mind.six6("idea").code == 2
    assert not mind.base.exists()


def test_a_secret_is_not_stored(mind):
    token = "ghp_" + "a1" * 18
    mind.six6("idea", f"Rotate {token} nightly")
    for path in mind.base.rglob("*.*"):
        assert path.is_dir() or token.encode() not in path.read_bytes(), path


def test_one_row_of_the_table_gives_the_comment_its_help_and_its_twin(bot, repo, monkeypatch):
    def echo(queue, command):
        only_reply(queue, command, "said", text=command.argument)

    monkeypatch.setattr("six6_bot.modules.autoloop.commands.reporting.echo", echo, raising=False)
    COMMANDS.append(CommentCommand("echo", "TEXT", "Hear it said back", handler="reporting:echo", takes_text=True))
    try:
        number = repo.open("Chat")
        repo.comment(number, "/six6 echo one\ntwo")
        repo.comment(number, "/six6 help")
        assert bot.six6("echo", "three").out == "three\n"
    finally:
        COMMANDS.pop()
    said_back, listed = repo.bot_comments(number)
    assert said_back.startswith("one two")
    assert "| `/six6 echo TEXT` | Hear it said back |" in listed
