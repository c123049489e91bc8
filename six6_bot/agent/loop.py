"""The one bounded loop through which every persona reaches a model."""

import json
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeVar

from pydantic import BaseModel

from six6_bot.agent.breakers import Breakers, breaker_keys
from six6_bot.agent.budget import Budget
from six6_bot.agent.personas import Persona
from six6_bot.agent.replies import read_answer
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import ModelError, NoCall, Notice
from six6_bot.protocol.ledger import Dialect, Usage
from six6_bot.protocol.ports import Chat, Deadline, Endpoint, Reply, Request
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.store.files import MODEL_STATE
from six6_bot.text.redact import redact

A = TypeVar("A", bound=BaseModel)
_LONGEST_WAIT = 10.0
_SHORTEST_CALL = 1.0


class Agent:
    """One run's dealings with its models. It outlives a lost race, so no reply is paid for twice."""

    def __init__(
        self,
        chat: Chat,
        personas: Mapping[str, Persona],
        endpoints: Mapping[str, Endpoint],
        settings: Settings,
        now: datetime,
        run: str,
        deadline: Deadline,
    ) -> None:
        self.budget = Budget(settings, now, run)
        self.models = sorted({endpoint.model for endpoint in endpoints.values()})
        self.paused = False
        self._chat, self._personas, self._endpoints = chat, personas, endpoints
        self._now, self._deadline = now, deadline
        self._timeout = settings.models.timeout.total_seconds()
        self._breakers = Breakers(now)
        self._dialects: dict[str, Dialect] = {}
        self._answers: dict[str, Any] = {}
        self._stopped: dict[str, ModelError | NoCall] = {}
        self._one_at_a_time = threading.Lock()

    def open(self, store: Store, publish: Callable[[], None]) -> None:
        state = MODEL_STATE.load(store)
        self._breakers.load(state.breakers)
        self._dialects = state.dialects | self._dialects
        self.budget.open(store, publish)

    def settle(self, store: Store) -> None:
        self.budget.settle(store)
        state = MODEL_STATE.load(store)
        state.breakers = {key: item for key, item in self._breakers.current().items() if key in self._in_use()}
        state.dialects = {key: item for key, item in self._dialects.items() if key in self._in_use()}
        MODEL_STATE.save(store, state)

    def notices(self) -> list[Notice]:
        skipped = {str(why): why.notice("budget", "info") for why in self._stopped.values() if isinstance(why, NoCall)}
        return [*self._breakers.notices(self._in_use()), *skipped.values()]

    def _in_use(self) -> set[str]:
        return {key for name, endpoint in self._endpoints.items() for key in breaker_keys(endpoint, name)}

    def has_model(self, name: str) -> bool:
        return name in self._endpoints

    def ready(self, name: str) -> bool:
        """Whether the persona has a model that is worth trying now."""
        endpoint = self._endpoints.get(name)
        if endpoint is None or self.paused:
            return False
        return name not in self._stopped and not self._breakers.is_open(endpoint, name)

    def ask(self, name: str, material: list[str], shape: type[A], values: Mapping[str, str] | None = None) -> A | None:
        """The persona's answer, or nothing if it has no model or got no usable reply; `notices` then says why.

        `material` is the evidence, the most important first. It is cut from the end if the provider finds it too large.
        """
        key = digest(name, *material)
        if key not in self._answers and self.ready(name):
            endpoint = self._endpoints[name]
            turn: AbstractContextManager[object] = nullcontext() if endpoint.parallel else self._one_at_a_time
            with turn:
                try:
                    if self.ready(name):
                        self._answers[key] = self._converse(name, material, shape, values or {})
                        self._breakers.succeeded(endpoint, name)
                except ModelError as error:
                    self._stopped[name] = error
                    self._breakers.failed(endpoint, name, error)
                except NoCall as error:
                    self._stopped[name] = error
        answer: A | None = self._answers.get(key)
        return answer

    def _converse(self, name: str, material: list[str], shape: type[A], values: Mapping[str, str]) -> A:
        """Each kind of fault gets one remedy and one more try, so the number of requests is bounded."""
        persona, endpoint = self._personas[name], self._endpoints[name]
        schema = _without_titles(shape.model_json_schema())
        system = f"{persona.instructions(values)}\n\nReply with one JSON object only, in this schema:\n"
        system += json.dumps(schema, separators=(",", ":"))
        limit = endpoint.max_output_tokens or persona.max_output_tokens
        request = Request([], schema, self._dialects.get(endpoint.id, endpoint.dialect), limit, 0)
        tried: list[str] = []
        correction = ""
        while True:
            parts = {"system": system, "user": "\n".join(material) + correction}
            messages = [{"role": role, "content": redact(text)} for role, text in parts.items()]
            reply = None
            try:
                reply = self._call(name, replace(request, messages=messages))
                self._dialects[endpoint.id] = request.dialect
                return read_answer(reply, shape)
            except ModelError as error:
                if error.fault == "rejected" and (dialect := _plainer(request.dialect, error.message, tried)):
                    request = replace(request, dialect=dialect)
                elif error.fault in tried:
                    raise
                elif error.fault == "unreadable":
                    correction = f"\n\n{error.message}. Answer again, briefly, with the JSON object alone."
                    request = replace(
                        request, max_tokens=limit * 2 if reply and (reply.cut_off or not reply.text) else limit
                    )
                elif error.fault == "too_large" and len(material) > 1:
                    material = material[: len(material) // 2]
                elif error.fault == "busy" and (wait := error.wait or 1.0) <= min(_LONGEST_WAIT, self._deadline.left):
                    time.sleep(wait)
                else:
                    raise
                tried.append(error.fault)

    def _call(self, name: str, request: Request) -> Reply:
        endpoint = self._endpoints[name]
        prompt = "".join(message["content"] for message in request.messages)
        if self._deadline.left < _SHORTEST_CALL:
            raise NoCall("The run's deadline came before the model's turn", "The next run goes on from here.")
        # Twice the usual estimate, since hashes, code and other scripts take more tokens.
        with self.budget.spending(2 * _tokens(prompt) + request.max_tokens):
            line = Usage(ts=int(self._now.timestamp()), model=endpoint.model, input_tokens=0, output_tokens=0)
            line.persona, line.run = name, self.budget.run
            try:
                reply = self._chat(endpoint, replace(request, seconds=min(self._timeout, self._deadline.left)))
                line.input_tokens = reply.input_tokens or _tokens(prompt)
                line.output_tokens = _tokens(reply.text) if reply.output_tokens is None else reply.output_tokens
                line.estimated = not reply.input_tokens or reply.output_tokens is None or None
                return reply
            except ModelError as error:
                line.error = error.fault
                if error.fault == "down":  # The provider may have done the work, and billed it.
                    line.input_tokens, line.estimated = _tokens(prompt), True
                raise
            finally:
                self.budget.lines.append(line)


def _tokens(text: str) -> int:
    return len(text.encode(errors="replace")) // 4


def _plainer(dialect: Dialect, complaint: str, tried: list[str]) -> Dialect | None:
    """The next form of request to try after a 400."""
    if dialect.limit_field in complaint and "limit_field" not in tried:
        tried.append("limit_field")
        other = "max_tokens" if dialect.limit_field == "max_completion_tokens" else "max_completion_tokens"
        return dialect.model_copy(update={"limit_field": other})
    following = {"json_schema": "json_object", "json_object": "none"}.get(dialect.response_format)
    return dialect.model_copy(update={"response_format": following}) if following else None


def _without_titles(schema: Any) -> Any:
    """Pydantic repeats each name as a title, which would be paid for in every prompt."""
    if isinstance(schema, list):
        return [_without_titles(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {key: _without_titles(item) for key, item in schema.items() if key != "title" or isinstance(item, dict)}
