"""Each provider's refusals, as its documents and its users describe them.

A provider here is a function from a request to its reply, which `ScriptedModel` takes in place of a reply.
"""

import json

from tests.fakes.model import KEY, NOTHING, ScriptedModel, completion, error

THINKING_TOKENS = 1300


def refusal(status, message, **details):
    """Returns an error reply with further keys, such as `param` or `code`."""
    return status, {"error": {"message": message, **details}}, {}


def openai(request):
    """Wants `max_completion_tokens`, and takes tools only with reasoning switched off."""
    if "max_tokens" in request:
        return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    if "tools" in request and request.get("reasoning_effort") != "none":
        message = (
            "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. "
            "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
        )
        return refusal(400, message, param="reasoning_effort")
    return completion(NOTHING)


def larger_openai(request):
    """A model of OpenAI whose reasoning cannot be switched off."""
    if request.get("reasoning_effort") == "none":
        return refusal(400, "Unsupported value: 'none' is not supported with this model.", param="reasoning_effort")
    return openai(request)


def deepseek(request):
    """Has no `json_schema`, wants the word "json" for `json_object`, and thinks unless it is told not to."""
    response_format = request.get("response_format", {}).get("type")
    if response_format == "json_schema":
        return error(400, "This response_format type is unavailable now")
    if response_format == "json_object" and "json" not in json.dumps(request["messages"]).lower():
        return error(400, "Prompt must contain the word 'json' in some form to use 'response_format'.")
    if request.get("thinking") != {"type": "disabled"} and request["max_tokens"] <= THINKING_TOKENS:
        return completion("", finish="length", reasoning_content="Let me think")
    return completion(NOTHING)


def groq(request):
    """Takes no response format beside tools."""
    if "tools" in request and "response_format" in request:
        return error(400, "json mode cannot be combined with tool/function calling")
    return completion(NOTHING)


def openrouter_without_tools(request):
    """A model at OpenRouter that none of its hosts serves with tools."""
    if "tools" in request:
        return refusal(404, "No endpoints found that support tool use. To learn more, visit the docs.", code=404)
    return completion(NOTHING)


def reset_connection(_request):
    """Drops the connection with no reply."""
    raise ConnectionResetError


GROQ_BAD_TOOL_CALL = refusal(
    400, "Failed to call a function. Please adjust your prompt.", code="tool_use_failed", failed_generation="<function="
)
GROQ_BAD_JSON = refusal(400, "Failed to generate JSON. Please adjust your prompt.", code="json_validate_failed")
OUTAGES = {
    "500": error(500, "Internal error"),
    "502 from a gateway": (502, b"<html>Bad gateway</html>", {"Content-Type": "text/html"}),
    "503": error(503, "Service unavailable"),
    "504": (504, b"", {}),
    "529": refusal(529, "Overloaded", type="overloaded_error"),
    "408": error(408, "Request timed out"),
    "429": error(429, "Too many in flight"),
    "reset": reset_connection,
    "502 inside a 200": refusal(200, "Provider returned error", code=502),
    "error inside a choice": (200, {"choices": [{"error": {"message": "Provider error"}}]}, {}),
    "error as the finish reason": completion("", finish="error"),
    "no choices": (200, {"choices": None}, {}),
    "odd choices": (200, {"choices": ["odd"]}, {}),
    "half a body": (200, b'{"choices": [', {}),
}


class Anthropic(ScriptedModel):
    """Takes a Bearer key for completions, and lists its models only for its own two headers."""

    def handle(self, method, path, headers, body):
        """Lists the first page of the models on a GET."""
        if method != "GET":
            return super().handle(method, path, headers, body)
        if headers["Authorization"] or headers["x-api-key"] != KEY:
            return refusal(401, "Invalid bearer token", type="authentication_error")
        if not headers["anthropic-version"]:
            return error(400, "anthropic-version: header is required")
        return 200, {"data": [{"id": "newer"}, {"id": "newest"}], "has_more": True}, {}
