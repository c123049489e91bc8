"""Asks the models of the four threads for findings, and keeps only those that the evidence backs up."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from six6_bot.agent.agent import Agent
from six6_bot.agent.replies import Citations, Listed, label_key
from six6_bot.modules import Context
from six6_bot.modules.tick.prompt_evidence import PromptEvidence, choose_evidence, new_signals_for
from six6_bot.policy.feedback import FeedbackWeights
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.subconscious import Subconscious
from six6_bot.recall.search_index import open_index_for_prompts
from six6_bot.rules.model_finding import ModelFinding
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.wording import key_terms

THREADS = ("watcher", "librarian", "oracle", "dreamer")
_MOST_FINDINGS = 3
_MOST_RECALLED_PASSAGES = 3
_MOST_PAST_FINDINGS = 5
_LONGEST_SUMMARY = 240
_LONGEST_FOCUS = 100
_LONGEST_BULLET = 90
_LOWEST_IMPORTANCE = 1
_HIGHEST_IMPORTANCE = 10


def _read_importance(value: object) -> object:
    """Reads a reply such as "7/10" or 7.5 as a whole number on the scale, and leaves anything else as it is."""
    match = re.match(r"\s*(\d{1,3}(?:\.\d+)?)", str(value))
    if match is None:
        return value
    importance = round(float(match[1]))
    return min(_HIGHEST_IMPORTANCE, max(_LOWEST_IMPORTANCE, importance))


def _read_text(value: object) -> str:
    return str(value or "")


# One finding as a model words it. The class's name is part of the schema in the prompt, as a docstring would be.
class ProposedFinding(BaseModel):
    evidence: Citations
    summary: Annotated[str, Field(json_schema_extra={"maxLength": _LONGEST_SUMMARY})]
    importance: Annotated[int, Field(ge=_LOWEST_IMPORTANCE, le=_HIGHEST_IMPORTANCE), BeforeValidator(_read_importance)]

    @model_validator(mode="before")
    @classmethod
    def _may_cite_nothing(cls, data: object) -> object:
        """Accepts a finding with no evidence. It is then dropped and counted, which is cheaper than asking again."""
        if isinstance(data, dict):
            return {"evidence": []} | data
        return data


# The whole reply of a thread's model. A docstring would be sent to the model.
class ThreadReply(BaseModel):
    findings: Annotated[list[ProposedFinding], Listed, Field(json_schema_extra={"maxItems": _MOST_FINDINGS})]
    suggested_focus: Annotated[str, BeforeValidator(_read_text)] = Field(
        default="", json_schema_extra={"maxLength": _LONGEST_FOCUS}
    )

    @model_validator(mode="before")
    @classmethod
    def _may_be_a_bare_list(cls, data: object) -> object:
        """Accepts a list of findings without the object around it."""
        if isinstance(data, list):
            return {"findings": data}
        return data


@dataclass(frozen=True)
class ThreadResult:
    """What one thread's model made of one batch of signals."""

    thread: str
    findings: list[Finding]
    ungrounded: int
    """How many of its findings were dropped because the evidence did not back them up."""
    focus: str
    """What it suggests attending to next."""


def is_due(context: Context, subconscious: Subconscious, thread: str, *, urgent: bool = False) -> bool:
    """Says whether to ask the thread's model now. Signals gather into batches, unless there is cause to hurry."""
    if not context.agent.ready(thread):
        return False
    state = subconscious.thread_state.get(thread)
    if state is None:
        return True
    if state.position >= context.world.log.head:
        return False
    if urgent or context.requested_job == "tick" or state.looked_at is None:
        return True
    return context.now >= state.looked_at + context.settings.tick.batch_every


def ask_due_threads(context: Context, subconscious: Subconscious, *, urgent: bool) -> list[ThreadResult]:
    """Asks the models of all threads that are due, at the same time. `urgent` hurries only the Watcher.

    A thread whose call fails has no result and keeps its position, so its evidence waits for the next run.
    """
    prompts = _evidence_for_due_threads(context, subconscious, urgent=urgent)
    if not prompts:
        return []
    _add_recalled_passages(context, prompts)
    calls = {}
    with ThreadPoolExecutor(len(prompts)) as pool:
        for thread, prompt in prompts.items():
            placeholders = _placeholders(subconscious, thread, context.feedback())
            calls[thread] = pool.submit(_ask, context.agent, thread, prompt, placeholders)
    replies = {thread: call.result() for thread, call in calls.items()}
    return [_check_reply(thread, prompts[thread], reply) for thread, reply in replies.items() if reply]


