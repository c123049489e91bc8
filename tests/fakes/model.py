"""An OpenAI-compatible endpoint that answers from a script."""

import json
import re

from tests.fakes.server import Server

KEY = "scripted-model-key"
NOTHING = {"findings": [], "suggested_focus": ""}


def completion(content, finish="stop", usage=(100, 20), **message):
    text = content if isinstance(content, str | list) or content is None else json.dumps(content)
    body = {"choices": [{"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}]}
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return 200, body, {}


def error(status, message, **headers):
    return status, {"error": {"message": message}}, headers


def finding(summary, *evidence, importance=7):
    return {"summary": summary, "importance": importance, "evidence": list(evidence)}


def found(*findings, focus=""):
    return completion({"findings": list(findings), "suggested_focus": focus})


def operations(*listed):
    return completion({"operations": list(listed)})


def seeds(*listed):
    return completion({"seeds": list(listed)})


def label_of(request, words):
    """The label of the evidence that has these words."""
    return re.search(rf"(?m)^\[(\w+)\] .*{re.escape(words)}", request["messages"][1]["content"])[1]


def calls(*listed):
    """Native tool calls, each a name and its arguments."""
    functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in listed]
    made = [{"id": f"c{place}", "type": "function", "function": function} for place, function in enumerate(functions)]
    return completion(None, finish="tool_calls", tool_calls=made)


def offered(request):
    return [tool["function"]["name"] for tool in request.get("tools", [])]


def persona_of(request):
    named = re.search(r"You are (?:the|a) (\w+)", request["messages"][0]["content"])
    return named[1].lower() if named else "judge"


class ScriptedModel(Server):
    """A persona's replies are used in turn, and the last one repeats. A reply may be a function of the request."""

    def __init__(self):
        super().__init__()
        self.requests = []
        self.scripts = {"judge": [completion({"reason": "The evidence bears it out.", "verdict": "ask"})]}
        self.scripts |= {"meditation": [operations()], "daydream": [seeds()], "assistant": [completion({"answer": ""})]}
        self.default = [completion(NOTHING)]

    @property
    def variables(self):
        return {"LLM_API_BASE": f"{self.url}/v1", "LLM_API_KEY": KEY, "LLM_MODEL": "scripted"}

    def script(self, persona, *replies):
        self.scripts[persona] = list(replies)

    def always(self, reply):
        self.scripts, self.default = {}, [reply]

    def asked(self, persona):
        return [request for request in self.requests if persona_of(request) == persona]

    def prompt(self, persona):
        return "\n".join(message["content"] for message in self.asked(persona)[-1]["messages"])

    def handle(self, method, path, headers, body):
        if method == "GET":
            return (
                (200, {"data": [{"id": "scripted"}, {"id": "other"}]}, {})
                if KEY in headers["Authorization"]
                else error(401, "No")
            )
        self.requests.append(body)
        script = self.scripts.get(persona_of(body), self.default)
        reply = script.pop(0) if len(script) > 1 else script[0]
        return reply(body) if callable(reply) else reply
