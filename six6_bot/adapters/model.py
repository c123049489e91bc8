"""One request to an OpenAI-compatible endpoint."""

import json
import re
from typing import Any

from six6_bot.protocol.errors import ModelError
from six6_bot.protocol.ports import Endpoint, Reply, Request, run_with_timeout
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

# Not "billing": a limit per minute points to the billing page too.
_SPENT = re.compile(r"(?i)per.?day|daily|insufficient.(quota|balance|credit)")
_TOO_LARGE = re.compile(r"(?i)context.(length|size|window)|too (large|long)")


def chat(endpoint: Endpoint, request: Request) -> Reply:
    try:
        status, retry_after, text = run_with_timeout(request.seconds, lambda: _post(endpoint, request))
    except TimeoutError:
        raise ModelError("down", "The model did not answer in time", "Raise `models.timeout` if it is slow.") from None
    try:
        body = json.loads(text)
    except ValueError:
        body = None
    if isinstance(body, list) and body:
        body = body[0]
    if status >= 400 or not isinstance(body, dict) or body.get("error") or not body.get("choices"):
        raise _explained(endpoint, status, retry_after, body)
    try:
        return _reply(endpoint, body)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise _explained(endpoint, status, retry_after, None) from None


def _post(endpoint: Endpoint, request: Request) -> tuple[int, str, str]:
    import openai  # It takes over a second to import, and most runs make no call.

    fields: dict[str, Any] = {request.dialect.limit_field: request.max_tokens, "messages": request.messages}
    if endpoint.temperature is not None:
        fields["temperature"] = endpoint.temperature
    if request.tools:
        fields["tools"] = request.tools
    if request.schema and request.dialect.response_format == "json_schema":
        fields["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": request.schema}}
    elif request.schema and request.dialect.response_format == "json_object":
        fields["response_format"] = {"type": "json_object"}
    patience = request.seconds + 1
    try:
        with openai.OpenAI(base_url=endpoint.base_url, api_key=endpoint.api_key, max_retries=0) as client:
            raw = client.chat.completions.with_raw_response.create(model=endpoint.model, timeout=patience, **fields)
            return raw.status_code, "", raw.text
    except openai.APIStatusError as error:
        return error.status_code, error.response.headers.get("retry-after", ""), error.response.text
    except openai.OpenAIError:
        raise ModelError("down", "The model's endpoint cannot be reached", "Check LLM_API_BASE.") from None


def _reply(endpoint: Endpoint, body: dict[str, Any]) -> Reply:
    choice = body["choices"][0]
    if choice.get("error"):
        raise _explained(endpoint, 200, "", choice)
    message = choice.get("message") or {}
    content = message.get("content") or ""
    calls = [call for call in message.get("tool_calls") or [] if isinstance(call["function"], dict)]
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content)
    usage = body.get("usage") or {}
    counted = [usage.get(name) for name in ("prompt_tokens", "completion_tokens")]
    tokens = [None if number is None else max(0, int(number)) for number in counted]
    text = content if isinstance(content, str) else json.dumps(content)
    return Reply(text, choice.get("finish_reason") == "length", tokens[0], tokens[1], message | {"tool_calls": calls})


def _explained(endpoint: Endpoint, status: int, retry_after: str, body: object) -> ModelError:
    error = body.get("error", body) if isinstance(body, dict) else None
    said = shorten(one_line(str((error.get("message") if isinstance(error, dict) else error) or "")), 200)
    if status < 400 and isinstance(error, dict) and re.fullmatch(r"[45]\d\d", str(error.get("code"))):
        status = int(error["code"])
    told = f"{status}: {said}" if said else str(status)
    details = json.dumps(error)
    if status in (401, 403) or (status == 400 and re.search(r"(?i)api.key", said)):
        # The provider's words are left out: some quote part of the key.
        return ModelError("auth", f"The provider refused the key ({status})", "Replace LLM_API_KEY.")
    if status == 404:
        return ModelError("auth", f"The provider has no {endpoint.model} ({told})", "Check LLM_MODEL and LLM_API_BASE.")
    if status == 413 or (status == 400 and _TOO_LARGE.search(details)):
        return ModelError("too_large", f"The request is too large for {endpoint.model} ({told})", "Try another model.")
    if status == 402 or (status == 429 and _SPENT.search(details)):
        return ModelError("quota", f"The provider's quota is spent ({told})", "Wait, or lower `budget.daily_calls`.")
    if status == 429:
        wait = float(retry_after) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after) else None
        return ModelError("busy", f"The provider is busy ({told})", "Try `models.cheap.parallel: false`.", wait=wait)
    if 400 <= status < 500:
        return ModelError("rejected", f"The provider rejected the request ({told})", "Check the `models` settings.")
    return ModelError("down", f"The provider sent no completion ({told})", "If this lasts, check LLM_API_BASE.")
