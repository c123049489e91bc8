"""A subagent uses its tools within its limits, and returns a digest or one line of error."""

import pytest

from tests.fakes.model import calls, completion, error, found, offered

READ_THE_README = ("read-file", {"path": "README.md"})


@pytest.fixture
def delegate(mind, model):
    """A function that runs `six6 delegate` with a researcher that gives these replies."""
    mind.variables |= model.variables

    def run_command(*replies, flags=()):
        model.script("researcher", *replies)
        return mind.six6("delegate", "What is this?", *flags)

    return run_command


def test_native_calls_are_answered_and_a_providers_signature_goes_back(delegate, model):
    signed = calls(READ_THE_README)
    _, body, _ = signed
    body["choices"][0]["message"]["tool_calls"][0]["extra_content"] = {"signature": "s"}
    assert delegate(signed, completion("<think>Hm</think>It is\na project.")).out == "It is a project.\n"
    *_, call_message, result_message = model.requests[1]["messages"]
    assert call_message["tool_calls"][0]["extra_content"] == {"signature": "s"}
    assert result_message == {"role": "tool", "tool_call_id": "c0", "content": "[README.md]\nA project.\n"}


def test_a_provider_with_no_native_calls_gets_the_text_form_from_then_on(delegate, model):
    def refuse_native_calls(request):
        if "tools" in request:
            return error(400, "This model does not support tools")
        if "A project." in str(request):
            return completion("Read.")
        return completion('(read-file "README.md")')

    assert delegate(refuse_native_calls).out == "Read.\n"
    assert delegate(refuse_native_calls).out == "Read.\n"
    assert sum("tools" in request for request in model.requests) == 1


@pytest.mark.parametrize(("flags", "turns"), [([], 8), (["--max-turns", "3"], 3)])
def test_a_model_that_never_stops_is_stopped_after_its_turns(delegate, model, mind, flags, turns):
    result = delegate(calls(READ_THE_README), flags=flags)
    assert result.code == 1
    assert result.out == f"(subagent error: It gave no answer within {turns} turns)\n"
    assert [line["subagent"] for line in mind.lines("memory/usage.jsonl")] == [True] * turns
    assert offered(model.requests[-1]) == [], "the last turn is for the answer"


@pytest.mark.parametrize(
    "written",
    [
        '{"name": "read-file", "arguments": {"path": "README.md"}}',
        '<tool_call>\n{"name": "read_file", "parameters": {"path": "README.md"}}\n</tool_call>',
        '```\n(read-file "README.md")\n```',
    ],
)
def test_a_call_that_is_written_as_text_is_a_call_and_never_a_digest(delegate, model, written):
    assert delegate(completion(written), flags=["--max-turns", "2"]).code == 1
    assert "A project." in model.prompt("researcher")


def test_only_three_calls_of_a_turn_are_carried_out(delegate, model):
    delegate(calls(*[READ_THE_README] * 5), completion("Done."))
    tool_results = [message["content"] for message in model.requests[1]["messages"] if message["role"] == "tool"]
    assert ["A project." in text for text in tool_results] == [True, True, True, False, False]


def test_tokens_are_limited(delegate, model, mind):
    mind.settings("work: {max_tokens: 5000}\n")
    costly_reply = calls(READ_THE_README)
    _, body, _ = costly_reply
    body["usage"]["prompt_tokens"] = 2500
    assert "within 5,000 tokens" in delegate(costly_reply).out
    assert len(model.requests) == 2


def test_wall_time_is_limited(delegate, model, skip_seconds):
    def take_100_seconds(_):
        skip_seconds(100)
        return calls(READ_THE_README)

    assert "within 180 seconds" in delegate(take_100_seconds).out
    assert len(model.requests) == 2


