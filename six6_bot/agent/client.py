"""Sends one request to an OpenAI-compatible endpoint, and reads its reply or its error."""

import json
import re
from typing import Any, NamedTuple

from six6_bot.agent.model import Endpoint, Reply, Request
from six6_bot.protocol.errors import ModelError
from six6_bot.protocol.ports import run_with_timeout
from six6_bot.protocol.settings import OWN_REQUEST_FIELDS
from six6_bot.text import lazy_re
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import outside_line

_LONGEST_ERROR_MESSAGE = 200
_CONNECT_SECONDS = 10.0
_NO_CONNECTION = ("ConnectError", "ConnectTimeout", "ProxyError", "UnsupportedProtocol")
"""The errors of the client's HTTP library that come before any request is sent."""
_OUTAGE_STATUSES = (408, 498, 499)
"""The statuses below 500 that mean a time-out or a lack of capacity."""
_OUTAGE_REMEDY = "A later run tries again. If this lasts, see the provider's status page."
# Not "billing": a limit per minute points to the billing page too.
_QUOTA_SPENT = lazy_re.compile(r"(?i)per.?day|daily|insufficient.(quota|balance|credit)")
_TOO_LARGE = lazy_re.compile(r"(?i)context.(length|size|window)|too (large|long)")
# The model wrote a tool call or JSON that the provider could not parse. The request itself was in order.
_GARBLED_REPLY = lazy_re.compile(
    r"(?i)(tool_use|json_validate|output_parse)_failed|failed_generation|failed to call a function"
)
# A router says this with a 404 when it has the model, and no host of it takes the request's tools or fields.
_NOT_SERVED = lazy_re.compile(r"(?i)no endpoints.{0,40}(support|handle)|tool use")
# Providers send a filter's refusal with the statuses of a bad key and of a bad field, so only its words tell.
_FILTERED = lazy_re.compile(r"(?i)moderat|flagged|guardrail|content.?(filter|policy|management|exists)|unsafe")
_ABOUT_THE_KEY = lazy_re.compile(r"(?i)\bkeys?\b|api_?key|credential|authenticat|^$")
_ABOUT_THE_ACCOUNT = lazy_re.compile(
    r"(?i)permission|access|authori[sz]|^forbidden|account|country|region|credit|billing"
)


class _RawResponse(NamedTuple):
    status: int
    retry_after: str
    text: str


def chat(endpoint: Endpoint, request: Request) -> Reply:
    """Sends exactly one request and returns the reply, or raises a ModelError that names the kind of fault."""
    try:
        status, retry_after, text = run_with_timeout(request.seconds, lambda: _post(endpoint, request))
    except TimeoutError:
        remedy = "Raise `models.timeout` if it is slow."
        raise ModelError("down", "The model did not answer in time", remedy, maybe_billed=True) from None
    body = _parse_body(text)
    if status == 405 or (status < 400 and _is_from_another_service(text, body)):
        message = f"The endpoint sent no completion, but a page of another kind ({status})"
        raise ModelError("unreachable", message, "Check LLM_API_BASE.")
    # Some providers report an error in the body of a response with status 200.
    if status >= 400 or not isinstance(body, dict) or body.get("error") or not body.get("choices"):
        raise _as_model_error(endpoint, status, retry_after, body)
    try:
        return _read_reply(endpoint, body)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise _as_model_error(endpoint, status, retry_after, body=None) from None


def _post(endpoint: Endpoint, request: Request) -> _RawResponse:
    import openai  # It takes over a second to import, and most runs make no call.

    fields = _request_fields(endpoint, request)
    # A second more, so that the limit in `chat` is the one that ends the wait for a reply.
    timeout = openai.Timeout(request.seconds + 1, connect=_CONNECT_SECONDS)
    try:
        with openai.OpenAI(base_url=endpoint.base_url, api_key=endpoint.api_key, max_retries=0) as client:
            response = client.chat.completions.with_raw_response.create(model=endpoint.model, timeout=timeout, **fields)
            return _RawResponse(response.status_code, retry_after="", text=response.text)
    except openai.APIStatusError as error:
        return _RawResponse(error.status_code, error.response.headers.get("retry-after", ""), error.response.text)
    except openai.OpenAIError as error:
        if error.__cause__ is None or type(error.__cause__).__name__ in _NO_CONNECTION:
            raise ModelError("unreachable", "The model's endpoint cannot be reached", "Check LLM_API_BASE.") from None
        if type(error.__cause__).__name__ == "LocalProtocolError":
            raise ModelError("auth", "The key holds a character that cannot be sent", "Replace LLM_API_KEY.") from None
        raise ModelError("down", "The connection to the provider broke", _OUTAGE_REMEDY, maybe_billed=True) from None


def _is_from_another_service(text: str, body: object) -> bool:
    """Returns whether a response is neither a completion, nor an error, nor one of them that broke off."""
    if isinstance(body, dict):
        return bool(body) and body.keys().isdisjoint({"choices", "usage", "error", "code", "message"})
    return text.lstrip()[:1] not in ("", "{")


