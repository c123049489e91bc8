import pytest

from tests.fakes.model import calls, completion, error, found, offered

READ = ("read-file", {"path": "README.md"})


@pytest.fixture
def send(mind, model):
    mind.variables |= model.variables

    def delegate(*replies, more=()):
        model.script("researcher", *replies)
        return mind.six6("delegate", "What is this?", *more)

    return delegate


def test_native_calls_are_answered_and_a_providers_signature_goes_back(send, model):
    signed = calls(READ)
    signed[1]["choices"][0]["message"]["tool_calls"][0]["extra_content"] = {"signature": "s"}
    assert send(signed, completion("<think>Hm</think>It is\na project.")).out == "It is a project.\n"
    *_, asked, answered = model.requests[1]["messages"]
    assert asked["tool_calls"][0]["extra_content"] == {"signature": "s"}
    assert answered == {"role": "tool", "tool_call_id": "c0", "content": "[README.md]\nA project.\n"}


def test_a_provider_with_no_native_calls_gets_the_text_form_from_then_on(send, model):
    def reply(request):
        if "tools" in request:
            return error(400, "This model does not support tools")
        return completion("Read." if "A project." in str(request) else '(read-file "README.md")')

    assert [send(reply).out, send(reply).out] == ["Read.\n"] * 2
    assert sum("tools" in request for request in model.requests) == 1


@pytest.mark.parametrize(("more", "turns"), [([], 8), (["--max-turns", "3"], 3)])
def test_a_model_that_never_stops_is_stopped_after_its_turns(send, model, mind, more, turns):
    result = send(calls(READ), more=more)
    assert (result.code, result.out) == (1, f"(subagent error: It gave no answer within {turns} turns)\n")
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
def test_a_call_that_is_written_as_text_is_a_call_and_never_a_digest(send, model, written):
    assert send(completion(written), more=["--max-turns", "2"]).code == 1
    assert "A project." in model.prompt("researcher")


def test_three_calls_a_turn(send, model):
    send(calls(*[READ] * 5), completion("Done."))
    told = [message["content"] for message in model.requests[1]["messages"] if message["role"] == "tool"]
    assert ["A project." in text for text in told] == [True, True, True, False, False]


def test_tokens_are_limited(send, model, mind):
    mind.settings("work: {max_tokens: 5000}\n")
    dear = calls(READ)
    dear[1]["usage"]["prompt_tokens"] = 2500
    assert "within 5,000 tokens" in send(dear).out
    assert len(model.requests) == 2


def test_wall_time_is_limited(send, model, skip_seconds):
    assert "within 180 seconds" in send(lambda _: skip_seconds(100) or calls(READ)).out
    assert len(model.requests) == 2


def test_the_one_budget_covers_it(send, model, mind):
    mind.settings("budget: {daily_calls: 2}\n")
    assert send(calls(READ)).out.startswith("(subagent error: The model budget is spent")
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    "reply",
    [error(500, "Down"), error(401, "No"), completion(""), completion("It is", finish="length"), (200, b"<p>", {})],
)
def test_any_failure_is_one_line_and_trying_again_by_hand_is_not_blocked(send, reply):
    result = send(reply)
    assert (result.code, result.out.startswith("(subagent error: "), result.out.count("\n")) == (1, True, 1)
    assert send(completion("Fine.")).out == "Fine.\n"


def test_it_is_one_level_deep_and_has_only_what_both_allow(send, model, mind):
    persona = "---\ntools: [delegate, recall, read-file]\n---\nYou are the Researcher."
    mind.commit("My own", {".github/six6/personas/researcher.md": persona})
    tries = calls(("delegate", {"goal": "Again"}), ("recall", {"query": "x"}), ("read-issue", {"number": 1}))
    result = send(tries, completion("Done."), more=["--tools", "delegate,read-file,read-issue,shel"])
    assert offered(model.requests[0]) == ["read-file"]
    assert model.prompt("researcher").count("there is no such tool") == 3
    assert "a subagent cannot delegate" in result.err


@pytest.mark.parametrize("name", ["reseacher", "judge"])
def test_an_unknown_persona_is_wrong_use(send, name):
    result = send(completion("No."), more=["--persona", name])
    assert (result.code, result.out.startswith("(subagent error: ")) == (2, True)
    assert "ci-investigator and researcher" in result.err


@pytest.mark.parametrize("set_up", [False, True])
def test_each_thread_has_its_own_tools_where_they_are_set_up(local_bot_with_model, repo, model, site, set_up):
    local_bot_with_model.settings(f"tools: {{hosts: ['{site.url}'], search_url: '{site.url}'}}\n" * set_up)
    repo.open("It hangs")
    repo.milestones.append({"number": 1, "title": "1.0", "state": "open", "due_on": "2026-04-01T00:00:00Z"})
    model.script("librarian", calls(READ), found())
    local_bot_with_model.run(TAVILY_API_KEY="search-key" * set_up)
    assert {thread: offered(model.asked(thread)[0]) for thread in ("watcher", "librarian", "oracle", "dreamer")} == {
        "watcher": ["read-file"] + ["web-fetch"] * set_up,
        "librarian": ["recall", "read-file"],
        "oracle": ["recall", "read-file"] + ["search"] * set_up,
        "dreamer": ["read-file"] + ["search"] * set_up,
    }
    assert "A project." in model.prompt("librarian")


def test_a_provider_that_refuses_a_format_beside_tools_keeps_the_tools(local_bot_with_model, repo, model):
    def reply(request):
        mixed = "tools" in request and "response_format" in request
        return error(400, "response_format cannot be combined with tool calling") if mixed else found()

    model.script("watcher", reply)
    repo.open("It hangs")
    local_bot_with_model.run()
    assert offered(model.asked("watcher")[-1]) == ["read-file"]
