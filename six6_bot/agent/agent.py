"""One run's dealings with its models: who may be asked, with which tools, and what became of it."""

import itertools
import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar

from pydantic import BaseModel

from six6_bot.agent import subagent
from six6_bot.agent.breakers import Breakers, breaker_keys
from six6_bot.agent.budget import Budget
from six6_bot.agent.caller import Caller
from six6_bot.agent.loop import Ending, Loop, OverLimit, as_json
from six6_bot.agent.personas import ROLES, Persona
from six6_bot.agent.subagent import Delegation, Digest
from six6_bot.agent.tools import DELEGATE, Toolbox
from six6_bot.agent.tools.tool import Result, Tool, ToolBackends, ToolContext
from six6_bot.project.world import World
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import ModelError, NoCall, Notice, OutOfTime, Six6Error
from six6_bot.protocol.ledger import Dialect
from six6_bot.protocol.ports import Chat, Deadline, Endpoint
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.work import Progress
from six6_bot.store.disk import Store
from six6_bot.store.files import MODEL_STATE

A = TypeVar("A", bound=BaseModel)
T = TypeVar("T")
_MOST_ERRANDS = 3
_COMMANDED = "assistant"


@dataclass
class Agent:
    """It outlives a lost race, so no reply is paid for twice."""

    chat: Chat
    personas: Mapping[str, Persona]
    endpoints: Mapping[str, Endpoint]
    settings: Settings
    now: datetime
    run: str
    deadline: Deadline
    backends: ToolBackends = field(default_factory=ToolBackends)
    paused: bool = False

    def __post_init__(self) -> None:
        self.budget = Budget(self.settings, self.now, self.run)
        self.models = sorted({endpoint.model for name, endpoint in self.endpoints.items() if name in ROLES})
        self.stopped: dict[str, Six6Error] = {}
        """Why a persona is not asked again in this run."""
        self._breakers = Breakers(self.now)
        self._dialects: dict[str, Dialect] = {}
        self._answers: dict[str, tuple[Any, Progress]] = {}
        self._one_at_a_time = threading.RLock()

    def open(self, store: Store, publish: Callable[[], None], world: World) -> None:
        state = MODEL_STATE.load(store)
        self._breakers.load(state.breakers)
        self._dialects = state.dialects | self._dialects
        self.budget.open(store, publish)
        self.tool_context = ToolContext(self.backends, store, world, self.settings, self.now, self.deadline)
        self._toolbox = Toolbox(self.tool_context)

    def settle(self, store: Store) -> None:
        self.budget.settle(store)
        state = MODEL_STATE.load(store)
        state.breakers = {key: item for key, item in self._breakers.current().items() if key in self._in_use()}
        state.dialects = {key: item for key, item in self._dialects.items() if key in self._in_use()}
        MODEL_STATE.save(store, state)

    def notices(self) -> list[Notice]:
        skipped = {str(why): why.notice("budget", "info") for why in self.stopped.values() if isinstance(why, NoCall)}
        return [*self._breakers.notices(self._in_use()), *skipped.values()]

    def _in_use(self) -> set[str]:
        return {key for name, endpoint in self.endpoints.items() for key in breaker_keys(endpoint, name)}

    def has_model(self, name: str) -> bool:
        return name in self.endpoints

    def ready(self, name: str) -> bool:
        """Whether the persona has a model that is worth trying now."""
        endpoint = self.endpoints.get(name)
        if endpoint is None or self.paused:
            return False
        return name not in self.stopped and not self._breakers.is_open(endpoint, name)

    def ready_anew(self, name: str) -> bool:
        """For the next of several tasks: what only the last one's text can have caused does not stop it."""
        why = self.stopped.get(name)
        if isinstance(why, OverLimit) or (isinstance(why, ModelError) and why.fault in ("unreadable", "too_large")):
            del self.stopped[name]
        return self.ready(name)

    def ask(
        self,
        name: str,
        material: list[str],
        shape: type[A],
        values: Mapping[str, str] | None = None,
        progress: Progress | None = None,
    ) -> A | None:
        """The persona's answer, or nothing if it has no model or got no usable reply; `stopped` then says why.

        `material` is the evidence, the most important first. It is cut from the end if the provider finds it too large.
        `progress` is filled with what its tools returned, and may hold that of an earlier run.
        """
        progress = Progress() if progress is None else progress
        key = digest(name, *material, progress.turns)
        if key not in self._answers and self.ready(name):
            turn: AbstractContextManager[object] = (
                nullcontext() if self.endpoints[name].parallel else self._one_at_a_time
            )
            with turn:
                if self.ready(name) and (answer := self._try(name, material, shape, values or {}, progress)):
                    self._answers[key] = answer, progress
                elif isinstance(self.stopped.get(name), NoCall):
                    self._answers[key] = None, progress  # What it read until then outlives a lost race too.
        if key not in self._answers:
            return None
        found: A | None = self._answers[key][0]
        done = self._answers[key][1]
        progress.turns, progress.tokens, progress.steps = done.turns, done.tokens, done.steps
        return found

    def _try(
        self, name: str, material: list[str], shape: type[A], values: Mapping[str, str], progress: Progress
    ) -> A | None:
        persona, endpoint = self.personas[name], self.endpoints[name]
        tools = self._toolbox.only(persona.tools or [])
        if DELEGATE in (persona.tools or []) and (delegation := self._delegation(name, progress)):
            tools[DELEGATE] = delegation
        loop = self._loop(name, persona.instructions(values), material, tools, as_json(shape), self.deadline)
        loop.progress = progress
        try:
            answer = loop.run()
        except (ModelError, NoCall, OverLimit) as error:
            self.stopped[name] = error
            if not isinstance(error, NoCall):
                fault = (
                    error
                    if isinstance(error, ModelError)
                    else ModelError("too_large", error.message, "Raise `work.max_tokens`.")
                )
                self._breakers.failed(endpoint, name, fault)
            return None
        self._breakers.succeeded(endpoint, name)
        return answer

    def _loop(
        self,
        name: str,
        instructions: str,
        material: list[str],
        tools: Mapping[str, Tool],
        ending: Ending[T],
        deadline: Deadline,
    ) -> Loop[T]:
        persona, timeout = self.personas[name], self.settings.models.timeout.total_seconds()
        caller = Caller(self.chat, self.endpoints[name], self.budget, self._dialects, timeout, deadline, name, self.now)
        caller.is_subagent, caller.is_commanded = name not in ROLES, name == _COMMANDED
        turns, tokens = persona.max_turns or subagent.DEFAULT_TURNS, self.settings.work.max_tokens
        return Loop(caller, persona, instructions, material, tools, self._toolbox.lock, ending, turns, tokens)

    def _delegation(self, parent: str, progress: Progress) -> Tool | None:
        helpers = {name: persona for name, persona in self.personas.items() if name not in ROLES}
        listed = [
            f"{name} ({', '.join(self._toolbox.only(p.tools or []))}): {p.description}" for name, p in helpers.items()
        ]
        sent = itertools.count(sum(step.tool == DELEGATE for step in progress.steps))

        def send(delegation: Delegation) -> Result:
            if next(sent) >= _MOST_ERRANDS:
                return Result(subagent.failure(f"a parent can delegate {_MOST_ERRANDS} times").text)
            found = self.delegate(delegation, commanded=parent == _COMMANDED)
            return Result(found.text, found.sources)

        told = "Have a helper find something out. It sees only the goal, and returns one line. The personas:"
        return Tool(" ".join([told, *listed]), Delegation, send) if helpers else None

    def tools_for(self, delegation: Delegation) -> dict[str, Tool]:
        return self._toolbox.only(subagent.allowed_tools(delegation, self.personas[delegation.persona.lower()]))

    def delegate(self, delegation: Delegation, *, by_hand: bool = False, commanded: bool = False) -> Digest:
        """Whatever goes wrong is a digest too. Only the run's own deadline is raised, so that the parent can resume.

        A person who asks `by_hand` is trying the endpoint out, so its breaker is neither heeded nor tripped.
        """
        name = delegation.persona.lower()
        if name in ROLES or name not in self.personas:
            return subagent.failure(f"the personas are {', '.join(sorted(self.personas.keys() - set(ROLES)))}")
        persona, endpoint = self.personas[name], self.endpoints.get(name)
        if endpoint is None:
            needs = persona.api_key_env or "LLM_API_BASE, LLM_MODEL and LLM_API_KEY"
            return subagent.failure(f"{name} has no model. Set {needs}")
        if not by_hand and not self.ready(name):
            return subagent.failure(f"the model of {name} has failed, and is resting")
        limit = self.settings.work.subagent_timeout.total_seconds()
        tools, deadline = self.tools_for(delegation), Deadline(min(limit, self.deadline.left))
        loop = self._loop(name, persona.prompt, [delegation.goal], tools, subagent.ending(persona), deadline)
        loop.most_turns = min(
            delegation.max_turns or loop.most_turns, persona.max_turns or subagent.MOST_TURNS, subagent.MOST_TURNS
        )
        loop.caller.is_commanded = by_hand or commanded
        try:
            text = loop.run()
        except OutOfTime:
            if not by_hand and self.deadline.left < 1:
                raise
            return subagent.failure(f"it gave no answer within {limit:.0f} seconds")
        except (ModelError, NoCall, OverLimit) as error:
            if isinstance(error, ModelError) and error.fault != "unreadable" and not by_hand:
                self._breakers.failed(endpoint, name, error)
            return subagent.failure(error.message if persona.base_url else error)
        self._breakers.succeeded(endpoint, name)
        return Digest(text, loop.progress.sources)
