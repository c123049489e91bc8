"""Asks the threads' models, and keeps only what they can back up."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from six6_bot.agent.agent import Agent
from six6_bot.agent.replies import Citations, Listed, label_key
from six6_bot.modules import Context
from six6_bot.modules.tick.prompt_evidence import PromptEvidence, gather, new_for
from six6_bot.modules.tick.scene import finding_id
from six6_bot.policy.feedback import FeedbackWeights
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.subconscious import Subconscious
from six6_bot.recall.search_index import for_prompts
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.wording import key_terms

THREADS = ("watcher", "librarian", "oracle", "dreamer")
_MOST_FINDINGS = 3
_KNOWN = 3
_LONGEST_SUMMARY = 240


def _importance(value: object) -> object:
    found = re.match(r"\s*(\d{1,3}(?:\.\d+)?)", str(value))
    return min(10, max(1, round(float(found[1])))) if found else value


class Proposal(BaseModel):
    evidence: Citations
    summary: Annotated[str, Field(json_schema_extra={"maxLength": _LONGEST_SUMMARY})]
    importance: Annotated[int, Field(ge=1, le=10), BeforeValidator(_importance)]

    @model_validator(mode="before")
    @classmethod
    def _may_cite_nothing(cls, data: object) -> object:
        """Such a finding is dropped and counted, which is cheaper than asking again."""
        return {"evidence": []} | data if isinstance(data, dict) else data


class ThreadReply(BaseModel):
    findings: Annotated[list[Proposal], Listed, Field(json_schema_extra={"maxItems": _MOST_FINDINGS})]
    suggested_focus: Annotated[str, BeforeValidator(lambda value: str(value or ""))] = Field(
        default="", json_schema_extra={"maxLength": 100}
    )

    @model_validator(mode="before")
    @classmethod
    def _may_be_a_bare_list(cls, data: object) -> object:
        return {"findings": data} if isinstance(data, list) else data


@dataclass(frozen=True)
class Look:
    """One thread's model has judged one batch."""

    thread: str
    findings: list[Finding]
    ungrounded: int
    focus: str


def is_due(context: Context, mind: Subconscious, thread: str, *, urgent: bool = False) -> bool:
    state = mind.thread_state.get(thread)
    if not context.agent.ready(thread) or (state and state.position >= context.world.log.head):
        return False
    rested = not state or not state.looked_at or context.now >= state.looked_at + context.settings.tick.batch_every
    return rested or urgent or context.requested_job == "tick"


def muse(context: Context, mind: Subconscious, *, urgent: bool) -> list[Look]:
    """A thread whose call fails keeps its position, so its evidence waits for the next run."""
    world, batches = context.world, {}
    for thread in THREADS:
        if not is_due(context, mind, thread, urgent=urgent and thread == "watcher"):
            continue
        state = mind.thread(thread)
        if new := new_for(thread, world, state.position):
            chance = random.Random(f"{thread}:{new[-1].id}")
            batches[thread] = gather(thread, world, new, int(state.novelty_pressure), chance)
        else:
            state.position = world.log.head
    if not batches:
        return []
    with for_prompts(context.store, context.settings.zone, context.now) as search_index:
        for material in batches.values():
            material.lines += search_index.context([material.texts[label] for label in sorted(material.fresh)], _KNOWN)
    with ThreadPoolExecutor(len(batches)) as pool:
        asked = {
            thread: pool.submit(_ask, context.agent, thread, material, _placeholders(mind, thread, context.feedback()))
            for thread, material in batches.items()
        }
    answers = {thread: future.result() for thread, future in asked.items()}
    return [_look(thread, batches[thread], answer) for thread, answer in answers.items() if answer]


def _ask(agent: Agent, thread: str, material: PromptEvidence, placeholders: dict[str, str]) -> ThreadReply | None:
    return agent.ask(thread, material.lines, ThreadReply, placeholders)


def _placeholders(mind: Subconscious, thread: str, feedback: FeedbackWeights) -> dict[str, str]:
    state = mind.thread(thread)
    history = state.last_findings if isinstance(state.last_findings, list) else [state.last_findings]
    last = [item.get("summary", "") if isinstance(item, dict) else item for item in history]
    return {
        "SUBCONSCIOUS": _bullets([entry.summary for entry in mind.entries()]),
        "THREAD_HISTORY": "\n".join([_bullets(last[:5]), *feedback.track_record(thread)]),
        "FOCUS_HINT": one_line(state.focus_hint or "No specific focus"),
        "NOVELTY_PRESSURE": str(int(state.novelty_pressure)),
    }


def _bullets(items: list[Any]) -> str:
    return "\n".join(f"- {shorten(one_line(str(item)), 90)}" for item in items if item) or "(nothing)"


def _look(thread: str, material: PromptEvidence, answer: ThreadReply) -> Look:
    proposals = sorted(answer.findings, key=lambda proposal: -proposal.importance)[:_MOST_FINDINGS]
    findings = [finding for proposal in proposals if (finding := _grounded(thread, material, proposal))]
    focus = shorten(one_line(answer.suggested_focus), 100)
    return Look(thread, findings, len(proposals) - len(findings), focus)


def _grounded(thread: str, material: PromptEvidence, proposal: Proposal) -> Finding | None:
    """A finding must cite something new that it was shown, and speak of each thing that it cites."""
    by_key = {label_key(label): label for label in material.shown}
    summary = shorten(one_line(proposal.summary), _LONGEST_SUMMARY)
    labels = dict.fromkeys(by_key[key] for key in proposal.evidence if key in by_key)
    cited = [label for label in labels if key_terms(summary) & key_terms(material.texts[label])]
    if material.fresh.isdisjoint(cited):
        return None
    evidence = [material.shown[label] for label in cited]
    anchors = sorted({item.subject for item in evidence})
    return Finding(
        id=finding_id("idea", " ".join(anchors)),
        rule="idea",
        thread=thread,
        repo=evidence[0].repo,
        origin="model",
        summary=summary,
        importance=proposal.importance,
        anchors=anchors,
        evidence=evidence,
        since=max(item.at for item in evidence),
    )
