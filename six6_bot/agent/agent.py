"""One run's use of models: which persona may be asked, with which tools, and what came of it."""

import threading
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from six6_bot.agent import subagent
from six6_bot.agent.breakers import PERSONA_FAULTS, Breakers, breaker_keys
from six6_bot.agent.budget import RunBudget
from six6_bot.agent.caller import Caller
from six6_bot.agent.dialects import Dialects
from six6_bot.agent.introduction import introduction, today
from six6_bot.agent.ledger import MODEL_STATE, Share
from six6_bot.agent.loop import AnswerFormat, Loop, OverLimit, json_format
from six6_bot.agent.model import Chat, Endpoint
from six6_bot.agent.personas import CHOOSER, INTERPRETER, MAIN_PERSONAS, ROUTINE, TALK_PERSONAS, Persona
from six6_bot.agent.replies import AnswerT
from six6_bot.agent.subagent import Delegation, SubagentAnswer
from six6_bot.agent.tools import DELEGATE, Toolbox
from six6_bot.agent.tools.tool import Tool, ToolBackends, ToolContext, ToolResult
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Bug, ModelError, NoCall, Notice, NotRecorded, OutOfTime, Six6Error
from six6_bot.protocol.ports import Deadline
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.work import Progress
from six6_bot.store.disk import Store
from six6_bot.threads.world import World

T = TypeVar("T")
_MOST_DELEGATIONS = 3


def _share_of(persona: str) -> Share:
    if persona in TALK_PERSONAS:
        return "talk"
    return "routines" if persona == ROUTINE else "thinking"


class _CachedAnswer(NamedTuple):
    """A persona's answer, or None if it was stopped before it had one, and the tool calls that it made."""

    answer: Any
    progress: Progress


