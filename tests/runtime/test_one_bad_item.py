"""One item that fails, with any exception, is undone and reported, and stops no other."""

import pytest

from six6_bot.github.forge import Forge
from six6_bot.modules import memory
from six6_bot.modules.autoloop import upkeep
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.modules.routines.reminders import ReminderKeeper
from six6_bot.modules.topic_lab import growth
from six6_bot.protocol.errors import Invalid


@pytest.fixture
def break_after(monkeypatch):
    """A function that makes some code do all its work and then raise, whenever its arguments hold these words."""

    def break_after(owner, name, words, error=None):
        original = getattr(owner, name)

        def broken(first, *arguments, **named):
            result = original(first, *arguments, **named)
            if words in repr(arguments):
                raise error or ZeroDivisionError("division by zero")
            return result

        monkeypatch.setattr(owner, name, broken)

    return break_after


@pytest.mark.parametrize("error", [KeyError("lid"), RecursionError("lid"), Invalid("No lid")])
def test_a_half_done_task_is_undone_and_its_writer_told(bot, repo, break_after, error):
    break_after(memory, "remember", "kettle", error)
    before = repo.order("remember We ship on Fridays")
    bad = repo.order("remember The kettle is blue")
    after = repo.order("remember The manual is in English")

    bot.run()
    bot.run()

    assert "Fridays" in bot.read("MEMORY.md")
    assert "English" in bot.read("MEMORY.md")
    assert "kettle" not in bot.read("MEMORY.md")
    [reply] = repo.bot_comments(bad)
    assert "lid" in reply
    assert "Nothing has changed" in reply
    assert len(repo.bot_comments(before)) == 1
    assert len(repo.bot_comments(after)) == 1


def test_a_task_that_nobody_commanded_is_kept_with_its_cause(mind, break_after):
    break_after(memory, "remember", "kettle")
    tasks = [{"type": "remember", "msg": text} for text in ("The kettle is blue", "We ship on Fridays")]
    mind.append("data/inbox.jsonl", *tasks)

    result = mind.run()

    assert "Could not carry out a task of type remember" in result.out
    assert len(mind.facts()) == 1
    [kept] = mind.lines("deadletter/inbox-deadletter.jsonl")
    assert kept["item"] == tasks[0]
    assert "ZeroDivisionError" in kept["reason"]


def test_a_half_done_command_is_undone(bot, repo, break_after):
    break_after(DecisionQueue, "reply", "'paused'")
    bad = repo.order("pause")
    good = repo.order("mute limescale")

    bot.run()

    assert "ZeroDivisionError" in repo.bot_comments(bad)[0]
    assert "I muted" in repo.bot_comments(good)[0]
    assert "paused" not in bot.six6("status").out.lower()


def test_a_half_applied_answer_leaves_its_question_open_for_the_next(bot, repo, break_after):
    question = bot.asked()
    break_after(DecisionQueue, "settle", "'approved'")
    repo.comment(question, "yes")
    repo.order("remember We ship on Fridays")

    bot.run()

    [reply] = repo.bot_comments(question)
    assert "ZeroDivisionError" in reply
    assert not [write for write in bot.github.writes if "rerun" in write]
    assert repo.issues[question]["state"] == "open"
    assert "Fridays" in bot.read("MEMORY.md")

    repo.comment(question, "no")
    bot.run()
    assert repo.issues[question]["state"] == "closed"


def test_a_write_that_breaks_before_it_is_sent_holds_up_no_other(bot, repo, break_after):
    break_after(Forge, "own_comment", "project', 1,")
    bad = repo.order("help")
    good = repo.order("help")

    assert "ZeroDivisionError" in bot.run(code=1).err
    bot.run()

    assert repo.bot_comments(bad) == []
    assert len(repo.bot_comments(good)) == 1
    assert "ZeroDivisionError" in bot.read("deadletter/outbox-deadletter.jsonl")


def test_a_write_that_breaks_after_it_is_sent_is_not_repeated(bot, repo, break_after):
    break_after(Forge, "add_comment", "project', 1,")
    numbers = [repo.order("help"), repo.order("help")]

    bot.run(code=1)
    bot.clock.advance(hours=1)
    bot.run()

    assert [len(repo.bot_comments(number)) for number in numbers] == [1, 1]


def test_a_question_that_cannot_be_looked_after_holds_up_no_command(bot, repo, break_after):
    bot.asked()
    break_after(upkeep, "why_withdrawn", "Decision")
    repo.order("remember We ship on Fridays")

    result = bot.run()

    assert f"Could not look after the question {bot.decision()['id']}" in result.out
    assert "Fridays" in bot.read("MEMORY.md")


def test_a_reminder_that_fails_holds_up_no_other_and_no_task(bot, repo, break_after):
    bad = repo.order("remind me tomorrow to descale")
    good = repo.order("remind me tomorrow to renew the key")
    bot.run()
    break_after(ReminderKeeper, "_notice", "descale")
    bot.clock.advance(days=2)
    repo.order("remember We ship on time")

    assert "Could not announce reminder-" in bot.run().out
    assert len(repo.bot_comments(bad)) == 1
    assert len(repo.bot_comments(good)) == 2
    assert "We ship on time" in bot.read("MEMORY.md")


def test_a_seed_that_fails_holds_up_no_other(mind, break_after):
    break_after(growth, "update_maturity", "Dark mode")
    ripe = {"description": "", "source": "a person", "maturity": 90, "created_at": "2026-03-01"}
    mind.append("data/topic-lab-seeds.jsonl", ripe | {"id": "a", "topic": "Dark mode", "maturity": 50})
    mind.append("data/topic-lab-seeds.jsonl", ripe | {"id": "b", "topic": "An offline manual"})

    result = mind.run()

    assert "Could not grow the seed a" in result.out
    assert [seed["status"] for seed in mind.seeds()] == ["active", "planted"]


@pytest.mark.parametrize("moment", ["9999-12-31T23:59:00-08:00", "0001-01-01T00:00:00+09:00"])
def test_a_time_at_the_end_of_the_calendar_stops_nothing(mind, moment):
    mind.settings("timezone: Asia/Tokyo")
    seed = {"id": "a", "topic": "Dark mode", "description": "", "source": "me", "maturity": 50, "created_at": moment}
    mind.append("data/topic-lab-seeds.jsonl", seed)
    mind.append("memory/usage.jsonl", {"ts": moment, "model": "any", "input_tokens": 1, "output_tokens": 1})
    odd = {"type": "remind", "msg": "Renew", "due": moment}
    mind.append("data/inbox.jsonl", odd, {"type": "remember", "msg": "We ship on Fridays"})

    assert "bug" not in mind.run().out
    assert len(mind.facts()) == 1
    mind.run("dashboard")
