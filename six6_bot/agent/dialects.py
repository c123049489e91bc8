"""Finds the form of request that an endpoint accepts, from what it rejects, and remembers it.

A schema that is refused or ignored goes in the prompt, and so do tools where there are no native ones. A preset's field
that is refused is left out from then on. A refused field of the owner's `extra_body` fails the run, unless the endpoint
only refuses tools beside it.
"""

import re
import threading
from collections.abc import Mapping
from typing import Any

from six6_bot.agent.ledger import Dialect
from six6_bot.agent.model import Endpoint, Request
from six6_bot.agent.providers import presets
from six6_bot.protocol.base import digest

_THINKING_TOKENS = 2000
_RUNS_BEFORE_INSISTING = 3
_SIMPLER_RESPONSE_FORMAT = {"json_schema": "json_object", "json_object": "none"}
_ABOUT_TOOLS = re.compile(r"tool|function")
_ABOUT_FORMAT = re.compile(r"format|json|schema|grammar|structured|combin|together")


class Dialects:
    """The dialect that last worked at each endpoint. All conversations of a run share it."""

    def __init__(self) -> None:
        self.by_endpoint: dict[str, Dialect] = {}
        self.search_lock = threading.Lock()
        """Held by the one conversation that is trying other dialects, so that the rest need not try them too."""
        self._stored: Mapping[str, Dialect] = {}

    def load(self, stored: Mapping[str, Dialect]) -> None:
        """Takes what earlier runs learned. What this run has learned is kept."""
        self._stored = stored
        self.by_endpoint = {**stored, **self.by_endpoint}

    def has_answered(self, endpoint: Endpoint) -> bool:
        """Returns whether a request with this address, key and model has ever succeeded."""
        return endpoint.id in self.by_endpoint

    def of(self, endpoint: Endpoint) -> Dialect:
        """Returns the dialect to try first. What was learned from another preset is learned again."""
        basis = digest(endpoint.dialect.model_dump_json(exclude_defaults=True), length=6)
        learned = self.by_endpoint.get(endpoint.id)
        if learned and learned.basis == basis:
            return learned
        return endpoint.dialect.model_copy(update={"basis": basis})

    def learn(self, endpoint: Endpoint, **fields: object) -> None:
        """Changes these fields of the endpoint's dialect."""
        self.by_endpoint[endpoint.id] = self.of(endpoint).model_copy(update=fields)

    def allow_for_thinking(self, endpoint: Endpoint) -> None:
        """Gives later requests room to think, so that a model which cannot stop thinking is not always asked twice."""
        self.learn(endpoint, thinking_tokens=_THINKING_TOKENS)

    def accept_words(self, endpoint: Endpoint) -> bool:
        """Counts a "nothing" in words, or returns False if it is time for the model to show that it can write JSON."""
        if self.of(endpoint).gave_form:
            return True
        earlier_runs = self._stored.get(endpoint.id, Dialect()).runs_with_words
        self.learn(endpoint, runs_with_words=min(earlier_runs + 1, _RUNS_BEFORE_INSISTING))
        return earlier_runs < _RUNS_BEFORE_INSISTING


def after_rejection(endpoint: Endpoint, request: Request, message: str, tried: list[Dialect]) -> Dialect | None:
    """Returns the dialect to try after the provider rejected a request with this message, or None if none is left."""
    message = message.lower()
    dialect = request.dialect
    has_tried_both_limits = len({earlier.limit_field for earlier in tried}) > 1
    if dialect.limit_field in message and not has_tried_both_limits:
        other_field = "max_tokens" if dialect.limit_field == "max_completion_tokens" else "max_completion_tokens"
        return dialect.model_copy(update={"limit_field": other_field})
    change = _change_of_named_field(endpoint, dialect, message)
    if change:
        return dialect.model_copy(update={"extra_body": dialect.extra_body | change})
    blames_tools = bool(request.tools and _ABOUT_TOOLS.search(message))
    blames_a_setting = any(_names(message, name) for name in endpoint.extra_body)
    if blames_a_setting and not blames_tools:
        return None  # The owner chose that field, and must hear that it is refused.

    forces_json = bool(request.schema) and dialect.response_format != "none"
    has_no_tools = blames_tools and "support" in message and not _ABOUT_FORMAT.search(message)
    if has_no_tools or (request.tools and not forces_json):
        return dialect.model_copy(update={"tools": "as_text"})
    if blames_tools:
        return dialect.model_copy(update={"tools": "alone"})
    if forces_json:
        return dialect.model_copy(update={"response_format": _SIMPLER_RESPONSE_FORMAT[dialect.response_format]})
    if any(value is not None for value in dialect.extra_body.values()):
        return dialect.model_copy(update={"extra_body": dict.fromkeys(dialect.extra_body)})
    return None


def _change_of_named_field(endpoint: Endpoint, dialect: Dialect, message: str) -> dict[str, Any]:
    """Returns what to do about a preset's field that the message names: leave it out if it was sent, or else send it.

    A provider behind a proxy has no preset, and asks for such a field by name. One that was left out stays out.
    """
    known_fields: dict[str, Any] = {}
    for preset in presets().values():
        known_fields |= preset.extra_body or {}
    for name, value in (known_fields | dialect.extra_body).items():
        if value is None or name in endpoint.extra_body or not _names(message, name):
            continue
        was_sent = name in dialect.extra_body
        return {name: None if was_sent else value}
    return {}


def _names(message: str, field_name: str) -> bool:
    """Returns whether a message in lower case names a field, in any of the usual spellings."""
    pattern = re.escape(field_name.lower()).replace("_", "[_. ]?")
    return bool(re.search(rf"\b{pattern}\b", message))
