"""The subagent tutorial's five steps and its verification list, with a config of the tutorial's shape."""

import json
import socket

import pytest

from tests.fakes.model import ScriptedModel, calls, completion, offered

FOLDER = ".github/six6/personas"
PROMPT = 'You are a focused helper. Write one s-expression per line, and end with (emit "<digest>").'
GOAL = "summarize the most recent entries in memory/notes.md"


@pytest.fixture
def ollama():
    """A second scripted model, which is the researcher's own endpoint."""
    server = ScriptedModel()
    yield server
    server.stop()


def config(url, **changes):
    """Returns the text of the tutorial's researcher.json, with any changes."""
    fields = {
        "persona_file": "prompt-researcher.txt",
        "provider": "Ollama-local",
        "model": "qwen2.5-coder:14b",
        "base_url": url,
        "api_key_env": "OLLAMA_API_KEY",
        "max_output_tokens": 1500,
        "default_tool_subset": ["search", "read-file"],
        "notes": "Local.",
    }
    return json.dumps(fields | changes)


@pytest.fixture
def deployed(mind, ollama, site):
    """A bot that has been set up by steps 1 to 3 of the tutorial."""
    files = {
        f"{FOLDER}/prompt-researcher.txt": PROMPT,
        f"{FOLDER}/researcher.json": config(ollama.url),
        ".github/six6.yml": f"tools: {{search_url: '{site.url}'}}",
    }
    mind.commit("Steps 1 and 2", files)
    mind.variables |= {"OLLAMA_API_KEY": "ollama", "TAVILY_API_KEY": "search-key"}  # Step 3
    mind.write("memory/notes.md", "- Chose copper for the kettle.\n")
    return mind


def dispatch(mind, model, parent_reply):
    """Step 4: a person asks, and the parent delegates."""
    mind.variables |= model.variables
    final_answer = completion({"answer": "The notes say that copper was chosen.", "sources": []})
    model.script("assistant", parent_reply, final_answer)
    mind.append("data/inbox.jsonl", {"type": "x-todo", "msg": f"Dispatch a researcher to {GOAL}"})
    return mind.six6("run")


def delegating_reply(call_format):
    """Returns the parent's reply that delegates the goal, as a native call or as an s-expression."""
    if call_format == "native":
        arguments = {"goal": GOAL, "tools": ["search", "read-file"], "persona": "researcher", "max_turns": 8}
        return calls(("delegate", arguments))
    return completion(f'(delegate "{GOAL}"\n          "search,read-file"\n          "researcher"\n          8)')


def tools_listed(request):
    """Returns which of four tools a request's system prompt describes."""
    system_prompt = request["messages"][0]["content"]
    return [name for name in ("read-file", "search", "recall", "delegate") if f"({name} " in system_prompt]


@pytest.mark.parametrize("call_format", ["sexp", "native"])
def test_the_five_steps_and_the_verification_list(deployed, ollama, model, call_format):
    long_digest = "Copper was chosen.\\n" + "More words. " * 400
    ollama.always(completion('(read-file "memory/notes.md")'))
    ollama.default.append(completion(f'(emit "{long_digest}")'))
    assert dispatch(deployed, model, delegating_reply(call_format)).code == 0

    first, second = ollama.requests
    system_prompt = first["messages"][0]["content"]
    assert first["model"] == "qwen2.5-coder:14b"
    assert first["max_tokens"] == 1500
    assert offered(first) == []
    assert system_prompt.startswith(PROMPT)
    catalogue = system_prompt.partition("TOOLS:\n")[2].splitlines()
    assert [line.split()[0] for line in catalogue if line.startswith("(")] == ["(read-file", "(search"]
    assert "Chose copper" in second["messages"][-1]["content"]

    digest = model.asked("assistant")[1]["messages"][-1]["content"]  # Step 5
    if call_format == "sexp":
        lead = f'LAST_SKILL_USE_RESULTS:\n(COMMAND_RETURN: ((delegate "{GOAL}" "search,read-file" "researcher" "8") "'
        assert digest.startswith(lead)
        digest = digest.removeprefix(lead).removesuffix('"))')
    assert digest.startswith("Copper was chosen. More words.")
    assert "\n" not in digest
    assert 1900 < len(digest) <= 2000
    usage = [(line["model"], line.get("subagent")) for line in deployed.lines("memory/usage.jsonl")]
    parent_call = ("scripted", None)
    subagent_call = ("qwen2.5-coder:14b", True)
    assert usage[-4:] == [parent_call, subagent_call, subagent_call, parent_call]
    assert "copper was chosen" in deployed.six6("log").out


def test_the_catalogue_is_that_of_one_dispatch_only(deployed, ollama):
    ollama.always(completion('(emit "Done")'))
    deployed.six6("delegate", GOAL, "--persona", "researcher", "--tools", "read-file,recall,delegate")
    deployed.six6("delegate", GOAL, "--persona", "researcher", "--tools", "search")
    first, second = ollama.requests
    assert tools_listed(first) == ["read-file"]
    assert tools_listed(second) == ["search"]


def test_an_unreachable_endpoint_is_a_digest_and_the_parent_goes_on(deployed, model):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        _, port = unused.getsockname()
        deployed.commit("Move it", {f"{FOLDER}/researcher.json": config(f"http://127.0.0.1:{port}")})
        dispatch(deployed, model, calls(("delegate", {"goal": GOAL})))
    digest = model.asked("assistant")[1]["messages"][-1]["content"]
    assert digest == "(subagent error: The model's endpoint cannot be reached)"
    assert not deployed.lines("data/inbox.jsonl")


def test_its_own_endpoint_needs_no_other_model_and_never_falls_back_on_one(deployed, ollama, model):
    ollama.always(completion('(emit "Copper.")'))
    result = deployed.six6("delegate", GOAL, "--persona", "Researcher")
    assert result.code == 0
    assert result.out == "Copper.\n"
    assert "Rules only" in deployed.run().out
    result = deployed.six6("delegate", GOAL, OLLAMA_API_KEY="", **model.variables)
    assert result.code == 1
    assert result.out == "(subagent error: researcher has no model. Set OLLAMA_API_KEY)\n"
    assert not model.requests


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"api_key": "hunter2-hunter2"}, "a key must not be in a file"),
        ({"headers": {"Authorization": "hunter2-hunter2"}}, "a key must not be in a file"),
        ({"api_key_env": "sk-hunter2hunter2hunter2hunter2"}, "a key must not be in a file"),
        ({"base_url": "https://example.invalid/v1?key=hunter2"}, "a key must not be in a file"),
        ({"api_key_env": "hunter2"}, "a variable's name"),
        ({"api_key_env": "GITHUB_TOKEN"}, "none of GitHub's own"),
        ({"persona_file": "../../../README.md"}, "not a file in this folder"),
        ({"model": None}, "`model` is missing"),
        ({"base_url": None, "provider": "Olama"}, "Did you mean `ollama`"),
    ],
)
def test_a_bad_config_is_refused_without_showing_a_key(deployed, ollama, changes, message):
    deployed.commit("Break it", {f"{FOLDER}/researcher.json": config(ollama.url, **changes)})
    result = deployed.six6("delegate", GOAL)
    assert result.code == 2
    assert message in result.err
    assert "hunter2" not in result.err
    assert ollama.requests == []
