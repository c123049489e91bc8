"""An OpenAI-compatible endpoint that answers from a script."""

import json
import re

from tests.fakes.server import Server

KEY = "scripted-model-key"
NOTHING = {"findings": [], "suggested_focus": ""}


def completion(content, finish="stop", usage=(100, 20), **message):
    """Returns a successful reply. A dict is sent as JSON text, and `usage` is the input and output tokens."""
    if content is not None and not isinstance(content, str | list):
        content = json.dumps(content)
    body = {"choices": [{"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}]}
    if usage:
        input_tokens, output_tokens = usage
        body["usage"] = {"prompt_tokens": input_tokens, "completion_tokens": output_tokens}
    return 200, body, {}


def error(status, message, **headers):
    """Returns an error reply."""
    return status, {"error": {"message": message}}, headers


def finding(summary, *evidence, importance=7):
    """Returns one finding, for `found`. `evidence` is the labels that it cites."""
    return {"summary": summary, "importance": importance, "evidence": list(evidence)}


def found(*findings, focus=""):
    """Returns a thread's reply with these findings."""
    return completion({"findings": list(findings), "suggested_focus": focus})


def operations(*listed):
    """Returns meditation's reply with these changes to the memory."""
    return completion({"operations": list(listed)})


def seeds(*listed):
    """Returns daydream's reply with these ideas."""
    return completion({"seeds": list(listed)})


def label_of(request, words):
    """Returns the label that a request's prompt gives to the evidence with these words."""
    return re.search(rf"(?m)^\[([^\]]+)\] .*{re.escape(words)}", request["messages"][1]["content"])[1]


def calls(*listed):
    """Returns a reply with native tool calls. Each is given as a name and its arguments."""
    tool_calls = []
    for index, (name, arguments) in enumerate(listed):
        function = {"name": name, "arguments": json.dumps(arguments)}
        tool_calls.append({"id": f"c{index}", "type": "function", "function": function})
    return completion(None, finish="tool_calls", tool_calls=tool_calls)


def offered(request):
    """Returns the names of the tools that a request offers."""
    return [tool["function"]["name"] for tool in request.get("tools", [])]


def persona_of(request):
    """Returns the persona that a request's system prompt names. A prompt that names none is the judge's."""
    match = re.search(r"You are (?:the|a) (\w+)", request["messages"][0]["content"])
    return match[1].lower() if match else "judge"


class ScriptedModel(Server):
    """A model with a list of replies for each persona, and `default` for the personas that have none.

    The replies are used in turn, and the last one repeats. A reply may be a function of the request.
    """

    def __init__(self):
        super().__init__()
        self.requests = []
        self.scripts = {
            "judge": [completion({"reason": "The evidence bears it out.", "verdict": "ask"})],
            "meditation": [operations()],
            "daydream": [seeds()],
            "editor": [completion({"threads": []})],
            "archivist": [completion({"closes": []})],
            "matcher": [completion({"matches": []})],
            "writer": [completion({"edits": []})],
            "interpreter": [completion({})],
            "chooser": [completion({})],
            "assistant": [completion({"answer": ""})],
        }
        self.default = [completion(NOTHING)]

    @property
    def variables(self):
        """The environment variables that point the bot at this model."""
        return {"LLM_API_BASE": f"{self.url}/v1", "LLM_API_KEY": KEY, "LLM_MODEL": "scripted"}

    def script(self, persona, *replies):
        """Sets a persona's replies."""
        self.scripts[persona] = list(replies)

    def always(self, reply):
        """Gives this reply to every persona from now on."""
        self.scripts = {}
        self.default = [reply]

    def asked(self, persona):
        """Returns the requests that were made for a persona."""
        return [request for request in self.requests if persona_of(request) == persona]

    def prompt(self, persona):
        """Returns the text of all the messages in a persona's latest request."""
        return "\n".join(message["content"] for message in self.asked(persona)[-1]["messages"])

    def handle(self, method, path, headers, body):
        """Lists the models on a GET. Otherwise logs the request, and returns its persona's next reply."""
        if method == "GET":
            if KEY not in headers.get("Authorization", ""):
                return error(401, "No")
            return 200, {"data": [{"id": "scripted"}, {"id": "other"}]}, {}
        self.requests.append(body)
        script = self.scripts.get(persona_of(body), self.default)
        reply = script.pop(0) if len(script) > 1 else script[0]
        return reply(body) if callable(reply) else reply