def _evidence_for_due_threads(
    context: Context, subconscious: Subconscious, *, urgent: bool
) -> dict[str, PromptEvidence]:
    """Returns each due thread's evidence. A thread that none of the new signals concerns is moved past them."""
    world = context.world
    prompts = {}
    for thread in THREADS:
        if not is_due(context, subconscious, thread, urgent=urgent and thread == "watcher"):
            continue
        state = subconscious.thread(thread)
        new = new_signals_for(thread, world, state.position)
        if new:
            # Seeded by the evidence, so that a run that starts again builds the same prompt.
            rng = random.Random(f"{thread}:{new[-1].id}")
            prompts[thread] = choose_evidence(thread, world, new, int(state.novelty_pressure), rng)
        else:
            state.position = world.log.head
    return prompts


def _add_recalled_passages(context: Context, prompts: dict[str, PromptEvidence]) -> None:
    """Adds to each prompt what the bot already knows about its new signals."""
    with open_index_for_prompts(context.store, context.settings.zone, context.now) as search_index:
        for prompt in prompts.values():
            new_texts = [prompt.texts[label] for label in sorted(prompt.new_labels)]
            prompt.lines += search_index.prompt_lines(new_texts, _MOST_RECALLED_PASSAGES)


def _ask(agent: Agent, thread: str, prompt: PromptEvidence, placeholders: dict[str, str]) -> ThreadReply | None:
    return agent.ask(thread, prompt.lines, ThreadReply, placeholders)


def _placeholders(subconscious: Subconscious, thread: str, feedback: FeedbackWeights) -> dict[str, str]:
    """Returns the values that fill the placeholders in the thread's persona."""
    state = subconscious.thread(thread)
    past_summaries = _summaries(state.last_findings)[:_MOST_PAST_FINDINGS]
    return {
        "SUBCONSCIOUS": _bullets([entry.summary for entry in subconscious.entries()]),
        "THREAD_HISTORY": "\n".join([_bullets(past_summaries), *feedback.track_record(thread)]),
        "FOCUS_HINT": one_line(state.focus_hint or "No specific focus"),
        "NOVELTY_PRESSURE": str(int(state.novelty_pressure)),
    }


def _summaries(last_findings: Any) -> list[Any]:
    """Returns the summaries of a thread's last findings. Others write that file too, so any shape is accepted."""
    findings = last_findings if isinstance(last_findings, list) else [last_findings]
    return [finding.get("summary", "") if isinstance(finding, dict) else finding for finding in findings]


def _bullets(values: list[Any]) -> str:
    lines = [f"- {shorten(one_line(str(value)), _LONGEST_BULLET)}" for value in values if value]
    return "\n".join(lines) or "(nothing)"


def _check_reply(thread: str, prompt: PromptEvidence, reply: ThreadReply) -> ThreadResult:
    """Turns the most important proposals into findings, and counts those that the evidence does not back up."""
    proposals = sorted(reply.findings, key=lambda proposal: proposal.importance, reverse=True)[:_MOST_FINDINGS]
    findings = []
    for proposal in proposals:
        finding = _finding_if_grounded(thread, prompt, proposal)
        if finding is not None:
            findings.append(finding)
    return ThreadResult(
        thread=thread,
        findings=findings,
        ungrounded=len(proposals) - len(findings),
        focus=shorten(one_line(reply.suggested_focus), _LONGEST_FOCUS),
    )


def _finding_if_grounded(thread: str, prompt: PromptEvidence, proposal: ProposedFinding) -> Finding | None:
    """Returns the proposal as a finding, if one of its valid citations is of something new."""
    summary = shorten(one_line(proposal.summary), _LONGEST_SUMMARY)
    labels = _valid_citations(prompt, proposal.evidence, summary)
    if prompt.new_labels.isdisjoint(labels):
        return None
    cited = [prompt.evidence[label] for label in labels]
    anchors = sorted({evidence.subject for evidence in cited})
    return Finding(
        id=ModelFinding().finding_id(" ".join(anchors)),
        rule=ModelFinding.name,
        thread=thread,
        repo=cited[0].repo,
        origin="model",
        summary=summary,
        importance=proposal.importance,
        anchors=anchors,
        evidence=cited,
        since=max(evidence.at for evidence in cited),
    )


def _valid_citations(prompt: PromptEvidence, cited_keys: list[str], summary: str) -> list[str]:
    """Returns the cited labels that were in the prompt, and whose text shares a key term with the summary."""
    labels_by_key = {label_key(label): label for label in prompt.evidence}
    labels = dict.fromkeys(labels_by_key[key] for key in cited_keys if key in labels_by_key)
    summary_terms = key_terms(summary)
    return [label for label in labels if summary_terms & key_terms(prompt.texts[label])]
