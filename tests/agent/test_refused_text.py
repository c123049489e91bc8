"""A provider's refusal of one request's text fails that request alone, and gives the reason."""

import pytest

from tests.fakes.model import completion, error, found

FLAGGED = 'Your input was flagged for "violence"'


def refusing(word, otherwise, status=403, message=FLAGGED):
    """Returns a reply that refuses each request with this word in its evidence."""
    return lambda request: error(status, message) if word in request["messages"][1]["content"] else otherwise


@pytest.fixture
def thinking_bot(bot, model):
    bot.variables |= model.variables
    return bot


@pytest.mark.parametrize("command", ["ask", "do"])
@pytest.mark.parametrize(
    ("status", "message"), [(403, FLAGGED), (403, "Rule 7 stops violence"), (400, "Our content filter found violence")]
)
def test_the_writer_is_told_why_and_the_next_command_is_sent(thinking_bot, repo, model, command, status, message):
    model.script("assistant", refusing("strangle", completion({"answer": ""}), status, message))
    refused = repo.order(f"{command} strangle the process")
    other = repo.order("ask which kettles fit")

    result = thinking_bot.run()

    [reply] = repo.bot_comments(refused)
    assert "violence" in reply
    assert "LLM_API_KEY" not in reply + result.out + result.err
    assert "I found nothing that settles it" in repo.bot_comments(other)[0]
    assert len(model.asked("assistant")) == 2


def test_refused_commands_give_the_model_no_rest(thinking_bot, repo, model):
    model.script("assistant", refusing("Question: strangle", completion({"answer": ""})))
    for _ in range(4):
        number = repo.order("ask strangle the process")
        thinking_bot.run()
        assert "violence" in repo.bot_comments(number)[0]


def test_one_post_does_not_stop_a_thinking_thread_for_good(thinking_bot, repo, model):
    model.script("watcher", refusing("strangle", found()))
    repo.open("I could strangle this kettle")
    assert "violence" in thinking_bot.run("tick").out
    thinking_bot.run("tick")
    repo.open("The lid sticks")

    result = thinking_bot.run("tick")

    assert "The lid sticks" in model.prompt("watcher")
    assert "violence" not in result.out
    assert "so Watcher leaves this news to the rules" in thinking_bot.read("memory/2026-03-02.md")


@pytest.mark.parametrize(
    ("message", "told"), [("Invalid API key", "Replace LLM_API_KEY"), ("Your region is not served", "Your region")]
)
def test_a_refused_key_or_account_still_rests(thinking_bot, repo, model, message, told):
    model.always(error(403, message))
    repo.open("The lid sticks")
    assert told in thinking_bot.run("tick", code=1).err
    model.requests.clear()

    thinking_bot.run("tick")

    assert model.requests == []


def test_an_unexpected_exception_fails_one_request(thinking_bot, repo, model, monkeypatch):
    monkeypatch.setattr("six6_bot.agent.caller._count_reply", lambda *_: 1 / 0)
    repo.ci("failure", "failure")

    result = thinking_bot.six6("run")

    assert "ZeroDivisionError" in result.err
    assert len(repo.bot_issues()) == 1
