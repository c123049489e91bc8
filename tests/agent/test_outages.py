"""A provider's outage is waited out, and fails a run only when it lasts."""

import threading
from datetime import timedelta

import pytest

from six6_bot.store.settings_file import parse_settings
from tests.fakes.model import completion, error, finding, found
from tests.fakes.providers import OUTAGES
from tests.fakes.server import Site

DOWN = OUTAGES["503"]


@pytest.mark.parametrize("outage", OUTAGES.values(), ids=OUTAGES)
def test_one_failure_is_retried_and_a_longer_one_fails_no_run(runs, model, outage):
    assert runs.ask(outage, found())
    assert runs.levels == []
    assert runs.ask(outage) is None
    assert len(model.requests) == 3
    assert runs.levels == ["info"]
    assert "LLM_API_BASE" not in str(runs.agent.notices()[0])


def test_a_time_out_is_retried(runs):
    runs.ask(found())  # The first call imports the client, which takes longer than this time-out.
    runs.settings = parse_settings("models: {timeout: 1s}")
    release = threading.Event()

    def hang(_request):
        release.wait()
        return found()

    answer = runs.ask(hang, found())
    release.set()
    assert answer


def test_a_lasting_outage_fails_one_run_with_its_cause(runs):
    levels = []
    for _ in range(5):
        runs.ask(DOWN)
        levels += runs.levels
    assert levels == ["info", "info", "error", "warn", "warn"]
    assert "503: Service unavailable" in str(runs.agent.notices()[0])
    assert runs.ask(found(), after=timedelta(days=1))
    assert runs.levels == []


def test_many_runs_in_a_few_minutes_are_no_lasting_outage(runs):
    for _ in range(5):
        runs.ask(DOWN, after=timedelta(minutes=1))
        assert runs.levels == ["info"]


def test_a_refused_key_during_an_outage_is_said_at_once(runs):
    runs.ask(DOWN)
    runs.ask(error(401, "No"))
    assert runs.levels == ["error"]


def test_an_address_that_never_answered_is_said_at_once(runs):
    closed = Site()
    closed.stop()
    runs.variables = runs.variables | {"LLM_API_BASE": closed.url}
    runs.ask(found())
    assert runs.levels == ["error"]
    assert "Check LLM_API_BASE" in str(runs.agent.notices()[0])


@pytest.mark.parametrize("page", [(200, b"<html>Sign in</html>", {}), (200, {"status": "ok"}, {}), (405, b"", {})])
def test_another_service_at_the_address_is_said_at_once(runs, page):
    runs.ask(page)
    assert runs.levels == ["error"]
    assert "Check LLM_API_BASE" in str(runs.agent.notices()[0])


def test_an_address_that_has_answered_is_only_down(runs, model):
    runs.ask(found())
    model.stop()
    runs.ask(found())
    assert runs.levels == ["info"]


def test_retries_stay_within_the_budget(runs, model):
    runs.settings = parse_settings("budget: {daily_calls: 4}")
    runs.ask(DOWN)
    assert len(model.requests) == 2
    assert "503" in str(runs.agent.notices()[0])


def test_no_retry_waits_past_the_deadline(runs, model):
    runs.ask(error(503, "Down", **{"retry-after": "9"}), seconds=9)
    assert len(model.requests) == 1


def test_the_evidence_waits_for_the_next_run(local_bot_with_model, repo, model, clock):
    model.always(DOWN)
    repo.open("The editor hangs on large files")
    assert "503" in local_bot_with_model.run().out
    model.always(found(finding("The editor hangs on large files", "#1")))
    clock.advance(hours=1)
    assert "503" not in local_bot_with_model.run().out
    assert local_bot_with_model.findings("idea")


def test_a_task_waits_for_the_next_run_and_loses_no_attempt(local_bot_with_model, model):
    model.script("assistant", DOWN)
    local_bot_with_model.append("data/inbox.jsonl", {"type": "x-todo", "msg": "Look at the README"})
    local_bot_with_model.run()
    (task,) = local_bot_with_model.lines("data/inbox.jsonl")
    assert "attempts" not in task
    model.script("assistant", completion({"answer": "Done."}))
    local_bot_with_model.run()
    assert local_bot_with_model.lines("data/inbox.jsonl") == []


def test_a_models_finding_waits_for_the_judge(local_bot_with_model, repo, model, clock):
    for person in ("a", "b"):
        repo.open("Editor hangs", "It hangs on large files.", by=person)
    model.script("watcher", found(finding("The editor hangs on large files", "#1", "#2", importance=9)), found())
    model.script("judge", DOWN)
    local_bot_with_model.run()
    clock.advance(days=2, hours=1)
    local_bot_with_model.run()
    (task,) = local_bot_with_model.lines("data/inbox.jsonl")
    assert "attempts" not in task
    model.script("judge", completion({"reason": "It is so.", "verdict": "ask"}))
    local_bot_with_model.run()
    assert "hangs" in local_bot_with_model.read("tracker/1.md")
