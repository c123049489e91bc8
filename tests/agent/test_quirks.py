"""What providers really send, through the real client and loop."""

import json
import time
import uuid
from datetime import UTC, datetime

import pytest

from six6_bot.adapters.model import chat
from six6_bot.agent.agent import Agent
from six6_bot.agent.personas import Persona
from six6_bot.modules.tick.model_threads import ThreadReply
from six6_bot.project.world import World
from six6_bot.protocol.ports import Deadline, Endpoint
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.store.signal_log import SignalLog
from tests.fakes.model import completion, error, finding, found

GOOD = json.dumps({"findings": [finding("It hangs", "#1")]})
OK = completion(GOOD)


@pytest.fixture
def ask(model, tmp_path):
    store = Store(tmp_path)

    def one_run(*replies, material=("[#1] It hangs",), timeout="20s"):
        model.script("watcher", *replies)
        settings = Settings.model_validate({"models": {"timeout": timeout}})
        personas = {"watcher": Persona(prompt="You are the Watcher.")}
        endpoints = {"watcher": Endpoint(model.url, "scripted", "key")}
        agent = Agent(
            chat, personas, endpoints, settings, datetime(2026, 3, 2, tzinfo=UTC), uuid.uuid4().hex, Deadline(60)
        )
        agent.open(store, store.commit, World(SignalLog(store), "project"))
        answer = agent.ask("watcher", list(material), ThreadReply)
        agent.settle(store)
        store.commit()
        one_run.agent = agent
        return answer and [(item.summary, item.importance, item.evidence) for item in answer.findings]

    return one_run


@pytest.mark.parametrize(
    "reply",
    [
        completion(f'<think>Maybe {{"findings": []}}</think>{GOOD}'),
        completion(f'Let me see {{"findings": []}}.</think>\n{GOOD}'),
        completion(f"Here is {{my}} answer [1]:\n```json\n{GOOD}\n```\nHope that helps!"),
        completion(GOOD, reasoning_content="{}", reasoning="{}"),
        completion([{"type": "text", "text": GOOD}]),
        completion(GOOD, usage=None),
        completion("{'findings': [{'summary': 'It hangs', 'importance': 7, 'evidence': ['#1'],},]}"),
        completion({"findings": [{"summary": "It hangs", "importance": "7", "evidence": "#1"}]}),
        completion({"findings": {"summary": "It hangs", "importance": "7/10", "evidence": ["#1"]}}),
        completion(json.dumps([finding("It hangs", "#1")])),
    ],
)
def test_what_is_clear_is_read_with_one_call(ask, model, reply):
    assert ask(reply) == [("It hangs", 7, ["1"])]
    assert len(model.requests) == 1
    assert ask.agent.budget.usages[0].tokens > 0


def test_null_findings_are_none(ask):
    assert ask(completion({"findings": None, "suggested_focus": None})) == []


@pytest.mark.parametrize(
    "bad",
    [
        completion(None),
        completion("", reasoning_content="Thinking used up the output"),
        completion("<think>Never ending " + GOOD),
        completion(GOOD[:-12], finish="length"),
        completion(GOOD[:-12]),
        completion('{"findings": [], "suggested_focus": "cut', finish="length"),
        completion({"answer": 42}),
    ],
)
def test_an_unusable_reply_is_retried_once(ask, model, bad):
    assert ask(bad, OK)
    assert ask(bad) is None
    assert len(model.requests) == 4
    assert ask.agent.notices()[0].level == "error"


def test_a_cut_off_reply_gets_more_room(ask, model):
    ask(completion("{", finish="length"), OK)
    assert [request["max_tokens"] for request in model.requests] == [1000, 2000]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, {"error": {"message": "Upstream died", "code": 502}}, {}), "Upstream died"),
        ((200, {"error": {"message": "No auth", "code": 401}}, {}), "refused the key"),
        ((200, {"choices": None}, {}), "no completion"),
        ((200, {"choices": ["odd"]}, {}), "no completion"),
        ((200, {"choices": [{"error": {"message": "Provider error"}}]}, {}), "Provider error"),
        ((200, "just a string", {}), "no completion"),
        ((200, b"<html>Sign in</html>", {"Content-Type": "text/html"}), "no completion"),
        (error(404, "Unknown model"), "Check LLM_MODEL"),
        (error(429, "Slow down", **{"retry-after": "600"}), "busy"),
        (error(429, "Limit per minute reached. See /settings/billing", **{"retry-after": "600"}), "busy"),
        (
            (429, [{"error": {"message": "Retry in 1s", "details": [{"quotaId": "RequestsPerDay"}]}}], {}),
            "quota is spent",
        ),
    ],
)
def test_a_fault_is_named_and_not_hammered(ask, model, reply, message):
    assert ask(reply) is None
    assert message in str(ask.agent.notices()[0])
    assert len(model.requests) == 1


def test_a_short_wait_is_waited_out(ask):
    assert ask(error(429, "Too many in flight", **{"retry-after": "0.01"}), OK)


def test_the_accepted_form_of_request_is_found_and_remembered(ask, model):
    def picky(request):
        if "max_tokens" in request:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if request["response_format"]["type"] == "json_schema":
            return error(400, "This response_format type is unavailable now")
        return OK if "json" in request["messages"][0]["content"].lower() else error(400, "Say json")

    assert ask(picky)
    assert ask(picky)
    assert len(model.requests) == 3 + 1


def test_a_request_that_is_always_rejected_ends(ask, model):
    assert ask(error(400, "max_tokens or max_completion_tokens, we take neither")) is None
    assert len(model.requests) == 4


def test_a_request_that_is_too_large_is_halved(ask, model):
    assert ask(error(413, "Request too large"), OK, material=["a", "b", "c", "d"])
    assert model.requests[1]["messages"][1]["content"] == "a\nb"


def test_a_slow_endpoint_meets_a_wall_clock_limit(ask):
    assert ask(lambda _: time.sleep(3) or found(), timeout="1s") is None
    assert "in time" in str(ask.agent.notices()[0])


def test_the_breaker_opens_after_three_failed_runs(ask, model):
    for _ in range(5):
        ask(error(503, "Down"))
    assert len(model.requests) == 3
