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
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from six6_bot.agent.breakers import Breakers
from six6_bot.agent.budget import RunBudget
from six6_bot.agent.dialects import Dialects, after_rejection
from six6_bot.agent.ledger import Dialect, Share, Usage
from six6_bot.agent.model import Chat, Endpoint, Reply, Request
from six6_bot.protocol.errors import Fault, ModelError, NoCall, OutOfTime
from six6_bot.protocol.ports import Deadline
from six6_bot.protocol.work import Progress
from six6_bot.text.redact import mask_secrets

_WAITS_IN_SECONDS = (1.0, 3.0)
"""The pause before each retry at a provider that is busy or down."""
_LONGEST_WAIT_SECONDS = 10.0
_SHORTEST_CALL_SECONDS = 1.0
_BYTES_PER_TOKEN = 4
_HAS_ANSWERED_BEFORE = "It has answered before, so a later run tries again. If this lasts, see whether it is running."


@dataclass
class Caller:
    """Sends the requests of one conversation to a persona's endpoint, and records what they cost."""

    chat: Chat
    endpoint: Endpoint
    budget: RunBudget
    dialects: Dialects
    breakers: Breakers
    timeout: float
    deadline: Deadline
    persona: str
    is_subagent: bool
    share: Share
    progress: Progress
    """The conversation so far. Each request adds its cost, even if it fails."""
    _retried_faults: set[Fault] = field(default_factory=set)

    def send(self, compose: Callable[[Dialect], Request], shrink: Callable[[], bool]) -> Reply:
        """Returns the model's reply to the request that `compose` builds, trying other dialects until one is accepted.

        `shrink` makes the next request smaller, and returns whether it could.
        """
        dialect = self.dialects.of(self.endpoint)
        rejected: list[Dialect] = []
        with ExitStack() as locks:
            while True:
                try:
                    reply = self._send_in(dialect, compose, shrink)
                    break
                except ModelError as error:
                    if error.fault != "rejected":
                        raise
                    if not rejected:
                        locks.enter_context(self.dialects.search_lock)
                    rejected.append(dialect)
                    dialect = self._next_dialect(compose(dialect), error, rejected)
            if rejected or not self.dialects.has_answered(self.endpoint):
                self.dialects.by_endpoint[self.endpoint.id] = dialect
        return reply

    def _next_dialect(self, request: Request, error: ModelError, rejected: list[Dialect]) -> Dialect:
        """Returns the dialect to try next, or raises the error. One that another conversation has found goes first."""
        shared = self.dialects.of(self.endpoint)
        dialect = after_rejection(self.endpoint, request, error.message, rejected) if shared in rejected else shared
        if dialect is None:
            raise error
        return dialect

    def check_time(self) -> None:
        """Raises OutOfTime if too little time is left for another call."""
        if self.deadline.left < _SHORTEST_CALL_SECONDS:
            raise _out_of_time()

    def _send_in(self, dialect: Dialect, compose: Callable[[Dialect], Request], shrink: Callable[[], bool]) -> Reply:
        """Returns the reply to a request in this dialect. A garbled reply, or a request too large, gets a retry."""
        while True:
            request = compose(dialect)
            try:
                return self._call_through_outage(request)
            except ModelError as error:
                is_first = error.fault not in self._retried_faults
                self._retried_faults.add(error.fault)
                if is_first and (error.fault == "unreadable" or (error.fault == "too_large" and shrink())):
                    continue
                if error.fault != "unreadable" or not request.tools:
                    raise
                # A second garbled tool call. This turn does without native calls, and nothing is remembered.
                dialect = dialect.model_copy(update={"tools": "as_text"})

    def _call_through_outage(self, request: Request) -> Reply:
        """Sends a request, and sends it again after a pause while the provider is busy or down."""
        waits = list(_WAITS_IN_SECONDS)
        time_for_retries = Deadline(2 * self.timeout)  # So a time-out is retried only once.
        outage: ModelError | None = None
        while True:
            try:
                return self._call(request)
            except NoCall as refusal:
                # If the budget or the deadline stops a retry, the failure before it still counts.
                raise outage or refusal from None
            except ModelError as error:
                outage = error
            if outage.fault == "unreachable" and self.dialects.has_answered(self.endpoint):
                outage = ModelError("down", outage.message, _HAS_ANSWERED_BEFORE)
            if not (outage.may_pass and waits and time_for_retries.left and self.breakers.claim_retry(self.endpoint)):
                raise outage
            usual_wait = waits.pop(0)
            seconds = outage.wait or usual_wait
            if seconds > min(_LONGEST_WAIT_SECONDS, self.deadline.left - _SHORTEST_CALL_SECONDS):
                raise outage
            time.sleep(seconds)

    def _call(self, request: Request) -> Reply:
        """Sends exactly one request, with secrets masked, and charges it to the budget whatever comes of it."""
        messages = [message | {"content": mask_secrets(message["content"])} for message in request.messages]
        prompt_tokens = estimate_prompt_tokens(request)
        seconds = min(self.timeout, self.deadline.left)
        self.check_time()
        with self.budget.spending(self.endpoint.model, self.share, prompt_tokens, request.max_tokens) as usage:
            usage.persona = self.persona
            usage.subagent = True if self.is_subagent else None
            try:
                reply = self.chat(self.endpoint, replace(request, messages=messages, seconds=seconds))
                _count_reply(usage, reply, prompt_tokens)
                return reply
            except ModelError as error:
                usage.error = error.fault
                if error.maybe_billed:
                    usage.input_tokens = prompt_tokens
                    usage.estimated = True
                met_deadline = seconds < self.timeout and not self.deadline.left
                if error.fault == "down" and met_deadline:
                    raise _out_of_time() from None
                raise
            finally:
                self.progress.tokens += usage.tokens


def _count_reply(usage: Usage, reply: Reply, prompt_tokens: int) -> None:
    """Fills `usage` with the provider's counts, or with estimates where it gave none."""
    usage.input_tokens = reply.input_tokens or prompt_tokens
    written = reply.text + json.dumps(reply.message.get("tool_calls") or "")
    usage.output_tokens = _estimate_tokens(written) if reply.output_tokens is None else reply.output_tokens
    if not reply.input_tokens or reply.output_tokens is None:
        usage.estimated = True


def _out_of_time() -> OutOfTime:
    return OutOfTime("The run's deadline came before the model's answer", "The next run goes on from here.")


def estimate_prompt_tokens(request: Request) -> int:
    """Returns roughly how many tokens the request's messages and tools take."""
    parts = [message["content"] + json.dumps(message.get("tool_calls", "")) for message in request.messages]
    return _estimate_tokens("".join(parts) + json.dumps(request.tools))


def _estimate_tokens(text: str) -> int:
    return len(text.encode(errors="replace")) // _BYTES_PER_TOKEN
