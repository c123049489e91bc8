"""Finds the answer in what a model wrote."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from six6_bot.protocol.base import describe_errors
from six6_bot.protocol.errors import ModelError
from six6_bot.protocol.ports import Reply
from six6_bot.text.inert import one_line

A = TypeVar("A", bound=BaseModel)
_LONGEST_REPLY = 50_000
_MOST_STARTS = 20
_REMEDY = "If this lasts, choose another model or raise its `max_output_tokens`."


def _as_list(value: object) -> list[object]:
    return [] if value is None else value if isinstance(value, list) else [value]


def _labels(value: object) -> list[str]:
    """Models drop the brackets or the hash, or copy the rest of the line."""
    parts = [
        part
        for item in _as_list(value)
        for part in re.findall(r"\[(.+?)\]", str(item)) or [str(item), *str(item).split(",")]
    ]
    return list(dict.fromkeys(map(label_key, parts)))


def label_key(label: str) -> str:
    return label.strip().lstrip("#").casefold()


Listed = BeforeValidator(_as_list)
Citations = Annotated[list[str], BeforeValidator(_labels), Field(json_schema_extra={"maxItems": 5})]
Line = Annotated[str, BeforeValidator(lambda value: one_line(str(value or "")))]


def compact_schema(shape: type[BaseModel]) -> dict[str, Any]:
    """Pydantic repeats each name as a title, which would be paid for in every prompt."""
    return dict(_without_titles(shape.model_json_schema()))


def _without_titles(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_without_titles(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {key: _without_titles(item) for key, item in schema.items() if key != "title" or isinstance(item, dict)}


def without_thinking(text: str) -> str:
    # Some templates open the thinking block themselves, so only its end is in the reply.
    text = re.split(r"(?i)</think(?:ing)?>", text)[-1]
    return re.split(r"(?i)<think(?:ing)?>", text)[0].strip()[:_LONGEST_REPLY]


def read_answer(reply: Reply, shape: type[A]) -> A:
    # Repair would turn a cut-off reply into a valid half of an answer.
    if reply.cut_off:
        raise ModelError("unreadable", "The reply was cut off", _REMEDY)
    text = without_thinking(reply.text)
    cause = "it holds no JSON" if text else "it is empty"
    for candidate in _candidates(text):
        try:
            return shape.model_validate(candidate)
        except ValidationError as error:
            cause = describe_errors(error)
    raise ModelError("unreadable", f"The reply cannot be used ({cause})", _REMEDY)


def _candidates(text: str) -> Iterator[object]:
    import json_repair

    fenced = re.findall(r"(?s)```(?:json)?\s*(.*?)```", text, re.IGNORECASE)
    for part in [*(block.strip() for block in fenced), text]:
        if part.startswith("[") and part.endswith("]"):
            yield json_repair.loads(part)
        for start in [found.start() for found in re.finditer(r"\{", part)][:_MOST_STARTS]:
            try:
                yield json.JSONDecoder().raw_decode(part, start)[0]
            except (ValueError, RecursionError):
                continue
        whole = part[max(0, part.find("{")) : part.rfind("}") + 1]
        if whole and whole.count("{") == whole.count("}") < _MOST_STARTS:
            yield json_repair.loads(whole)
