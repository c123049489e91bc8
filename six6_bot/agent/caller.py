"""Sends one turn to a model. Each kind of fault has one remedy and few tries, so the requests are bounded.

- A 429, a 5xx, a broken connection or an error inside a 200: two more tries, after 1 and 3 seconds, or after a
  `Retry-After` of up to 10. An endpoint that is already failing gets one retry a run.
- No answer in time: one more try.
- A request that is too large: one try with half the evidence.
- An empty, cut-off or unusable reply: one more try, and then that persona alone fails.
- An output limit used up on thinking: 2,000 more tokens from then on, unless `max_output_tokens` is set.

Retries count against the budget, and end at the run's deadline.
"""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

from six6_bot.agent.budget import RunBudget
from six6_bot.agent.dialects import Dialects, after_rejection
from six6_bot.protocol.errors import Fault, ModelError, NoCall, OutOfTime
from six6_bot.protocol.ledger import Dialect, Usage
from six6_bot.protocol.ports import Chat, Deadline, Endpoint, Reply, Request
from six6_bot.text.redact import mask_secrets

_WAITS_IN_SECONDS = (1.0, 3.0)
"""The pause before each retry at a provider that is busy or down."""
_LONGEST_WAIT_SECONDS = 10.0
_SHORTEST_CALL_SECONDS = 1.0
_BYTES_PER_TOKEN = 4


@dataclass
class Caller:
    """Sends the requests of one conversation to a persona's endpoint, and records what they cost."""

    chat: Chat
    endpoint: Endpoint
    budget: RunBudget
    dialects: Dialects
    may_retry: Callable[[], bool]
    """Says whether a provider that is busy or down is worth another request in this run."""
    timeout: float
    deadline: Deadline
    persona: str
    now: datetime
    is_subagent: bool = False
    may_use_reserve: bool = False
    tokens: int = 0
    """What this conversation has cost in this run."""
    _retried_faults: set[Fault] = field(default_factory=set)

    def send(self, compose: Callable[[Dialect], Request], shrink: Callable[[], bool]) -> Reply:
        """Returns the model's reply to the request that `compose` builds, retrying where a remedy exists.

        `shrink` makes the next request smaller, and returns whether it could.
        """
        dialect = self.dialects.of(self.endpoint)
        try:
            reply = self._send_with_retries(dialect, compose, shrink)
        except ModelError as error:
            if error.fault != "rejected":
                raise
            with self.dialects.search_lock:
                return self._find_dialect(dialect, error, compose, shrink)
        if not self.dialects.has_answered(self.endpoint):
            self.dialects.remember(self.endpoint, dialect)
        return reply

    def check_time(self) -> None:
        """Raises OutOfTime if too little time is left for another call."""
        if self.deadline.left < _SHORTEST_CALL_SECONDS:
            raise _out_of_time()

    def _find_dialect(
        self, rejected: Dialect, error: ModelError, compose: Callable[[Dialect], Request], shrink: Callable[[], bool]
    ) -> Reply:
        """Tries other dialects until one is accepted, and returns its reply. Another conversation's find goes first."""
        tried = [rejected]
        dialect: Dialect | None = self.dialects.of(self.endpoint)
        if dialect == rejected:
            dialect = after_rejection(self.endpoint, compose(rejected), error.message, tried)
        while dialect is not None:
            try:
                reply = self._send_with_retries(dialect, compose, shrink)
            except ModelError as new_error:
                if new_error.fault != "rejected":
                    raise
                error = new_error
                tried.append(dialect)
                dialect = after_rejection(self.endpoint, compose(dialect), error.message, tried)
            else:
                self.dialects.remember(self.endpoint, dialect)
                return reply
        raise error

    def _send_with_retries(
        self, dialect: Dialect, compose: Callable[[Dialect], Request], shrink: Callable[[], bool]
    ) -> Reply:
        """Returns the reply to a request in this dialect, after any retries."""
        while True:
            request = compose(dialect)
            try:
                return self._call_through_outage(request)
            except ModelError as error:
                if error.fault == "unreadable" and request.tools and error.fault in self._retried_faults:
                    # A second garbled tool call. This turn does without native calls, and nothing is remembered.
                    dialect = dialect.model_copy(update={"tools": "as_text"})
                    continue
                will_retry = self._prepare_retry(error, shrink)
                if not will_retry:
                    raise

    def _prepare_retry(self, error: ModelError, shrink: Callable[[], bool]) -> bool:
        """Returns whether to try again: once after a garbled reply, and once with a request that was made smaller."""
        if error.fault in self._retried_faults:
            return False
        self._retried_faults.add(error.fault)
        if error.fault == "too_large":
            return shrink()
        return error.fault == "unreadable"

    def _call_through_outage(self, request: Request) -> Reply:
        """Sends a request, and sends it again after a pause while the provider is busy or down."""
        waits = list(_WAITS_IN_SECONDS)
        time_for_retries = Deadline(2 * self.timeout)  # So a time-out is retried only once.
        outage: ModelError | None = None
        while True:
            try:
                return self._call(request)
            except NoCall:
                if outage is None:
                    raise
                # The budget or the deadline stopped the retry, and the failure before it still counts.
                raise outage from None
            except ModelError as error:
                outage = self._in_light_of_the_past(error)
            if not (outage.may_pass and waits and time_for_retries.left and self.may_retry()):
                raise outage
            usual_wait = waits.pop(0)
            has_waited = self._wait(outage.wait or usual_wait)
            if not has_waited:
                raise outage

    def _in_light_of_the_past(self, error: ModelError) -> ModelError:
        """Returns an outage in place of a wrong address, if the address has answered before."""
        if error.fault == "unreachable" and self.dialects.has_answered(self.endpoint):
            remedy = "It has answered before, so a later run tries again. If this lasts, see whether it is running."
            return ModelError("down", error.message, remedy)
        return error

    def _wait(self, seconds: float) -> bool:
        """Sleeps, unless that would take too long. Returns whether it did."""
        if seconds > min(_LONGEST_WAIT_SECONDS, self.deadline.left - _SHORTEST_CALL_SECONDS):
            return False
        time.sleep(seconds)
        return True

    def _call(self, request: Request) -> Reply:
        """Sends exactly one request, with secrets masked, and charges it to the budget whatever comes of it."""
        messages = [message | {"content": mask_secrets(message["content"])} for message in request.messages]
        prompt_tokens = estimate_prompt_tokens(request)
        seconds = min(self.timeout, self.deadline.left)
        self.check_time()
        # Twice the usual estimate, since hashes, code and other scripts take more tokens.
        most_tokens = 2 * prompt_tokens + request.max_tokens
        with self.budget.spending(most_tokens, may_use_reserve=self.may_use_reserve):
            usage = self._empty_usage()
            try:
                reply = self.chat(self.endpoint, replace(request, messages=messages, seconds=seconds))
                _count_reply(usage, reply, prompt_tokens)
                return reply
            except ModelError as error:
                _count_failure(usage, error, prompt_tokens)
                met_deadline = seconds < self.timeout and not self.deadline.left
                if error.fault == "down" and met_deadline:
                    raise _out_of_time() from None
                raise
            finally:
                self.budget.usages.append(usage)
                self.tokens += usage.tokens

    def _empty_usage(self) -> Usage:
        usage = Usage(ts=int(self.now.timestamp()), model=self.endpoint.model, input_tokens=0, output_tokens=0)
        usage.persona = self.persona
        usage.run = self.budget.run_id
        if self.is_subagent:
            usage.subagent = True
        return usage