def _request_fields(endpoint: Endpoint, request: Request) -> dict[str, Any]:
    """Returns the fields of the request's body, in the endpoint's dialect."""
    fields: dict[str, Any] = {request.dialect.limit_field: request.max_tokens, "messages": request.messages}
    if endpoint.temperature is not None:
        fields["temperature"] = endpoint.temperature
    if request.tools:
        fields["tools"] = request.tools
    if request.schema and request.dialect.response_format == "json_schema":
        fields["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": request.schema}}
    elif request.schema and request.dialect.response_format == "json_object":
        fields["response_format"] = {"type": "json_object"}
    further = request.dialect.extra_body | endpoint.extra_body
    allowed = {name: value for name, value in further.items() if value is not None and name not in OWN_REQUEST_FIELDS}
    return fields | {"extra_body": allowed}


def _parse_body(text: str) -> object:
    """Returns the response's JSON, unwrapped if the provider put it in a list, or None if it is not JSON."""
    try:
        body = json.loads(text)
    except ValueError:
        return None
    return body[0] if isinstance(body, list) and body else body


def _read_reply(endpoint: Endpoint, body: dict[str, Any]) -> Reply:
    choice = body["choices"][0]
    if choice.get("error") or choice.get("finish_reason") in ("error", "insufficient_system_resource"):
        raise _as_model_error(endpoint, status=200, retry_after="", body={"error": choice.get("error")})
    message = choice.get("message") or {}
    tool_calls = [call for call in message.get("tool_calls") or [] if isinstance(call["function"], dict)]
    usage = body.get("usage") or {}
    return Reply(
        text=_text_of(message),
        cut_off=choice.get("finish_reason") == "length",
        input_tokens=_token_count(usage.get("prompt_tokens")),
        output_tokens=_token_count(usage.get("completion_tokens")),
        message=message | {"tool_calls": tool_calls},
    )


def _text_of(message: dict[str, Any]) -> str:
    """Returns a message's content as text, whether it came as a string, as a list of parts or as parsed JSON."""
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content)
    return json.dumps(content)


def _token_count(reported: Any) -> int | None:
    return None if reported is None else max(0, int(reported))


def _as_model_error(endpoint: Endpoint, status: int, retry_after: str, body: object) -> ModelError:
    """Returns the error, with its kind of fault and its remedy, for a response that holds no completion."""
    error = body.get("error", body) if isinstance(body, dict) else None
    status = _effective_status(status, error)
    message = _message_of(error)
    cause = f"{status}: {message}" if message else str(status)
    error_json = json.dumps(error)
    if status in (200, 400, 422) and _GARBLED_REPLY.search(error_json):
        remedy = "If this lasts, choose another model."
        return ModelError(
            "unreadable", f"The provider could not read the model's reply ({cause})", remedy, maybe_billed=True
        )
    if refusal := _refusal(status, message, error_json):
        return refusal
    if status == 404 and not _NOT_SERVED.search(message):
        remedy = "Check LLM_MODEL and LLM_API_BASE."
        return ModelError("auth", f"The provider has no {endpoint.model} ({cause})", remedy)
    if status == 413 or (status == 400 and _TOO_LARGE.search(error_json)):
        return ModelError("too_large", f"The request is too large for {endpoint.model} ({cause})", "Try another model.")
    if status == 402 or (status == 429 and _QUOTA_SPENT.search(error_json)):
        return ModelError("quota", f"The provider's quota is spent ({cause})", "Wait, or lower `budget.daily_calls`.")
    wait = float(retry_after) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after) else None
    if status == 429:
        return ModelError("busy", f"The provider is busy ({cause})", "Try `models.cheap.parallel: false`.", wait=wait)
    if status >= 500 or status in _OUTAGE_STATUSES:
        return ModelError("down", f"The provider is out of service ({cause})", _OUTAGE_REMEDY, wait=wait)
    if status >= 400:
        return ModelError("rejected", f"The provider rejected the request ({cause})", "Check the `models` settings.")
    return ModelError("down", f"The provider sent no completion ({cause})", _OUTAGE_REMEDY, maybe_billed=True)


def _refusal(status: int, message: str, error_json: str) -> ModelError | None:
    """Tells a refusal of the key or the account from one of this request's text. A 403 that names neither is that."""
    is_filtered = status in (400, 403, 422, 451) and _FILTERED.search(error_json)
    if not is_filtered:
        is_about_the_key = status == 403 and _ABOUT_THE_KEY.search(message)
        if status == 401 or is_about_the_key or (status == 400 and re.search(r"(?i)api.key", message)):
            # The provider's words are left out: some quote part of the key.
            return ModelError("auth", f"The provider refused the key ({status})", "Replace LLM_API_KEY.")
        if status != 403:
            return None
        if _ABOUT_THE_ACCOUNT.search(message):
            return ModelError("auth", f"The provider refused access (403: {message})", "Check your account there.")
    return ModelError("flagged", f"The provider refused the text of one request ({status}: {message})")


def _effective_status(status: int, error: object) -> int:
    """Returns the status that the error itself names, if the response's own status claims success."""
    if status < 400 and isinstance(error, dict) and re.fullmatch(r"[45]\d\d", str(error.get("code"))):
        return int(error["code"])
    return status


def _message_of(error: object) -> str:
    """Returns the provider's words, with the field that they are about and the words of the host behind a router."""
    parts = [error]
    if isinstance(error, dict):
        parts = [error.get("message")]
        if error.get("param") and str(error["param"]) not in str(error.get("message")):
            parts.insert(0, error["param"])
        if isinstance(error.get("metadata"), dict):
            parts.append(error["metadata"].get("raw"))
    message = ": ".join(str(part) for part in parts if part)
    return shorten(outside_line(message), _LONGEST_ERROR_MESSAGE)
