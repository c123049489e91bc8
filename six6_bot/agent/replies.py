"""Finds the answer in what a model wrote, and has the forgiving field types from which answers are declared."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, TypeVar, get_origin

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from six6_bot.agent.model import Reply
from six6_bot.protocol.base import describe_errors
from six6_bot.protocol.errors import ModelError
from six6_bot.text.inert import one_line

AnswerT = TypeVar("AnswerT", bound=BaseModel)
_LONGEST_REPLY = 50_000
_MOST_OPENING_BRACES = 20
_REMEDY = "If this lasts, choose another model or raise its `max_output_tokens`."


def _as_list(value: object) -> list[object]:
    if value is None:
        return []
    if isinstance(value, list):
        return value
    return [value]


def _as_one_line(value: object) -> str:
    return one_line(str(value or ""))


def _as_label_keys(value: object) -> list[str]:
    """Returns the distinct labels that a model cited. Models drop the brackets or the hash, or copy the whole line."""
    labels: list[str] = []
    for citation in map(str, _as_list(value)):
        if in_brackets := re.findall(r"\[([^\[\]\n]+)\]", citation):
            labels += in_brackets
        else:
            # It may be one label with a comma in it, or several.
            labels += [citation, *citation.split(",")]
    return list(dict.fromkeys(map(label_key, labels)))


def read_importance(value: object) -> object:
    """Reads a reply such as "7/10" or 7.5 as a whole number from 1 to 10, and leaves anything else as it is."""
    match = re.match(r"\s*(\d{1,3}(?:\.\d+)?)", str(value))
    if match is None:
        return value
    return min(10, max(1, round(float(match[1]))))


def label_key(label: str) -> str:
    """Returns the form in which a label of evidence is compared with what a model cited."""
    return label.strip().lstrip("#").casefold()


Listed = BeforeValidator(_as_list)
"""Lets a list field take a single value, or null."""
Citations = Annotated[list[str], BeforeValidator(_as_label_keys), Field(json_schema_extra={"maxItems": 5})]
"""The labels of the evidence that an answer rests on."""
OneLine = Annotated[str, BeforeValidator(_as_one_line)]
"""Any value, read as one line of text."""


@cache
def compact_schema(model_type: type[BaseModel]) -> dict[str, Any]:
    """Returns the JSON schema without titles, which only repeat the names and would be paid for in every prompt."""
    return dict(_without_titles(model_type.model_json_schema()))


def _without_titles(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_without_titles(element) for element in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {}
    for key, value in schema.items():
        is_title = key == "title" and not isinstance(value, dict)  # A dict is the schema of a field named "title".
        if not is_title:
            kept[key] = _without_titles(value)
    return kept


def without_thinking(text: str) -> str:
    """Returns a reply's text without the reasoning that some models put in <think> tags."""
    # Some templates open the thinking block themselves, so only its end is in the reply.
    after_thinking = re.split(r"(?i)</think(?:ing)?>", text)[-1]
    before_unfinished_thinking = re.split(r"(?i)<think(?:ing)?>", after_thinking)[0]
    return before_unfinished_thinking.strip()[:_LONGEST_REPLY]


def was_spent_on_thinking(reply: Reply) -> bool:
    """Returns whether the reply was cut off because the model's reasoning took the room that its answer needed."""
    if not reply.cut_off:
        return False
    has_reasoning_field = bool(reply.message.get("reasoning_content") or reply.message.get("reasoning"))
    has_reasoning_tag = bool(re.search(r"(?i)</?think", reply.text))
    has_hidden_reasoning = not reply.text and not reply.message.get("tool_calls")
    return has_reasoning_field or has_reasoning_tag or has_hidden_reasoning


def prose_of(reply: Reply) -> str:
    """Returns the text of a whole reply that makes no attempt at JSON or at a tool call, or else ""."""
    text = without_thinking(reply.text)
    if reply.cut_off or reply.message.get("tool_calls") or "{" in text:
        return ""
    return text


def ignores_schema(reply: Reply, schema: dict[str, Any]) -> bool:
    """Returns whether a whole reply is anything but one JSON object with keys of the schema."""
    if reply.cut_off:
        return False
    try:
        answer = json.loads(without_thinking(reply.text))
    except (ValueError, RecursionError):
        return True
    return not isinstance(answer, dict) or not answer.keys() <= schema["properties"].keys()


def empty_answer(answer_type: type[AnswerT]) -> AnswerT | None:
    """Returns the answer with no entries, or None if this type needs more than a list, as a verdict does."""
    required = {name: field for name, field in answer_type.model_fields.items() if field.is_required()}
    if any(get_origin(field.annotation) is not list for field in required.values()):
        return None
    return answer_type.model_validate({name: [] for name in required})


def read_answer(reply: Reply, answer_type: type[AnswerT]) -> AnswerT:
    """Returns the first JSON value in the reply that is a valid answer, or raises ModelError."""
    # Repair would turn a cut-off reply into a valid half of an answer.
    if reply.cut_off:
        raise ModelError("unreadable", "The reply was cut off", _REMEDY)
    # A reply that is the answer and nothing else may have code or a <think> tag in its strings.
    with suppress(ValueError, RecursionError):
        return answer_type.model_validate(json.loads(reply.text[:_LONGEST_REPLY]))
    text = without_thinking(reply.text)
    cause = "it holds no JSON" if text else "it is empty"
    for candidate in _json_candidates(text):
        try:
            return answer_type.model_validate(candidate)
        except ValidationError as error:
            cause = describe_errors(error)
    raise ModelError("unreadable", f"The reply cannot be used ({cause})", _REMEDY)


def _json_candidates(text: str) -> Iterator[object]:
    """Yields the JSON values in the text's code fences, and then those in the whole text."""
    for block in re.findall(r"(?s)```(?:json)?\s*+(.*?)```", text, re.IGNORECASE):
        yield from _json_values(block.strip())
    yield from _json_values(text)


def _json_values(text: str) -> Iterator[object]:
    """Yields the text as a list if it is one, then each well-formed object in it, and then a repaired object."""
    import json_repair

    if text.startswith("[") and text.endswith("]"):
        yield json_repair.loads(text)

    brace_positions = [match.start() for match in re.finditer(r"\{", text)]
    for position in brace_positions[:_MOST_OPENING_BRACES]:
        try:
            value, _ = json.JSONDecoder().raw_decode(text, position)
        except (ValueError, RecursionError):
            continue
        yield value

    first_brace = max(0, text.find("{"))
    outermost = text[first_brace : text.rfind("}") + 1]
    opening_braces = outermost.count("{")
    is_balanced = opening_braces == outermost.count("}")
    if outermost and is_balanced and opening_braces < _MOST_OPENING_BRACES:
        yield json_repair.loads(outermost)
