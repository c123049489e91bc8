"""Runs the tool calls that a model wrote, and turns whatever goes wrong into a result that the model can read."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from six6_bot.agent.tools.tool import LONGEST_RESULT, Tool, ToolResult
from six6_bot.agent.wire import MOST_CALLS, ToolCall
from six6_bot.protocol.base import describe_errors
from six6_bot.protocol.errors import NoCall, NotRecorded, Six6Error
from six6_bot.protocol.work import Step
from six6_bot.text.inert import printable
from six6_bot.text.redact import mask_secrets

_LONGEST_TOOL_NAME = 40
_LONGEST_ARGUMENT = 2000


def run_call(tools: Mapping[str, Tool], call: ToolCall, index: int) -> Step:
    """Runs a call, and returns the record of it. `index` is its position among the calls of one reply."""
    name = call.tool.lower().replace("_", "-")[:_LONGEST_TOOL_NAME]
    tool = tools.get(name)
    given = _arguments_by_name(call, tool)
    arguments = {key: _masked(value) for key, value in given.items() if value not in (None, "")}
    if index >= MOST_CALLS:
        result = _error(f"not run, since a turn has {MOST_CALLS} calls at most")
    elif tool is None:
        result = _error(f"there is no such tool. The tools are {', '.join(tools)}")
    else:
        result = _run_tool(tool, arguments)
    text = printable(result.text)
    if len(text) > LONGEST_RESULT:
        text = text[: LONGEST_RESULT - 1] + "…"
    return Step(tool=name, arguments=arguments, result=text, sources=result.sources)


def _run_tool(tool: Tool, arguments: dict[str, Any]) -> ToolResult:
    """Returns the tool's result or its error. Only what ends the whole conversation is raised."""
    try:
        return tool.run(tool.arguments.model_validate(arguments))
    except (NotRecorded, NoCall):
        raise
    except ValidationError as error:
        return _error(describe_errors(error))
    except Six6Error as error:
        return _error(error.message)
    except Exception as error:
        return _error(f"the tool failed with {type(error).__name__}")


def _error(message: str) -> ToolResult:
    return ToolResult(f"(error: {message})")


def _arguments_by_name(call: ToolCall, tool: Tool | None) -> dict[str, Any]:
    """Returns the call's arguments, naming those given by position after the tool's parameters."""
    if isinstance(call.arguments, dict):
        return call.arguments
    if tool is None:
        return {}
    return dict(zip(tool.parameters, call.arguments, strict=False))


def _masked(value: object) -> int | str:
    """Returns an argument with its secrets masked. One that the model somehow holds must not leave in a query."""
    if isinstance(value, int):
        return value
    if isinstance(value, list):
        value = ",".join(map(str, value))
    return mask_secrets(str(value))[:_LONGEST_ARGUMENT]