def _count_reply(usage: Usage, reply: Reply, prompt_tokens: int) -> None:
    """Fills `usage` with the provider's counts, or with estimates where it gave none."""
    if reply.input_tokens:
        usage.input_tokens = reply.input_tokens
    else:
        usage.input_tokens = prompt_tokens
        usage.estimated = True
    if reply.output_tokens is not None:
        usage.output_tokens = reply.output_tokens
    else:
        usage.output_tokens = _estimate_tokens(reply.text + json.dumps(reply.message.get("tool_calls") or ""))
        usage.estimated = True


def _count_failure(usage: Usage, error: ModelError, prompt_tokens: int) -> None:
    """Fills `usage` for a failed request. A provider that gave no answer may have done the work, and billed it."""
    usage.error = error.fault
    if error.maybe_billed:
        usage.input_tokens = prompt_tokens
        usage.estimated = True


def _out_of_time() -> OutOfTime:
    return OutOfTime("The run's deadline came before the model's answer", "The next run goes on from here.")


def estimate_prompt_tokens(request: Request) -> int:
    """Returns roughly how many tokens the request's messages and tools take."""
    parts = [message["content"] + json.dumps(message.get("tool_calls", "")) for message in request.messages]
    return _estimate_tokens("".join(parts) + json.dumps(request.tools))


def _estimate_tokens(text: str) -> int:
    return len(text.encode(errors="replace")) // _BYTES_PER_TOKEN
