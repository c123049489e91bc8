"""Model calls stay within the budget, and every call is counted whatever happens to its run."""

import json
import threading
import time

import pytest

from tests.fakes.model import NOTHING, completion, found


@pytest.mark.slow
def test_the_daily_budget_holds_across_runs_and_rules_carry_on(local_bot_with_model, repo, model, clock):
    local_bot_with_model.settings("budget:\n  daily_calls: 8\n")
    for index in range(3):
        repo.open(f"Crash {index}")
        brief = local_bot_with_model.run("tick").out
    assert len(model.requests) == 4
    assert "Crash 2" in brief
    assert "budget is spent" in brief
    clock.advance(days=1)
    local_bot_with_model.run()
    assert "[#3]" in model.prompt("watcher")


def test_the_monthly_budget_holds_and_old_months_are_archived(local_bot_with_model, repo, model, clock):
    old_usage = {
        "ts": clock.now.timestamp(),
        "model": "m",
        "input_tokens": 1_999_000,
        "output_tokens": 0,
        "subagent": True,
    }
    local_bot_with_model.append("memory/usage.jsonl", old_usage)
    clock.advance(days=5)
    repo.open("One")
    local_bot_with_model.run()
    assert not model.requests
    clock.advance(days=30)
    local_bot_with_model.run()
    assert local_bot_with_model.lines("memory/archive/usage-2026-03.jsonl") == [old_usage]
    assert model.requests
    assert len(local_bot_with_model.lines("memory/usage.jsonl")) == len(model.requests)


def test_usage_shows_each_call(local_bot_with_model, repo):
    repo.open("One")
    local_bot_with_model.run()
    assert local_bot_with_model.six6("usage", "--json").json["today"] == {"calls": 3, "tokens": 360}
    shown = local_bot_with_model.six6("usage").out
    assert "Today: 3 of 60 calls, 360 of 100,000 tokens." in shown
    assert "librarian" in shown


def test_a_provider_that_limits_calls_in_flight_gets_one_at_a_time(local_bot_with_model, repo, model):
    in_flight = threading.Lock()
    clashes = []

    def reply_slowly(_):
        was_free = in_flight.acquire(blocking=False)
        clashes.append(not was_free)
        time.sleep(0.05)
        in_flight.release()
        return found()

    local_bot_with_model.settings("models:\n  cheap:\n    parallel: no\n")
    model.always(reply_slowly)
    repo.open("One")
    local_bot_with_model.run()
    assert clashes == [False] * 3


@pytest.mark.real_git
def test_the_reservation_is_pushed_before_the_first_call(bot, repo, model):
    pushed_states = []

    def note_the_pushed_state(_):
        pushed_states.append(json.loads(bot.read("data/models.json")))
        return completion(NOTHING)

    model.always(note_the_pushed_state)
    repo.open("One")
    bot.run(**model.variables)
    assert len(pushed_states) == 3
    assert all(state["reservations"] for state in pushed_states)
    assert "reservations" not in bot.json("data/models.json")


@pytest.mark.real_git
def test_no_model_is_called_if_the_reservation_cannot_be_pushed(bot, repo, model):
    bot.hook("exit 1")
    repo.open("One")
    bot.run(code=1, **model.variables)
    assert not model.requests


@pytest.mark.real_git
def test_a_killed_runs_reservation_counts_as_spent(bot, repo, model):
    def kill_the_run(_):
        process.kill()
        return found()

    bot.settings("budget:\n  daily_calls: 5\n")
    model.always(kill_the_run)
    repo.open("One")
    process = bot.start(**model.variables)
    process.communicate()
    assert bot.six6("usage", "--json").json["today"]["calls"] == 3
    model.requests.clear()
    assert "budget is spent" in bot.run(**model.variables).out
    assert len(model.requests) == 1  # The last of the five is kept for talk.


@pytest.mark.real_git
def test_a_lost_race_reuses_the_replies_and_keeps_the_usage(bot, repo, model):
    def push_a_task_meanwhile(_):
        bot.append("data/inbox.jsonl", {"type": "remember", "msg": "Pushed meanwhile"})
        return found()

    model.script("watcher", push_a_task_meanwhile)
    repo.open("One")
    bot.run(**model.variables)
    assert len(model.requests) == 3
    assert len(bot.lines("memory/usage.jsonl")) == 3
    assert "Pushed meanwhile" in bot.read("MEMORY.md")


def test_usage_survives_its_modules_rollback(local_bot_with_model, repo, model, monkeypatch):
    monkeypatch.setattr("six6_bot.modules.tick.aggregator.Aggregator.prune", lambda _: 1 / 0)
    repo.open("One")
    local_bot_with_model.run(code=1)
    assert len(model.requests) == 3
    assert len(local_bot_with_model.lines("memory/usage.jsonl")) == 3


@pytest.mark.parametrize("blank", ["LLM_API_KEY", "LLM_API_BASE", "LLM_MODEL"])
def test_a_half_made_set_up_means_rules_alone_and_says_what_is_missing(local_bot_with_model, repo, model, blank):
    repo.open("One")
    assert f"Set {blank}." in local_bot_with_model.run(**{blank: " "}).out
    assert not model.requests