@dataclass
class Agent:
    """Asks personas for one run.

    A run that loses the race to push starts again with the same agent, whose cached answers are not paid for twice.
    """

    chat: Chat
    personas: Mapping[str, Persona]
    endpoints: Mapping[str, Endpoint]
    settings: Settings
    now: datetime
    run_id: str
    deadline: Deadline
    backends: ToolBackends = field(default_factory=ToolBackends)
    paused: bool = False

    def __post_init__(self) -> None:
        self.budget = RunBudget(self.settings, self.now, self.run_id)
        self.models = sorted({endpoint.model for name, endpoint in self.endpoints.items() if name in MAIN_PERSONAS})
        self.stopped: dict[str, Six6Error] = {}
        """For each persona that is not asked again in this run, the error that stopped it."""
        self._breakers = Breakers(self.now)
        """Rests an endpoint or a persona that keeps failing."""
        self._dialects = Dialects()
        """For each endpoint, the form of request that it has turned out to accept."""
        self._cache: dict[str, _CachedAnswer] = {}
        self._introduction = ""
        self._serial_lock = threading.RLock()

    def begin_attempt(self, store: Store, publish: Callable[[], None], world: World) -> None:
        """Starts an attempt of the run: loads what earlier runs learned about the models, and sets up the tools."""
        state = MODEL_STATE.load(store)
        self._breakers.load(state.breakers)
        self._dialects.load(state.dialects)
        self.budget.begin_attempt(store, publish)
        self.tool_context = ToolContext(
            backends=self.backends,
            state=store,
            world=world,
            settings=self.settings,
            now=self.now,
            deadline=self.deadline,
        )
        self._toolbox = Toolbox(self.tool_context)

    def save_usage(self, store: Store) -> None:
        """Saves this run's usage, and what is known about the endpoints that are still configured."""
        self.budget.save_usage(store)
        configured = self._configured_keys()
        state = MODEL_STATE.load(store)
        state.breakers = {key: breaker for key, breaker in self._breakers.current().items() if key in configured}
        state.dialects = {key: dialect for key, dialect in self._dialects.by_endpoint.items() if key in configured}
        MODEL_STATE.save(store, state)

    def notices(self) -> list[Notice]:
        """Returns a notice for each failing model, and one for each distinct reason why a call was skipped."""
        skipped = [error.notice("budget", "info") for error in self.stopped.values() if isinstance(error, NoCall)]
        failing = self._breakers.notices(self._configured_keys())
        of_meaning = self.backends.meaning.notices if self.backends.meaning else []
        return list(dict.fromkeys(failing + skipped + of_meaning))

    def _configured_keys(self) -> set[str]:
        """Returns the keys under which the state of today's endpoints and personas is stored."""
        return {key for name, endpoint in self.endpoints.items() for key in breaker_keys(endpoint, name)}

    def has_model(self, name: str) -> bool:
        """Returns whether a model is set up for the persona, working or not."""
        return name in self.endpoints

    def ready(self, name: str) -> bool:
        """Returns whether the persona has a model that is worth trying now."""
        return self.has_model(name) and self.obstacle(name) is None

    def obstacle(self, name: str) -> Six6Error | None:
        """Returns why the persona's model is not asked now. Another persona or an earlier run may have found that."""
        if name in self.stopped or not self.has_model(name):
            return self.stopped.get(name)
        if self.paused:
            return Six6Error("I am paused", "`/six6 resume` ends that.")
        breaker = self._breakers.tripped(self.endpoints[name], name)
        return Six6Error(breaker.message, breaker.remedy) if breaker else None

    def is_worth_waiting_for(self, name: str) -> bool:
        """Returns whether the persona's endpoint has an outage that may pass, so that its work should simply wait."""
        return self.has_model(name) and self._breakers.has_passing_outage(self.endpoints[name])

    def refusal_of_text(self, name: str) -> ModelError | None:
        """Returns the provider's refusal of the text that the persona has just sent, if that is what stopped it."""
        error = self.stopped.get(name)
        return error if isinstance(error, ModelError) and error.fault == "flagged" else None

    def is_refused_again(self, name: str) -> bool:
        """Returns whether the persona's text was refused after an earlier failure, so that it is time to drop it."""
        return self._breakers.is_flagged_again(self.endpoints[name], name)

    def clear_task_failure(self, name: str) -> None:
        """Lets the persona be asked again, if what stopped it was peculiar to its last task."""
        error = self.stopped.get(name)
        was_unusable = isinstance(error, ModelError) and error.fault in PERSONA_FAULTS
        if was_unusable or isinstance(error, OverLimit):
            del self.stopped[name]

    def ask(
        self,
        name: str,
        prompt_lines: list[str],
        answer_type: type[AnswerT],
        placeholders: Mapping[str, str] | None = None,
        progress: Progress | None = None,
        most_tokens: int | None = None,
    ) -> AnswerT | None:
        """Returns the persona's answer, or None if it has no model or got no usable reply; `stopped` then says why.

        `prompt_lines` has the most important line first. It is cut from the end if the provider finds it too large.
        `progress` is filled with what the persona's tools returned, and may hold that of an earlier run.
        `most_tokens` limits the conversation more tightly than the settings do.
        """
        if progress is None:
            progress = Progress()
        key = digest(name, answer_type.__module__, answer_type.__qualname__, *prompt_lines, progress.turns)
        if key not in self._cache and self.ready(name):
            answer_format = json_format(answer_type, self._dialects, self.endpoints[name])
            instructions = self.personas[name].instructions(placeholders or {})
            loop = self._new_loop(name, instructions, prompt_lines, answer_format, progress)
            loop.most_tokens = min(loop.most_tokens, most_tokens or loop.most_tokens)
            with nullcontext() if self.endpoints[name].parallel else self._serial_lock:
                # Another call may have failed while this one waited for its turn.
                answer = self._converse(name, loop) if self.ready(name) else None
            # When the budget or the deadline stops it, what its tools have read is worth keeping too.
            if answer or isinstance(self.stopped.get(name), NoCall):
                self._cache[key] = _CachedAnswer(answer, progress)
        cached = self._cache.get(key)
        if cached is None:
            return None
        progress.turns = cached.progress.turns
        progress.tokens = cached.progress.tokens
        progress.steps = cached.progress.steps
        cached_answer: AnswerT | None = cached.answer
        return cached_answer

    def _converse(self, name: str, loop: Loop[T]) -> T | None:
        """Holds one conversation, and records its success or failure."""
        try:
            answer = loop.run()
        except (ModelError, NoCall, OverLimit) as error:
            self._stop(name, error)
            return None
        except NotRecorded:
            raise
        except Exception as error:
            bug = Bug(error)
            self._stop(name, ModelError("unreadable", bug.message, bug.remedy))
            return None
        self._breakers.record_success(self.endpoints[name], name)
        return answer

    def _stop(self, name: str, error: Six6Error) -> None:
        """Stops the persona for this run. The failure counts against its model unless no call was made."""
        self.stopped[name] = error
        if isinstance(error, OverLimit):
            # It counts as a request that was too large, so that a persona that always overruns gets a rest too.
            error = ModelError("too_large", error.message, "Raise `work.max_tokens`.")
        # The writer of a refused command is told why, and the next command is another text.
        is_refused_command = name in TALK_PERSONAS and self.refusal_of_text(name)
        if isinstance(error, ModelError) and not is_refused_command:
            self._breakers.record_failure(self.endpoints[name], name, error)

    def _new_loop(
        self, name: str, instructions: str, prompt_lines: list[str], answer_format: AnswerFormat[T], progress: Progress
    ) -> Loop[T]:
        """Returns a conversation with the persona, and with those of its tools that are set up here."""
        persona = self.personas[name]
        # What these two say is acted on, so they get no tool and none of the project's words, whatever their files say.
        is_shielded = name in (INTERPRETER, CHOOSER)
        tool_names = [] if is_shielded else persona.tools or []
        tools = self._toolbox.select(tool_names)
        if DELEGATE in tool_names and any(map(self.has_model, self._subagents())):
            tools[DELEGATE] = self._delegate_tool(name, progress)
        with self._toolbox.lock:
            self._introduction = self._introduction or introduction(self.tool_context)
        caller = Caller(
            chat=self.chat,
            endpoint=self.endpoints[name],
            budget=self.budget,
            dialects=self._dialects,
            breakers=self._breakers,
            timeout=self.settings.models.timeout.total_seconds(),
            deadline=self.deadline,
            persona=name,
            is_subagent=name not in MAIN_PERSONAS,
            share=_share_of(name),
            progress=progress,
        )
        return Loop(
            caller=caller,
            persona=persona,
            instructions=f"{instructions}\n\n{today(self.tool_context) if is_shielded else self._introduction}",
            prompt_lines=prompt_lines,
            tools=tools,
            tool_lock=self._toolbox.lock,
            answer_format=answer_format,
            most_turns=persona.max_turns or subagent.DEFAULT_TURNS,
            most_tokens=self.settings.work.max_tokens,
            progress=progress,
        )

    def _subagents(self) -> dict[str, Persona]:
        return {name: persona for name, persona in self.personas.items() if name not in MAIN_PERSONAS}

    def _delegate_tool(self, parent: str, progress: Progress) -> Tool:
        """Returns the tool `delegate` for one conversation. Delegations of an earlier run count towards its limit."""

        def run(delegation: Delegation) -> ToolResult:
            if sum(step.tool == DELEGATE for step in progress.steps) >= _MOST_DELEGATIONS:
                return subagent.failure(f"a parent can delegate {_MOST_DELEGATIONS} times")
            return self.delegate(delegation, share=_share_of(parent))

        help_parts = ["Have a helper find something out. It sees only the goal, and returns one line. The personas:"]
        for name, persona in self._subagents().items():
            if self.has_model(name):
                tool_names = ", ".join(self._toolbox.select(persona.tools or []))
                help_parts.append(f"{name} ({tool_names}): {persona.description}")
        return Tool(" ".join(help_parts), Delegation, run)

    def tools_for(self, delegation: Delegation) -> dict[str, Tool]:
        """Returns the tools that a subagent gets: those that are allowed, and set up here."""
        persona = self.personas[delegation.persona.lower()]
        return self._toolbox.select(subagent.allowed_tools(delegation, persona))

    def delegate(self, delegation: Delegation, *, by_hand: bool = False, share: Share = "thinking") -> SubagentAnswer:
        """Has a subagent work on a goal, and returns its answer in one line.

        A failure is an answer too. Only the run's deadline is raised, so that the parent can resume in the next run.
        A person who delegates `by_hand` is trying the endpoint out, so its breaker is neither heeded nor tripped.
        """
        name = delegation.persona.lower()
        persona = self._subagents().get(name)
        if persona is None:
            return subagent.failure(f"the personas are {', '.join(sorted(self._subagents()))}")
        if not self.has_model(name):
            variables = persona.api_key_env or "LLM_API_BASE, LLM_MODEL and LLM_API_KEY"
            return subagent.failure(f"{name} has no model. Set {variables}")
        if not by_hand and not self.ready(name):
            return subagent.failure(f"the model of {name} has failed, and is resting")
        endpoint = self.endpoints[name]
        seconds = self.settings.work.subagent_timeout.total_seconds()
        loop = self._new_loop(name, persona.prompt, [delegation.goal], subagent.digest_format(persona), Progress())
        loop.tools = self.tools_for(delegation)
        loop.most_turns = subagent.allowed_turns(delegation, persona)
        loop.caller.deadline = Deadline(min(seconds, self.deadline.left))
        loop.caller.share = "talk" if by_hand else share
        try:
            text = loop.run()
        except OutOfTime:
            run_is_out_of_time = self.deadline.left < 1
            if run_is_out_of_time and not by_hand:
                raise
            return subagent.failure(f"it gave no answer within {seconds:.0f} seconds")
        except (ModelError, NoCall, OverLimit) as error:
            # One unreadable answer or refused text says nothing about the endpoint, and the parent can do without it.
            if isinstance(error, ModelError) and error.fault not in ("unreadable", "flagged") and not by_hand:
                self._breakers.record_failure(endpoint, name, error)
            if persona.base_url:
                # The remedy names the LLM_ variables, which a persona with an endpoint of its own does not use.
                return subagent.failure(error.message)
            return subagent.failure(error)
        self._breakers.record_success(endpoint, name)
        return SubagentAnswer(text, loop.progress.sources)
