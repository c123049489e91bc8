"""The form of a thinking thread's reply, and the check that keeps only what the evidence backs up."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, tzinfo
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from six6_bot.agent.ideas import IdeaFields
from six6_bot.agent.replies import Citations, Listed, OneLine, label_key, read_importance
from six6_bot.modules.tick.prompt_evidence import PromptEvidence
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.seeds import Idea
from six6_bot.protocol.subconscious import Entry
from six6_bot.protocol.work import OWN_FILES, Step
from six6_bot.rules.importance import NOTABLE
from six6_bot.rules.model_finding import ModelFinding
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import listing
from six6_bot.text.wording import key_terms, rewords

_MOST_FINDINGS = 3
_LONGEST_SUMMARY = 280
_LONGEST_FOCUS = 100
_LEAST_SHARE_PROMISED = 0.5


# The classes of a reply have no docstrings, which would be sent to the model. Their names are.
class ProposedFinding(BaseModel, defer_build=True):
    evidence: Citations
    summary: Annotated[OneLine, Field(json_schema_extra={"maxLength": _LONGEST_SUMMARY})]
    reason: OneLine = ""
    importance: Annotated[int, Field(ge=1, le=10), BeforeValidator(read_importance)]

    @model_validator(mode="before")
    @classmethod
    def _may_cite_nothing(cls, data: object) -> object:
        """Accepts a finding with no evidence. It is then dropped and logged, which is cheaper than asking again."""
        if isinstance(data, dict) and "summary" in data:
            return {"evidence": []} | data
        return data


class FindingOrPromise(ProposedFinding):
    due: OneLine = ""


class FindingOrIdea(IdeaFields, ProposedFinding):
    pass


F = TypeVar("F", bound=ProposedFinding)


class ThreadReply(BaseModel, Generic[F], defer_build=True):
    findings: Annotated[list[F], Listed, Field(json_schema_extra={"maxItems": _MOST_FINDINGS})]
    suggested_focus: OneLine = Field(default="", json_schema_extra={"maxLength": _LONGEST_FOCUS})

    @model_validator(mode="before")
    @classmethod
    def _may_be_a_bare_list(cls, data: object) -> object:
        """Accepts a list of findings without the object around it."""
        if isinstance(data, list):
            return {"findings": data}
        return data


def reply_type(persona: str) -> type[ThreadReply[Any]]:
    """Returns the form of this persona's reply. Each is offered only the fields that it has a use for."""
    if persona == "dreamer":
        return ThreadReply[FindingOrIdea]
    if persona == "watcher":
        return ThreadReply[ProposedFinding]
    return ThreadReply[FindingOrPromise]


@dataclass
class ThreadResult:
    """What one persona's model made of one batch of signals."""

    persona: str
    focus: str
    """What it suggests attending to next."""
    rechecked_ids: set[str | int]
    entries: list[Entry] = field(default_factory=list)
    reasons: dict[str | int, str] = field(default_factory=dict)
    """How the evidence shows each entry, by its id."""
    tasks: list[Task] = field(default_factory=list)
    """Its ideas and the promises that it found, which other modules keep."""
    dropped: list[Thought] = field(default_factory=list)
    ungrounded: int = 0


def check_reply(
    persona: str, prompt: PromptEvidence, steps: list[Step], reply: ThreadReply[Any], zone: tzinfo, held: list[str]
) -> ThreadResult:
    """Turns the most important proposals into findings and tasks, and says why each of the others was dropped.

    `held` has the summaries of the subconscious's entries that the model was reminded of.
    """
    result = ThreadResult(persona, shorten(reply.suggested_focus, _LONGEST_FOCUS), prompt.rechecked_ids)
    proposals: list[ProposedFinding] = sorted(reply.findings, key=lambda proposal: -proposal.importance)
    for place, proposal in enumerate(proposals):
        summary = shorten(proposal.summary, _LONGEST_SUMMARY)
        cited = _valid_citations(prompt, steps, proposal)
        is_news = any(evidence.label in prompt.new_labels for evidence in cited)
        is_meant_as_news = is_news or not set(map(label_key, prompt.new_labels)).isdisjoint(proposal.evidence)
        if place >= _MOST_FINDINGS:
            result.dropped.append(Thought.dropped(f"a reply has room for {_MOST_FINDINGS}", summary, cited))
        elif idea := _as_idea(proposal, cited, held, is_news=is_meant_as_news):
            result.tasks.append(Task(type="idea", source=persona, idea=idea))
        elif not is_news:
            reason = "it rests on nothing new" if cited else "nothing that the model was shown supports it"
            result.dropped.append(Thought.dropped(reason, summary, cited))
            result.ungrounded += 1
        elif task := _as_promise(persona, prompt, proposal, cited, zone):
            result.tasks.append(task)
        else:
            entry = _as_entry(persona, summary, proposal.importance, cited, prompt.world.journal.head)
            result.entries.append(entry)
            result.reasons[entry.id] = shorten(proposal.reason, _LONGEST_SUMMARY) or _bare_reason(entry)
    return result


