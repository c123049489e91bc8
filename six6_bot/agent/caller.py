"""Sends one turn to a model. Each kind of fault gets one remedy and one more try, so the requests are bounded."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

from six6_bot.agent.budget import Budget
from six6_bot.protocol.errors import ModelError, OutOfTime
from six6_bot.protocol.ledger import Dialect, Usage
from six6_bot.protocol.ports import Chat, Deadline, Endpoint, Reply, Request
from six6_bot.text.redact import redact

_LONGEST_WAIT = 10.0
_SHORTEST_CALL = 1.0


@dataclass
class Caller:
    """One persona's line to its endpoint, for one conversation."""

    chat: Chat
    endpoint: Endpoint
    budget: Budget
    dialects: dict[str, Dialect]
    timeout: float
    deadline: Deadline
    persona: str
    now: datetime
    is_subagent: bool = False
    is_commanded: bool = False
    tokens: int = 0
    _tried: list[str] = field(default_factory=list)

    def send(self, compose_brief: Callable[[Dialect], Request], shrink: Callable[[], bool]) -> Reply:
        """`shrink` makes the next request smaller, and says whether it could."""
        dialect = self.dialects.get(self.endpoint.id, self.endpoint.dialect)
        while True:
            request = compose_brief(dialect)
            try:
                reply = self._call(request)
                self.dialects[self.endpoint.id] = dialect
                return reply
            except ModelError as error:
                if error.fault == "rejected" and (plainer := _plainer(request, error.message, self._tried)):
                    dialect = plainer
                elif error.fault in self._tried:
                    raise
                elif error.fault == "busy" and (wait := error.wait or 1.0) <= min(_LONGEST_WAIT, self.deadline.left):
                    time.sleep(wait)
                elif not (error.fault == "too_large" and shrink()):
                    raise
                self._tried.append(error.fault)

    def check_time(self) -> None:
        if self.deadline.left < _SHORTEST_CALL:
            raise _out_of_time()

    def _call(self, request: Request) -> Reply:
        messages = [message | {"content": redact(message["content"])} for message in request.messages]
        prompt, seconds = size_of(request), min(self.timeout, self.deadline.left)
        self.check_time()
        # Twice the usual estimate, since hashes, code and other scripts take more tokens.
        with self.budget.spending(2 * prompt + request.max_tokens, commanded=self.is_commanded):
            line = Usage(ts=int(self.now.timestamp()), model=self.endpoint.model, input_tokens=0, output_tokens=0)
            line.persona, line.run, line.subagent = self.persona, self.budget.run, self.is_subagent or None
            try:
                reply = self.chat(self.endpoint, replace(request, messages=messages, seconds=seconds))
                line.input_tokens = reply.input_tokens or prompt
                said = _tokens(reply.text + json.dumps(reply.message.get("tool_calls") or ""))
                line.output_tokens = said if reply.output_tokens is None else reply.output_tokens
                line.estimated = not reply.input_tokens or reply.output_tokens is None or None
                return reply
            except ModelError as error:
                line.error = error.fault
                if error.fault == "down":  # The provider may have done the work, and billed it.
                    line.input_tokens, line.estimated = prompt, True
                if error.fault == "down" and seconds < self.timeout and not self.deadline.left:
                    raise _out_of_time() from None
                raise
            finally:
                self.budget.lines.append(line)
                self.tokens += line.tokens


def _out_of_time() -> OutOfTime:
    return OutOfTime("The run's deadline came before the model's answer", "The next run goes on from here.")


def size_of(request: Request) -> int:
    """In tokens, roughly."""
    parts = [message["content"] + json.dumps(message.get("tool_calls", "")) for message in request.messages]
    return _tokens("".join(parts) + json.dumps(request.tools))


def _tokens(text: str) -> int:
    return len(text.encode(errors="replace")) // 4


def _plainer(request: Request, complaint: str, tried: list[str]) -> Dialect | None:
    """The next form of request to try after a 400."""
    dialect, complaint = request.dialect, complaint.lower()
    if dialect.limit_field in complaint and "limit_field" not in tried:
        tried.append("limit_field")
        other = "max_tokens" if dialect.limit_field == "max_completion_tokens" else "max_completion_tokens"
        return dialect.model_copy(update={"limit_field": other})
    has_format = bool(request.schema) and dialect.response_format != "none"
    if request.tools and (not has_format or "tool" in complaint or "function" in complaint):
        return dialect.model_copy(update={"tools": "alone" if has_format else "as_text"})
    following = {"json_schema": "json_object", "json_object": "none"}.get(dialect.response_format)
    return dialect.model_copy(update={"response_format": following}) if has_format else None