def test_a_subagent_spends_from_the_shared_budget(delegate, model, mind):
    mind.settings("budget: {daily_calls: 2}\n")
    assert delegate(calls(READ_THE_README)).out.startswith("(subagent error: The model budget is spent")
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    "reply",
    [error(500, "Down"), error(401, "No"), completion(""), completion("It is", finish="length"), (200, b"<p>", {})],
)
def test_any_failure_is_one_line_and_trying_again_by_hand_is_not_blocked(delegate, reply):
    result = delegate(reply)
    assert result.code == 1
    assert result.out.startswith("(subagent error: ")
    assert result.out.count("\n") == 1
    assert delegate(completion("Fine.")).out == "Fine.\n"


def test_a_subagent_cannot_delegate_and_has_only_the_tools_that_persona_and_caller_allow(delegate, model, mind):
    persona = "---\ntools: [delegate, recall, read-file]\n---\nYou are the Researcher."
    mind.commit("My own", {".github/six6/personas/researcher.md": persona})
    forbidden_calls = calls(("delegate", {"goal": "Again"}), ("recall", {"query": "x"}), ("read-issue", {"number": 1}))
    result = delegate(forbidden_calls, completion("Done."), flags=["--tools", "delegate,read-file,read-issue,shel"])
    assert offered(model.requests[0]) == ["read-file"]
    assert model.prompt("researcher").count("there is no such tool") == 3
    assert "a subagent cannot delegate" in result.err


@pytest.mark.parametrize("name", ["reseacher", "judge"])
def test_an_unknown_persona_is_wrong_use(delegate, name):
    result = delegate(completion("No."), flags=["--persona", name])
    assert result.code == 2
    assert result.out.startswith("(subagent error: ")
    assert "ci-investigator and researcher" in result.err


@pytest.mark.parametrize("set_up", [False, True])
def test_each_thread_has_its_own_tools_where_they_are_set_up(local_bot_with_model, repo, model, site, set_up):
    search_key = ""
    fetch_tools = []
    search_tools = []
    if set_up:
        local_bot_with_model.settings(f"tools: {{hosts: ['{site.url}'], search_url: '{site.url}'}}\n")
        search_key = "search-key"
        fetch_tools = ["web-fetch"]
        search_tools = ["search"]
    repo.open("It hangs")
    repo.milestones.append({"number": 1, "title": "1.0", "state": "open", "due_on": "2026-04-01T00:00:00Z"})
    model.script("librarian", calls(READ_THE_README), found())
    local_bot_with_model.run(TAVILY_API_KEY=search_key)
    assert offered(model.asked("watcher")[0]) == ["read-issue", "read-file", *fetch_tools]
    assert offered(model.asked("librarian")[0]) == ["recall", "read-issue", "read-file"]
    assert offered(model.asked("oracle")[0]) == ["recall", "read-issue", "read-file", *search_tools]
    assert offered(model.asked("dreamer")[0]) == ["read-issue", "read-file", *search_tools]
    assert "A project." in model.prompt("librarian")


def test_a_provider_that_refuses_a_format_beside_tools_keeps_the_tools(local_bot_with_model, repo, model):
    def refuse_a_format_beside_tools(request):
        if "tools" in request and "response_format" in request:
            return error(400, "response_format cannot be combined with tool calling")
        return found()

    model.script("watcher", refuse_a_format_beside_tools)
    repo.open("It hangs")
    local_bot_with_model.run()
    assert offered(model.asked("watcher")[-1]) == ["read-issue", "read-file"]


@pytest.mark.parametrize("guess", ["src", "lid.py"], ids=["a listing", "a wrong path"])
def test_a_thread_that_had_to_find_its_way_can_still_read_the_file(local_bot_with_model, repo, model, guess):
    local_bot_with_model.commit("Add a lid", {"src/lid.py": "TIMEOUT = None"})
    repo.open("It hangs")
    model.script(
        "watcher", calls(("read-file", {"path": guess})), calls(("read-file", {"path": "src/lid.py"})), found()
    )
    local_bot_with_model.run()
    assert "TIMEOUT = None" in model.prompt("watcher")
