"""The two forms in which a model calls tools: the provider's own ("native"), and s-expression lines."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from six6_bot.agent import sexp
from six6_bot.agent.model import Reply
from six6_bot.agent.replies import without_thinking
from six6_bot.agent.tools.tool import Tool
from six6_bot.protocol.work import Step

Message = dict[str, Any]
MOST_CALLS = 3
"""A reply's further calls are not run."""
_LONGEST_ARGUMENTS = 20_000
_REASONING_KEYS = ("reasoning_content", "reasoning_details")
# What a server's chat template should have turned into a native call, and did not.
_JSON_CALL = re.compile(
    r"(?s)(?:<tool_call>|```\w*)?\s*"
    r'\{\s*"name"\s*:\s*"(?P<name>[\w-]+)"\s*,'
    r'\s*"(?:arguments|parameters)"\s*:\s*(?P<arguments>\{.*)\}'
)
_START_OF_SEXP_CALL = re.compile(r'(?:```\w*\s*)?\([a-z][\w-]*(?: ["\d]|\))')


class ToolCall(NamedTuple):
    """A call as the model wrote it, not yet checked."""

    tool: str
    arguments: dict[str, Any] | list[str]
    """By name from a native call, and by position from an s-expression."""


def calls_in(reply: Reply, tools: Mapping[str, Tool], *, native: bool) -> list[ToolCall]:
    """Returns the tool calls in a reply. One with `(emit ...)`, which gives the final answer, has none.

    A model with native calls may still write an s-expression, and then only a known tool's name makes it a call.
    """
    if native_calls := reply.message.get("tool_calls"):
        return [_from_function(call.get("function") or {}) for call in native_calls]
    text = without_thinking(reply.text)
    if match := _JSON_CALL.match(text):
        arguments_json, _, _ = match["arguments"].partition("</tool_call>")
        return [_from_function({"name": match["name"], "arguments": arguments_json})]
    calls = [ToolCall(name, arguments) for name, *arguments in sexp.parse(text)]
    if any(call.tool == "emit" for call in calls):
        return []
    if native:
        return [call for call in calls if call.tool in tools]
    return calls


def _from_function(function: dict[str, Any]) -> ToolCall:
    """Returns the call that the `function` of a native call describes, with its JSON repaired."""
    import json_repair

    arguments = function.get("arguments") or {}
    if isinstance(arguments, str):
        arguments = json_repair.loads(arguments[:_LONGEST_ARGUMENTS])
    if not isinstance(arguments, dict):
        arguments = {}
    return ToolCall(str(function.get("name")), arguments)


def looks_like_call(text: str) -> bool:
    """Returns whether the text starts like a tool call, in JSON or as an s-expression."""
    return bool(_JSON_CALL.match(text) or _START_OF_SEXP_CALL.match(text))


def emitted_answer(text: str) -> str | None:
    """Returns the answer in the text's first `(emit ...)`, if it has one."""
    for name, *arguments in sexp.parse(without_thinking(text)):
        if name == "emit":
            return " ".join(arguments)
    return None


def tools_as_text(tools: Mapping[str, Tool]) -> str:
    """Returns the part of a prompt that lists the tools and says how to call them with s-expressions."""
    if not tools:
        return "TOOLS: none"
    lines = ["TOOLS:"]
    for name, tool in tools.items():
        example = sexp.write([name, *tool.parameters])
        lines.append(f"{example} {tool.help}")
    lines.append(f"To call tools, write one s-expression per line, {MOST_CALLS} at most, and nothing else.")
    return "\n".join(lines)


def native_definitions(tools: Mapping[str, Tool]) -> list[dict[str, Any]]:
    """Returns the tools as a request's `tools` field lists them."""
    return [
        {"type": "function", "function": {"name": name, "description": tool.help, "parameters": tool.schema}}
        for name, tool in tools.items()
    ]


def results_as_text(steps: list[Step]) -> str:
    """Returns calls and their results as s-expressions, for a model without native calls."""
    lines = ["LAST_SKILL_USE_RESULTS:"]
    for step in steps:
        call = sexp.write([step.tool, *map(str, step.arguments.values())])
        lines.append(f"(COMMAND_RETURN: ({call} {sexp.quote(step.result)}))")
    return "\n".join(lines)


def turn_messages(reply: Reply, steps: list[Step]) -> list[Message]:
    """Returns the messages with which later requests repeat a reply and the results of its calls."""
    if reply.message.get("tool_calls"):
        return _native_turn_messages(reply, steps)
    return [
        {"role": "assistant", "content": without_thinking(reply.text)},
        {"role": "user", "content": results_as_text(steps)},
    ]


def _native_turn_messages(reply: Reply, steps: list[Step]) -> list[Message]:
    calls = []
    results = []
    for index, (sent_call, step) in enumerate(zip(reply.message["tool_calls"], steps, strict=False)):
        call = _well_formed_call(sent_call, index, step)
        calls.append(call)
        results.append({"role": "tool", "tool_call_id": call["id"], "content": step.result})
    assistant_message: Message = {"role": "assistant", "content": reply.text, "tool_calls": calls}
    for key in _REASONING_KEYS:
        if reply.message.get(key):
            assistant_message[key] = reply.message[key]
    return [assistant_message, *results]


def _well_formed_call(call: dict[str, Any], index: int, step: Step) -> dict[str, Any]:
    """Returns the call with an id and valid arguments. Its other keys stay, since some providers sign their calls."""
    function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
    return call | {"id": call.get("id") or f"call_{index}", "type": "function", "function": function}