def _valid_citations(prompt: PromptEvidence, steps: list[Step], proposal: ProposedFinding) -> list[Evidence]:
    """Returns what the proposal cites or names, if the prompt or a tool showed it and it bears on the summary."""
    shown: dict[str, tuple[Evidence, str]] = {}
    for step in steps:
        from_outside = [source for source in step.sources if source.subject != OWN_FILES]
        shown |= {label_key(source.label): (source, step.result) for source in from_outside}
    shown |= {label_key(label): (evidence, prompt.texts[label]) for label, evidence in prompt.evidence.items()}
    named = re.findall(r"(?<![\w/])#(\d+)", proposal.summary)
    summary_terms = key_terms(proposal.summary)
    cited = [shown[key] for key in dict.fromkeys([*proposal.evidence, *named]) if key in shown]
    return [evidence for evidence, text in cited if summary_terms & key_terms(_without_details(text))]


def _without_details(text: str) -> str:
    """Drops the bracket that starts a thread's text. Its words, such as "issue" and "open", are in every one."""
    return text.partition(") ")[2] if text.startswith("(") else text


def _as_idea(proposal: ProposedFinding, cited: list[Evidence], held: list[str], *, is_news: bool) -> Idea | None:
    """Returns the idea in a proposal of the Dreamer's. It may rest on older evidence alone.

    With no `topic` it counts as an idea only if it is no remark on the news, and does not just repeat a held thought.
    """
    if not isinstance(proposal, FindingOrIdea) or not cited or proposal.importance < NOTABLE:
        return None
    if not proposal.topic and (is_news or any(rewords(proposal.summary, summary) for summary in held)):
        return None
    return proposal.as_idea(proposal.summary, cited)


def _as_promise(
    persona: str, prompt: PromptEvidence, proposal: ProposedFinding, cited: list[Evidence], zone: tzinfo
) -> Task | None:
    """Returns the task for a maintainer's promise, or None for an ordinary finding.

    A promise comes back days later with no second look, so it must keep to what was said. A summary that goes beyond
    that is the model's own view, which is shown now and fades, whatever day it names.
    """
    promises = [prompt.maintainers_words[each.label] for each in cited if each.label in prompt.maintainers_words]
    claimed = key_terms(proposal.summary) - key_terms("promised")
    said = key_terms(" ".join(prompt.texts[each.label] for each in promises))
    keeps_to_it = len(claimed & said) >= _LEAST_SHARE_PROMISED * len(claimed)
    if isinstance(proposal, FindingOrPromise) and promises and keeps_to_it:
        with suppress(ValueError, OverflowError):
            due = datetime.combine(date.fromisoformat(proposal.due[: len("YYYY-MM-DD")]), time(), zone)
            text = shorten(proposal.summary, _LONGEST_SUMMARY)
            return Task(type="remind", source=persona, msg=text, cause=promises[0], due=due)
    return None


def _bare_reason(entry: Entry) -> str:
    labels = listing(dict.fromkeys(piece.label for piece in entry.evidence))
    return f"That is how a model reads {labels}. It rates this {entry.importance} of 10."


def _as_entry(persona: str, summary: str, importance: int, cited: list[Evidence], read_up_to: int) -> Entry:
    # A web page or a file has no subject of its own, so it cannot tell one matter from another.
    anchors = sorted({evidence.subject for evidence in cited if evidence.seq or evidence.number})
    return Entry(
        id=ModelFinding().finding_id(" ".join([*anchors, *sorted(key_terms(summary))])),
        source=persona,
        repo=cited[0].repo,
        origin="model",
        summary=summary,
        importance=importance,
        anchors=anchors,
        evidence=cited,
        read_up_to=read_up_to,
    )
