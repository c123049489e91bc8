"""The tick's four thinking threads: when they call the model, and which of its findings are kept."""

import threading
from datetime import timedelta

import pytest

from tests.fakes.model import NOTHING, completion, error, finding, found


def subconscious_entries(mind):
    """Returns the entries of all four lists in subconscious.json."""
    state = mind.json("subconscious.json")
    return state["active_threads"] + state["patterns"] + state["hunches"] + state["insights"]


def strengths(mind):
    return [entry["strength"] for entry in subconscious_entries(mind)]


def summaries(mind):
    return [entry["summary"] for entry in subconscious_entries(mind)]


def thread_state(mind, name):
    return mind.json("subconscious.json")["thread_state"][name]


def test_the_four_threads_think_side_by_side(local_bot_with_model, repo, model, clock):
    """No call is answered until all four have arrived, so threads that took turns would time out."""
    barrier = threading.Barrier(4, timeout=20)

    def reply_once_all_have_called(_request):
        barrier.wait()
        return completion(NOTHING)

    model.always(reply_once_all_have_called)
    repo.open("Nicer colours")
    due = (clock.now + timedelta(days=50)).isoformat()
    repo.milestones.append({"number": 1, "title": "2.0", "state": "open", "due_on": due})
    local_bot_with_model.run()
    for name in ("watcher", "librarian", "oracle", "dreamer"):
        assert len(model.asked(name)) == 1, name
    instructions = model.prompt("oracle").partition("Reply with one JSON")[0]
    assert "{{" not in instructions, "every placeholder is filled"


@pytest.mark.slow
def test_a_thread_waits_for_its_batch_unless_it_is_urgent_or_forced(local_bot_with_model, repo, model, clock):
    def watcher_calls_during(command):
        calls_before = len(model.asked("watcher"))
        local_bot_with_model.run(command)
        return len(model.asked("watcher")) - calls_before

    repo.open("One")
    assert watcher_calls_during("run") == 1
    repo.open("Two")
    assert watcher_calls_during("run") == 0, "the next batch is not due"
    clock.advance(hours=6)
    assert watcher_calls_during("run") == 1
    assert "[#2]" in model.prompt("watcher")

    clock.advance(hours=6)
    assert watcher_calls_during("tick") == 0, "nothing is new"
    repo.open("Three")
    assert watcher_calls_during("run") == 1
    repo.ci("failure", "failure")
    assert watcher_calls_during("run") == 1, "red CI is urgent"
    repo.open("Four")
    assert watcher_calls_during("tick") == 1, "`six6 tick` forces a call"


def test_a_finding_needs_evidence_that_it_was_shown(local_bot_with_model, repo, model):
    repo.open("Editor hangs on save")
    grounded = finding("The editor hangs for users", "1")
    cites_an_unknown_issue = finding("The editor leaks", "#77")
    cites_an_unrelated_issue = finding("Buy more bananas", "#1")
    model.script("watcher", found(grounded, cites_an_unknown_issue, cites_an_unrelated_issue))
    brief = local_bot_with_model.run().out
    assert "The editor hangs for users. (model)" in brief
    assert summaries(local_bot_with_model) == ["The editor hangs for users"]
    assert thread_state(local_bot_with_model, "watcher")["ungrounded"] == 2


def test_only_outside_evidence_reinforces_whatever_the_model_calls_it(local_bot_with_model, repo, model):
    repo.open("Editor hangs on save")
    model.script("watcher", found(finding("The editor hangs", "#1")))
    local_bot_with_model.run()
    repo.open("Something else")
    local_bot_with_model.run("tick")
    assert strengths(local_bot_with_model) == [3]
    repo.comment(1, "It freezes here too", by="another")
    model.script("watcher", found(finding("Saving freezes everything", "#1")))
    local_bot_with_model.run("tick")
    assert strengths(local_bot_with_model) == [5]


def test_a_thought_fades_by_elapsed_time_and_stays_in_the_log(local_bot_with_model, repo, model, clock):
    repo.open("Editor hangs on save")
    model.script("watcher", found(finding("The editor hangs", "#1")), found())
    local_bot_with_model.run()
    clock.advance(days=2, hours=1)
    repo.comment(repo.open("Two"), "Done")
    local_bot_with_model.run()
    assert strengths(local_bot_with_model) == [1]
    clock.advance(days=1)
    assert "The editor hangs" not in local_bot_with_model.six6("status").out
    local_bot_with_model.run()
    assert "Faded: The editor hangs" in local_bot_with_model.six6("log").out


def test_pruning_goes_by_importance_first(local_bot_with_model, repo, model):
    local_bot_with_model.settings("tick:\n  caps:\n    active_threads: 1\n")
    repo.open("Colours are dull")
    model.script("watcher", found(finding("Colours are dull", "#1", importance=3)))
    local_bot_with_model.run()
    repo.comment(1, "Colours!", by="another")
    local_bot_with_model.run("tick")
    repo.open("Backups are empty")
    model.script("watcher", found(finding("Backups are empty", "#2", importance=10)))
    local_bot_with_model.run("tick")
    assert summaries(local_bot_with_model) == ["Backups are empty"]
    assert "No room for: Colours are dull" in local_bot_with_model.six6("log").out


