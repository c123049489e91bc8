"""The terms of `delegate`: what a parent may ask for, and the one line that comes back."""

from dataclasses import dataclass, field

from pydantic import Field

from six6_bot.agent import wire
from six6_bot.agent.loop import Ending
from six6_bot.agent.personas import TOOLS, Persona
from six6_bot.agent.replies import without_thinking
from six6_bot.agent.tools import DELEGATE
from six6_bot.agent.tools.tool import Arguments
from six6_bot.protocol.errors import ModelError
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.ports import Reply
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

LONGEST_DIGEST = 2000
DEFAULT_TURNS = 8
MOST_TURNS = 20


class Delegation(Arguments):
    goal: str = Field(min_length=1)
    tools: str = Field(default="", description="Comma-separated. Default: the persona's.")
    persona: str = "researcher"
    max_turns: int = Field(default=0, ge=0, description="Default: the persona's.")

    @property
    def tool_names(self) -> list[str]:
        return self.tools.lower().replace("_", "-").replace(",", " ").split()


@dataclass(frozen=True)
class Digest:
    text: str
    sources: list[Evidence] = field(default_factory=list)
    failed: bool = False


def failure(cause: object) -> Digest:
    return Digest(f"(subagent error: {shorten(one_line(str(cause)), 400).rstrip('.')})", failed=True)


def allowed_tools(delegation: Delegation, persona: Persona) -> list[str]:
    """Those that both allow. `delegate` is never one of them, which keeps it one level deep."""
    own = persona.tools if persona.tools is not None else delegation.tool_names or ["recall", "read-file"]
    return [name for name in TOOLS if name != DELEGATE and name in own and name in (delegation.tool_names or own)]


def ending(persona: Persona) -> Ending[str]:
    def read(reply: Reply) -> str:
        text, emitted = without_thinking(reply.text), wire.emitted(reply.text)
        # A call where an answer was due is no answer, and neither is the beginning of one.
        is_prose = persona.wire == "native" and not (
            reply.cut_off or reply.message.get("tool_calls") or wire.looks_like_call(text)
        )
        if not (digest := one_line(emitted or text * is_prose)):
            raise ModelError("unreadable", "The reply was cut off" if reply.cut_off else "The reply holds no answer")
        return shorten(digest, LONGEST_DIGEST)

    form = 'as (emit "...")' if persona.wire == "sexp" else "as plain text"
    return Ending(f"When you have the answer, give it {form}, in one short paragraph.", read)
