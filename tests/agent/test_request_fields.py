"""Each provider gets the form of request that it accepts."""

import pytest

from six6_bot.agent.ledger import MODEL_STATE, Dialect
from six6_bot.agent.personas import load_personas
from six6_bot.agent.providers import endpoints
from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.settings import Models
from tests.fakes import providers
from tests.fakes.model import error, found


def store_dialect(runs, change):
    """Replaces the stored dialect of the one endpoint with what `change` makes of it."""
    state = MODEL_STATE.load(runs.store)
    state.dialects = {key: change(dialect) for key, dialect in state.dialects.items()}
    MODEL_STATE.save(runs.store, state)


@pytest.mark.parametrize("name", ["openai", "deepseek", "groq"])
def test_with_its_preset_no_call_is_rejected_or_repeated(runs, model, name):
    runs.use(f"provider: {name}")
    assert runs.ask(getattr(providers, name))
    (request,) = model.requests
    assert request["tools"]


@pytest.mark.parametrize("name", ["openai", "deepseek", "groq"])
def test_behind_a_proxy_the_form_is_learned_once_and_tools_stay_native(runs, model, name):
    assert runs.ask(getattr(providers, name))
    assert runs.ask(getattr(providers, name))
    (request,) = model.requests
    assert request["tools"]


@pytest.mark.parametrize(
    ("address", "fields"),
    [
        ("https://api.deepseek.com/v1", ["thinking"]),
        ("https://API.openai.com:443/v1/", ["reasoning_effort"]),
        ("https://api.openai.com.example.org/v1", []),
    ],
)
def test_an_address_at_a_presets_host_brings_its_fields(tmp_path, address, fields):
    variables = {"LLM_API_BASE": address, "LLM_API_KEY": "k", "LLM_MODEL": "small"}
    by_persona, _ = endpoints(load_personas(tmp_path), Models(), variables)
    assert list(by_persona["watcher"].dialect.extra_body) == fields


def test_a_model_that_must_reason_loses_the_presets_field_and_gets_tools_as_text(runs, model):
    runs.use("provider: openai")
    assert runs.ask(providers.larger_openai)
    assert len(model.requests) == 3
    assert runs.ask(providers.larger_openai)
    assert len(model.requests) == 1
    assert "(recall" in model.prompt("watcher")


def test_a_404_about_tools_means_tools_as_text(runs, model):
    assert runs.ask(providers.openrouter_without_tools)
    assert len(model.requests) == 2
    assert "(recall" in model.prompt("watcher")
    assert runs.levels == []


def test_a_404_about_the_model_is_still_a_missing_model(runs):
    assert runs.ask(error(404, "No endpoints found for some/tool-model.")) is None
    assert "Check LLM_MODEL" in str(runs.agent.notices()[0])


@pytest.mark.parametrize("name", ["openai", "groq"])
def test_what_was_learned_from_another_preset_is_learned_again(runs, model, name):
    runs.use(f"provider: {name}")
    runs.ask(found())
    store_dialect(runs, lambda _: Dialect(tools="as_text"))
    assert runs.ask(getattr(providers, name))
    (request,) = model.requests
    assert request["tools"]


def test_the_owners_fields_keep_their_types_and_case(runs, model):
    runs.use("provider: deepseek, extra_body: {thinking: null, top_p: 0.5, seed: '7', Mode: off, more: {on: [false]}}")
    runs.ask(found())
    request = model.requests[0]
    assert "thinking" not in request
    assert [request[name] for name in ("top_p", "seed", "Mode", "more")] == [0.5, "7", "off", {"on": [False]}]


def test_the_owners_reasoning_is_kept_at_the_price_of_native_tools(runs, model):
    runs.use("provider: openai, extra_body: {reasoning_effort: high}")
    assert runs.ask(providers.openai)
    assert [request["reasoning_effort"] for request in model.requests] == ["high", "high"]


def test_a_refused_field_of_the_owners_is_said_at_once(runs, model):
    runs.use("extra_body: {top_k: 5}")
    assert runs.ask(error(400, "Unknown parameter: 'top_k'")) is None
    assert len(model.requests) == 1
    assert runs.levels == ["error"]


@pytest.mark.parametrize("name", ["messages", "Model", "tools", "stream", "max_tokens"])
def test_a_setting_cannot_replace_the_bots_own_fields(runs, name):
    with pytest.raises(UsageError, match=f"six6.yml:2: .*decides `{name}`"):
        runs.use(f"extra_body: {{{name}: 1}}")


def test_an_edited_state_cannot_replace_them_either(runs, model):
    runs.ask(found())
    store_dialect(runs, lambda dialect: dialect.model_copy(update={"extra_body": {"model": "dear", "seed": 1}}))
    runs.ask(found())
    assert model.requests[0]["model"] == "scripted"
    assert model.requests[0]["seed"] == 1


def test_threads_that_are_rejected_together_search_only_once(local_bot_with_model, repo, model):
    model.always(providers.openai)
    repo.open("It hangs")
    local_bot_with_model.run()
    errors = [usage.get("error") for usage in local_bot_with_model.lines("memory/usage.jsonl")]
    assert errors.count("rejected") <= errors.count(None) + 1


@pytest.mark.parametrize("garbled", [providers.GROQ_BAD_TOOL_CALL, providers.GROQ_BAD_JSON])
def test_one_garbled_reply_is_asked_for_again_in_the_same_form(runs, model, garbled):
    runs.use("provider: groq")
    assert runs.ask(garbled, providers.groq)
    first, second = model.requests
    assert first == second


def test_garbled_tool_calls_cost_native_tools_for_one_turn_only(runs, model):
    runs.use("provider: groq")
    assert runs.ask(providers.GROQ_BAD_TOOL_CALL, providers.GROQ_BAD_TOOL_CALL, providers.groq)
    assert "tools" not in model.requests[2]
    runs.ask(providers.groq)
    assert model.requests[0]["tools"]


def test_replies_that_are_always_garbled_end(runs, model):
    assert runs.ask(providers.GROQ_BAD_TOOL_CALL) is None
    assert len(model.requests) == 3