@pytest.mark.slow
def test_the_unimportant_is_dropped_and_novelty_pressure_widens_the_sample(local_bot_with_model, repo, model):
    model.script("watcher", found(finding("Topic", "#1", importance=2)))
    for _ in range(5):
        repo.open("Topic")
        local_bot_with_model.run("tick")
    for entry in subconscious_entries(local_bot_with_model):
        assert entry["origin"] != "model"
    assert thread_state(local_bot_with_model, "watcher")["novelty_pressure"] == 5
    assert "Novelty pressure is 4" in model.prompt("watcher")
    assert "From earlier: " in model.prompt("watcher")
    assert "From earlier: " not in model.asked("watcher")[1]["messages"][1]["content"]


def test_a_threads_focus_goes_to_the_others_and_its_history_to_itself(local_bot_with_model, repo, model):
    repo.open("Editor hangs")
    model.script("watcher", found(finding("The editor hangs", "#1"), focus="the save path"))
    local_bot_with_model.run()
    repo.open("Two")
    local_bot_with_model.run("tick")
    assert "suggest: the save path" in model.prompt("dreamer")
    assert "suggest: No specific focus" in model.prompt("watcher")
    assert "Your last findings:\n- The editor hangs" in model.prompt("watcher")


def test_a_model_remarks_on_a_rules_finding_and_cannot_lower_it(local_bot_with_model, repo, model):
    repo.open("Crash on save")
    model.script("watcher", found(finding("The crash hits every save", "#1", importance=6)))
    assert "A model adds: The crash hits every save." in local_bot_with_model.run().out
    assert local_bot_with_model.findings("report")[0]["importance"] == 7
    assert local_bot_with_model.findings("idea") == []


def test_one_threads_failure_is_its_own_and_its_evidence_waits(local_bot_with_model, repo, model):
    repo.open("Editor hangs")
    model.script("watcher", completion("I cannot say."), completion(""), found())
    model.script("dreamer", found(finding("Could the editor save in the background?", "#1")))
    result = local_bot_with_model.run(code=1)
    assert "six6: watcher: The reply cannot be used" in result.err
    assert "save in the background" in result.out
    local_bot_with_model.run()
    assert "[#1]" in model.prompt("watcher")
    assert len(model.asked("dreamer")) == 1
    assert local_bot_with_model.json("data/health.json")["status"] == "ok"


def test_a_users_persona_replaces_the_bundled_one_and_each_thread_can_have_its_model(local_bot_with_model, repo, model):
    persona = "\ufeff---\r\nmax_output_tokens: 77\r\n---\r\nYou are the Watcher of teapots. {{FOCUS_HINT}}\r\n"
    settings = "models:\n  strong: big\n  dreamer: {model: odd, temperature: 1.2}\n"
    local_bot_with_model.commit("Personas", {".github/six6/personas/watcher.md": persona, ".github/six6.yml": settings})
    repo.ci("failure", "failure")
    local_bot_with_model.run()
    watcher = model.asked("watcher")[0]
    dreamer = model.asked("dreamer")[0]
    judge = model.asked("judge")[0]
    assert model.prompt("watcher").startswith("You are the Watcher of teapots. No specific focus")
    assert watcher["model"] == "scripted"
    assert watcher["max_tokens"] == 77
    assert "temperature" not in watcher
    assert dreamer["model"] == "odd"
    assert dreamer["temperature"] == 1.2
    assert judge["model"] == "big"


def test_a_thinking_agents_subconscious_is_read_as_it_is(mind, clock):
    """The file has a BOM, unknown fields, nulls, a numeric timestamp and two entries with one id."""
    entry = {
        "id": "p",
        "summary": "Disk fills",
        "strength": 6,
        "created": clock.stamp(),
        "source": "watcher",
        "x": None,
    }
    state = {
        "version": 1,
        "last_tick": clock.stamp(),
        "tick_count": 394,
        "active_threads": [entry, entry | {"summary": "Same id"}],
        "escalation_history": [{"source": "oracle", "reason": "Rain", "timestamp": 1700000000}],
        "thread_state": {"watcher": {"last_findings": ["a"], "novelty_pressure": 2, "focus_hint": None, "own": 1}},
        "mood": "calm",
    }
    mind.append("subconscious.json", state)
    (mind.base / "subconscious.json").write_text("\ufeff" + mind.read("subconscious.json"))
    mind.run()
    after = mind.json("subconscious.json")
    assert after["tick_count"] == 395
    assert after["mood"] == "calm"
    assert after["escalation_history"] == state["escalation_history"]
    assert after["thread_state"]["watcher"]["own"] == 1
    assert len(after["active_threads"]) == 2
    for field, value in entry.items():
        assert after["active_threads"][0][field] == value


@pytest.mark.slow
def test_a_failing_model_breaks_the_run_once_and_then_rests(local_bot_with_model, repo, model, clock):
    model.always(error(401, "Incorrect API key provided: scri***-key"))
    repo.open("Crash on save")
    result = local_bot_with_model.run(code=1)
    assert result.err.count("Replace LLM_API_KEY") == 1
    assert "Crash on save" in result.out
    calls_before_resting = len(model.requests)
    for _ in range(4):
        clock.advance(hours=1)
        repo.open("More")
        assert "refused the key" in local_bot_with_model.run().out
    assert len(model.requests) == calls_before_resting
    assert local_bot_with_model.json("data/health.json")["status"] == "warn"

    model.always(found())
    local_bot_with_model.run(LLM_API_KEY="a-new-key-for-tests")
    log = local_bot_with_model.six6("log", "-n", 99).out
    assert log.count("Needs care") == 1
    assert log.count("No longer a problem: model") == 1
