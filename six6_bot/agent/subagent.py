"""The terms of `delegate`: what a parent may ask of a subagent, and the one line that comes back."""

from dataclasses import dataclass
from functools import partial

from pydantic import Field

from six6_bot.agent import wire
from six6_bot.agent.loop import AnswerFormat
from six6_bot.agent.model import Reply
from six6_bot.agent.personas import TOOLS, Persona
from six6_bot.agent.replies import without_thinking
from six6_bot.agent.tools import DELEGATE
from six6_bot.agent.tools.tool import Arguments, ToolResult
from six6_bot.protocol.errors import ModelError
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

LONGEST_DIGEST = 2000
DEFAULT_TURNS = 8
MOST_TURNS = 20
_LONGEST_CAUSE = 400
_DEFAULT_TOOLS = ["recall", "read-file"]


# The arguments of `delegate`. A docstring here would be sent to the model.
class Delegation(Arguments):
    goal: str = Field(min_length=1)
    tools: str = Field(default="", description="Comma-separated. Default: the persona's.")
    persona: str = "researcher"
    max_turns: int = Field(default=0, ge=0, description="Default: the persona's.")

    @property
    def tool_names(self) -> list[str]:
        """The names in `tools`, in the spelling that the tools go by."""
        return self.tools.lower().replace("_", "-").replace(",", " ").split()


@dataclass(frozen=True)
class SubagentAnswer(ToolResult):
    """What a subagent returns: one line of text, and the sources that it read."""

    failed: bool = False


def failure(cause: object) -> SubagentAnswer:
    """Returns the digest that tells the parent why there is no answer."""
    text = shorten(one_line(str(cause)), _LONGEST_CAUSE).rstrip(".")
    return SubagentAnswer(f"(subagent error: {text})", failed=True)


def allowed_tools(delegation: Delegation, persona: Persona) -> list[str]:
    """Returns the tools that both the parent and the persona allow. A subagent can never delegate in its turn."""
    requested = delegation.tool_names
    if persona.tools is None:
        allowed = requested or _DEFAULT_TOOLS
    elif requested:
        allowed = [name for name in requested if name in persona.tools]
    else:
        allowed = persona.tools
    return [name for name in TOOLS if name in allowed and name != DELEGATE]


def allowed_turns(delegation: Delegation, persona: Persona) -> int:
    """Returns how many turns a subagent gets. The parent cannot ask for more than the persona's own limit."""
    requested = delegation.max_turns or persona.max_turns or DEFAULT_TURNS
    persona_limit = persona.max_turns or MOST_TURNS
    return min(requested, persona_limit, MOST_TURNS)


def digest_format(persona: Persona) -> AnswerFormat[str]:
    """Returns the format in which a subagent gives its answer."""
    how = 'as (emit "...")' if persona.wire == "sexp" else "as plain text"
    instruction = f"When you have the answer, give it {how}, in one short paragraph."
    return AnswerFormat(instruction, partial(_read_digest, persona))


def _read_digest(persona: Persona, reply: Reply) -> str:
    """Returns a subagent's answer as one line, or raises ModelError."""
    answer = wire.emitted_answer(reply.text) or ""
    prose = without_thinking(reply.text)
    is_a_whole_answer = not (reply.cut_off or reply.message.get("tool_calls") or wire.looks_like_call(prose))
    if not answer and persona.wire == "native" and is_a_whole_answer:
        answer = prose
    line = one_line(answer)
    if not line:
        raise ModelError("unreadable", "The reply was cut off" if reply.cut_off else "The reply holds no answer")
    return shorten(line, LONGEST_DIGEST)
