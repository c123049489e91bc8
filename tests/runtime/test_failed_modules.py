"""A module that fails holds back only what depends on it."""

import pytest


def fail(context):
    raise RuntimeError("broken")


@pytest.mark.parametrize("job", ["daydream", "meditation.work", "topic_lab.work", "memory"])
def test_a_question_goes_out_although_another_module_fails(bot, repo, clock, monkeypatch, job):
    monkeypatch.setattr(f"six6_bot.modules.{job}.run", fail)
    clock.advance(days=1)  # With this and a task, each of them is due.
    bot.append("data/inbox.jsonl", {"type": "note", "msg": "The kettle is new."})
    repo.ci("failure", "failure")

    bot.run(code=1)

    assert len(repo.bot_issues()) == 1


def test_a_waiting_question_stays_back_while_the_tick_fails(bot, github, repo, monkeypatch):
    repo.ci("failure", "failure")
    github.fail("POST", r"/issues$", 429)
    bot.run()
    monkeypatch.setattr("six6_bot.modules.tick.is_due", fail)

    bot.run(code=1)

    assert repo.bot_issues() == []
