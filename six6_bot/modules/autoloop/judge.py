"""The strong model's look at an escalation."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from six6_bot.modules import Context
from six6_bot.modules.autoloop.options import Offer
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.work import Progress
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

_LONGEST_REASON = 400
_PAST_DECISIONS = 5


class Verdict(BaseModel):
    reason: Annotated[
        str,
        BeforeValidator(lambda value: shorten(one_line(str(value or "")), _LONGEST_REASON)),
        Field(json_schema_extra={"maxLength": _LONGEST_REASON}),
    ]
    verdict: Annotated[Literal["ask", "remember", "dismiss"], BeforeValidator(lambda value: str(value).strip().lower())]
    recommend: int | None = None


def judge(
    context: Context, finding: Finding, offer: Offer, decisions: list[Decision], progress: Progress
) -> Verdict | None:
    if not context.agent.ready("judge"):
        return None
    material = [f"Finding, by {finding.origin}: {finding.summary}", f"Question: {offer.question}"]
    material += [f"Option {n}: {option.name}. {option.detail}" for n, option in enumerate(offer.options, 1)]
    for evidence in finding.evidence[:6]:
        signal = context.world.log.get(evidence.id)
        material.append(f"[{evidence.label}] {evidence.note} | {shorten(signal.excerpt if signal else '', 600)}")
    for decision in [decision for decision in decisions if decision.answer][-_PAST_DECISIONS:]:
        material.append(f"Decided before: {decision.question} {decision.outcome}")
    return context.agent.ask("judge", material, Verdict, progress=progress)
