"""What providers really send, through the real client and loop."""

import json
import time
import uuid
from datetime import UTC, datetime

import pytest

from six6_bot.agent.agent import Agent
from six6_bot.agent.client import chat
from six6_bot.agent.model import Endpoint
from six6_bot.agent.personas import Persona
from six6_bot.modules.daydream.dreaming import Dream
from six6_bot.modules.tick.model_threads import ThreadReply
from six6_bot.protocol.ports import Deadline
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.threads.world import World
from tests.fakes.model import completion, error, finding, found

GOOD_JSON = json.dumps({"findings": [finding("It hangs", "#1")]})
GOOD_REPLY = completion(GOOD_JSON)
NOW = datetime(2026, 3, 2, tzinfo=UTC)


class Watcher:
    """Asks the scripted model as the Watcher. Each question is a run of its own, and all share one store."""

    def __init__(self, model, folder):
        self.model = model
        self.store = Store(folder)
        self.agent = None

    def ask(self, *replies, evidence=("[#1] It hangs",), timeout="20s"):
        """Returns each finding's summary, importance and evidence, or None if the model gave no usable answer."""
        self.model.script("watcher", *replies)
        settings = Settings.model_validate({"models": {"timeout": timeout}})
        personas = {"watcher": Persona(prompt="You are the Watcher.")}
        endpoints = {"watcher": Endpoint(self.model.url, "scripted", "key")}
        run_id = uuid.uuid4().hex
        self.agent = Agent(chat, personas, endpoints, settings, NOW, run_id, Deadline(60))
        self.agent.begin_attempt(self.store, self.store.commit, World(self.store, "project", Settings()))
        answer = self.agent.ask("watcher", list(evidence), ThreadReply)
        self.agent.save_usage(self.store)
        self.store.commit()
        if answer is None:
            return None
        return [(reported.summary, reported.importance, reported.evidence) for reported in answer.findings]


@pytest.fixture
def watcher(model, tmp_path):
    return Watcher(model, tmp_path)


@pytest.mark.parametrize(
    "reply",
    [
        completion(f'<think>Maybe {{"findings": []}}</think>{GOOD_JSON}'),
        completion(f'Let me see {{"findings": []}}.</think>\n{GOOD_JSON}'),
        completion(f"Here is {{my}} answer [1]:\n```json\n{GOOD_JSON}\n```\nHope that helps!"),
        completion(GOOD_JSON, reasoning_content="{}", reasoning="{}"),
        completion([{"type": "text", "text": GOOD_JSON}]),
        completion(GOOD_JSON, usage=None),
        completion("{'findings': [{'summary': 'It hangs', 'importance': 7, 'evidence': ['#1'],},]}"),
        completion({"findings": [{"summary": "It hangs", "importance": "7", "evidence": "#1"}]}),
        completion({"findings": {"summary": "It hangs", "importance": "7/10", "evidence": ["#1"]}}),
        completion(json.dumps([finding("It hangs", "#1")])),
    ],
)
def test_what_is_clear_is_read_with_one_call(watcher, model, reply):
    assert watcher.ask(reply) == [("It hangs", 7, ["1"])]
    assert len(model.requests) == 1
    assert watcher.agent.budget.usages[0].tokens > 0


def test_an_answer_is_reused_only_for_the_same_type(watcher, model):
    watcher.ask(GOOD_REPLY, completion({"seeds": []}))
    assert watcher.agent.ask("watcher", ["[#1] It hangs"], ThreadReply).findings
    assert watcher.agent.ask("watcher", ["[#1] It hangs"], Dream) == Dream(seeds=[])
    assert len(model.requests) == 2


def test_null_findings_are_none(watcher):
    assert watcher.ask(completion({"findings": None, "suggested_focus": None})) == []


@pytest.mark.parametrize(
    "unusable",
    [
        completion(None),
        completion("", reasoning_content="Thinking used up the output"),
        completion("<think>Never ending " + GOOD_JSON),
        completion(GOOD_JSON[:-12], finish="length"),
        completion(GOOD_JSON[:-12]),
        completion('{"findings": [], "suggested_focus": "cut', finish="length"),
        completion({"answer": 42}),
    ],
)
def test_an_unusable_reply_is_retried_once(watcher, model, unusable):
    assert watcher.ask(unusable, GOOD_REPLY)
    assert watcher.ask(unusable) is None
    assert len(model.requests) == 4
    assert watcher.agent.notices()[0].level == "error"


def test_a_cut_off_reply_is_retried_with_twice_the_tokens(watcher, model):
    watcher.ask(completion("{", finish="length"), GOOD_REPLY)
    assert [request["max_tokens"] for request in model.requests] == [1000, 2000]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, {"error": {"message": "No auth", "code": 401}}, {}), "refused the key"),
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
def test_a_fault_is_named_and_not_retried(watcher, model, reply, message):
    assert watcher.ask(reply) is None
    assert message in str(watcher.agent.notices()[0])
    assert len(model.requests) == 1


def test_a_short_wait_is_waited_out(watcher):
    assert watcher.ask(error(429, "Too many in flight", **{"retry-after": "0.01"}), GOOD_REPLY)


def test_the_accepted_form_of_request_is_found_and_remembered(watcher, model):
    def accept_only_one_form(request):
        if "max_tokens" in request:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if request["response_format"]["type"] == "json_schema":
            return error(400, "This response_format type is unavailable now")
        if "json" not in request["messages"][0]["content"].lower():
            return error(400, "Say json")
        return GOOD_REPLY

    assert watcher.ask(accept_only_one_form)
    assert watcher.ask(accept_only_one_form)
    assert len(model.requests) == 3 + 1, "three tries in the first run, and one in the second"


def test_a_request_that_is_always_rejected_ends(watcher, model):
    assert watcher.ask(error(400, "max_tokens or max_completion_tokens, we take neither")) is None
    assert len(model.requests) == 4


def test_a_request_that_is_too_large_is_halved(watcher, model):
    assert watcher.ask(error(413, "Request too large"), GOOD_REPLY, evidence=["a", "b", "c", "d"])
    assert model.requests[1]["messages"][1]["content"] == "a\nb"


def test_a_slow_endpoint_meets_a_wall_clock_limit(watcher):
    def reply_too_late(_):
        time.sleep(3)
        return found()

    assert watcher.ask(reply_too_late, timeout="1s") is None
    assert "in time" in str(watcher.agent.notices()[0])


def test_the_breaker_opens_after_three_failed_runs(watcher, model):
    for _ in range(5):
        watcher.ask(error(503, "Down"))
    assert len(model.requests) == 3 + 2 + 2, "two retries in the first run, and one in each of the next two"
