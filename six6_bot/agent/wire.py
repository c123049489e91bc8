"""The two forms in which a model calls tools: the provider's own, and s-expression lines."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from six6_bot.agent import sexp
from six6_bot.agent.replies import without_thinking
from six6_bot.agent.tools.tool import Tool
from six6_bot.protocol.ports import Reply
from six6_bot.protocol.work import Step

Message = dict[str, Any]
MOST_CALLS = 3
# What a server's chat template should have turned into a native call, and did not.
_AS_JSON = re.compile(
    r'(?s)(?:<tool_call>|```\w*)?\s*\{\s*"name"\s*:\s*"([\w-]+)"\s*,\s*"(?:arguments|parameters)"\s*:\s*(\{.*)\}'
)


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict[str, Any] | list[str]
    """By name from a native call, and by position from an s-expression."""


def calls_in(reply: Reply, tools: Mapping[str, Tool], *, native: bool) -> list[Call]:
    """A model with native calls may still write one as text, and then only a known tool's name makes it a call."""
    if raw := reply.message.get("tool_calls"):
        return [_native_call(call.get("function") or {}) for call in raw]
    if written := _AS_JSON.match(without_thinking(reply.text)):
        return [_native_call({"name": written[1], "arguments": written[2].partition("</tool_call>")[0]})]
    forms = sexp.parse(without_thinking(reply.text))
    if any(form[0] == "emit" for form in forms):
        return []
    return [Call(form[0], form[1:]) for form in forms if not native or form[0] in tools]


def looks_like_call(text: str) -> bool:
    return bool(_AS_JSON.match(text) or re.match(r'(?:```\w*\s*)?\([a-z][\w-]*(?: ["\d]|\))', text))


def _native_call(function: dict[str, Any]) -> Call:
    import json_repair

    given = function.get("arguments") or {}
    arguments = json_repair.loads(given[:20_000]) if isinstance(given, str) else given
    return Call(str(function.get("name")), arguments if isinstance(arguments, dict) else {})


def emitted(text: str) -> str | None:
    return next((" ".join(form[1:]) for form in sexp.parse(without_thinking(text)) if form[0] == "emit"), None)


def catalogue(tools: Mapping[str, Tool]) -> str:
    lines = [f"({' '.join([name, *map(sexp.quote, tool.parameters)])}) {tool.help}" for name, tool in tools.items()]
    rule = f"To call tools, write one s-expression per line, {MOST_CALLS} at most, and nothing else."
    return "\n".join(["TOOLS:", *lines, rule]) if lines else "TOOLS: none"


def definitions(tools: Mapping[str, Tool]) -> list[dict[str, Any]]:
    return [
        {"type": "function", "function": {"name": name, "description": tool.help, "parameters": tool.schema}}
        for name, tool in tools.items()
    ]


def results(steps: list[Step]) -> str:
    lines = []
    for step in steps:
        call = sexp.write([step.tool, *(str(value) for value in step.arguments.values())])
        lines.append(f"(COMMAND_RETURN: ({call} {sexp.quote(step.result)}))")
    return "\n".join(["LAST_SKILL_USE_RESULTS:", *lines])


def turn(reply: Reply, steps: list[Step]) -> list[Message]:
    """A turn as the next request repeats it. Some providers sign their calls, so those go back as they came."""
    if not (raw := reply.message.get("tool_calls")):
        return [
            {"role": "assistant", "content": without_thinking(reply.text)},
            {"role": "user", "content": results(steps)},
        ]
    calls = [_well_formed(call, number, step) for number, (call, step) in enumerate(zip(raw, steps, strict=False))]
    reasoning = {
        key: reply.message[key] for key in ("reasoning_content", "reasoning_details") if reply.message.get(key)
    }
    asked = {"role": "assistant", "content": reply.text, "tool_calls": calls, **reasoning}
    answers = zip(calls, steps, strict=True)
    return [asked, *({"role": "tool", "tool_call_id": call["id"], "content": step.result} for call, step in answers)]


def _well_formed(call: dict[str, Any], number: int, step: Step) -> dict[str, Any]:
    function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
    return call | {"id": call.get("id") or f"call_{number}", "type": "function", "function": function}
