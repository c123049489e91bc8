"""Asks the strong model whether a finding deserves a question, and which option it would take."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from six6_bot.modules import Context
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.work import Progress
from six6_bot.rules.offers import Offer
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

_PERSONA = "judge"
_LONGEST_REASON = 400
_LONGEST_EXCERPT = 600
_EVIDENCE_SHOWN = 6
_DECISIONS_SHOWN = 5


def _as_short_line(value: object) -> str:
    return shorten(one_line(str(value or "")), _LONGEST_REASON)


def _as_word(value: object) -> str:
    return str(value).strip().lower()


# The model is sent this class's schema, so a docstring here would become part of every request.
class Judgement(BaseModel):
    reason: Annotated[str, BeforeValidator(_as_short_line), Field(json_schema_extra={"maxLength": _LONGEST_REASON})]
    verdict: Annotated[Literal["ask", "remember", "dismiss"], BeforeValidator(_as_word)]
    recommend: int | None = None


def judge(
    context: Context, finding: Finding, offer: Offer, decisions: list[Decision], progress: Progress
) -> Judgement | None:
    """Returns the model's judgement, or nothing if no model answered. `progress` gets the tools that it used."""
    if not context.agent.ready(_PERSONA):
        return None
    lines = [f"Finding, by {finding.origin}: {finding.summary}", f"Question: {offer.question}"]
    for number, option in enumerate(offer.options, 1):
        lines.append(f"Option {number}: {option.name}. {option.detail}")
    for evidence in finding.evidence[:_EVIDENCE_SHOWN]:
        signal = context.world.log.get(evidence.id)
        excerpt = shorten(signal.excerpt, _LONGEST_EXCERPT) if signal else ""
        lines.append(f"[{evidence.label}] {evidence.note} | {excerpt}")
    answered = [decision for decision in decisions if decision.answer]
    for decision in answered[-_DECISIONS_SHOWN:]:
        lines.append(f"Decided before: {decision.question} {decision.outcome}")
    return context.agent.ask(_PERSONA, lines, Judgement, progress=progress)
