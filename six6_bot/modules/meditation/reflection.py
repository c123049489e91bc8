"""The model's look at one day. It proposes operations, and each is applied only if the day's evidence bears it out."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from six6_bot.agent.replies import Citations, Line, Listed
from six6_bot.modules import Context
from six6_bot.modules.meditation.days import Day
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.memory import Fact, fact_id
from six6_bot.protocol.signals import LOCAL, Signal
from six6_bot.recall.search_index import for_prompts
from six6_bot.store.memory_file import FACT_ID, MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.wording import agrees, key_terms, outdates, repeats, support, tells_of_an_end

PERSONA = "meditation"
_BATCH_CHARACTERS = 6000
_MOST_BATCHES = 3
_MOST_OPERATIONS = 5
_LONGEST_TEXT = 240
_LONGEST_SOURCE = 400
_SHORTEST_COMMENT = 30
_KNOWN, _LOOKED_UP = 8, 30
_BORNE_OUT = 0.5


class Operation(BaseModel):
    op: Annotated[Literal["add", "update", "supersede", "retire"], BeforeValidator(lambda op: str(op).strip().lower())]
    evidence: Citations = []
    text: Line = Field(default="", json_schema_extra={"maxLength": _LONGEST_TEXT})
    fact: Line = ""


class Reflection(BaseModel):
    operations: Annotated[list[Operation], Listed, Field(json_schema_extra={"maxItems": _MOST_OPERATIONS})]


@dataclass(frozen=True)
class Source:
    evidence: Evidence
    text: str
    trusted: bool


@dataclass
class Outcome:
    answered: bool = True
    founded: int = 0
    unfounded: int = 0
    thoughts: list[Thought] = field(default_factory=list)


def batches(context: Context, memory_file: MemoryFile, day: Day) -> list[list[Source]]:
    """People's notes first, then maintainers' words. Others' reports only fill the first batch up."""
    signals = [signal for signal in day.signals if _is_worth_reading(signal)]
    if not day.notes and not any(signal.by_maintainer or signal.kind == "comment" for signal in signals):
        return []  # That something was reported is no lasting fact.
    sources = [Source(note.as_evidence(context.settings.zone), note.text, True) for note in day.notes]
    signals.sort(key=lambda signal: (not signal.by_maintainer, signal.kind == "commit", -len(signal.excerpt[:200])))
    for signal in signals:
        title = item.title if (item := context.world.item(signal.subject)) else signal.title
        text = f"{title} | {signal.excerpt}".strip(" |")
        sources.append(Source(context.world.cite(signal, title), text, signal.by_maintainer))
    used = {item.id for fact in memory_file.known() for item in fact.evidence}
    found: list[list[Source]] = [[]]
    for source in (source for source in sources if source.evidence.id not in used):
        if sum(len(_shown(other)) for other in found[-1]) >= _BATCH_CHARACTERS:
            if len(found) == _MOST_BATCHES or not source.trusted:
                break
            found.append([])
        found[-1].append(source)
    return [batch for batch in found if batch]


def _is_worth_reading(signal: Signal) -> bool:
    """Not what is said to the bot or in its local tracker, which is mostly an echo of its own words."""
    if signal.background or signal.trust == "bot" or signal.repo == LOCAL or signal.is_addressed_to_bot:
        return False
    if signal.kind == "comment":
        return len(signal.excerpt) >= _SHORTEST_COMMENT
    return signal.kind in ("issue", "pull", "release", "commit", "revert")


def _shown(source: Source) -> str:
    who = "a maintainer" if source.trusted else "a user"
    return f"({who}, {source.evidence.label}) {shorten(one_line(source.text), _LONGEST_SOURCE)}"


def reflect(context: Context, memory_file: MemoryFile, day: Day, batches: list[list[Source]]) -> Outcome:
    outcome = Outcome()
    for place, batch in enumerate(batches):
        if place and not context.agent.budget.half_left:
            break
        memory_file.save(context.settings.memory.max_characters)
        with for_prompts(context.store, context.settings.zone, context.now) as search_index:
            texts = [source.text[:_LONGEST_SOURCE] for source in batch[:_LOOKED_UP]]
            known = search_index.context(texts, _KNOWN, without={note.id for note in day.notes})
        labelled = {f"e{number}": source for number, source in enumerate(batch, 1)}
        lines = [f"The day is {day.date}.", *known, *(f"[{key}] {_shown(source)}" for key, source in labelled.items())]
        answer = context.agent.ask(PERSONA, lines, Reflection)
        if answer is None:
            outcome.answered = False
            break
        for operation in answer.operations[:_MOST_OPERATIONS]:
            cited = [labelled[key] for key in dict.fromkeys(operation.evidence) if key in labelled]
            thoughts = _apply(memory_file, day, operation, cited)
            outcome.founded += thoughts is not None
            outcome.unfounded += thoughts is None
            outcome.thoughts += thoughts or []
    return outcome


def _apply(memory_file: MemoryFile, day: Day, operation: Operation, cited: list[Source]) -> list[Thought] | None:
    """Nothing if the operation is unfounded, and no thought if it is sound but changes nothing."""
    named = FACT_ID.search(operation.fact)
    old = next((fact for fact in memory_file.held() if named and fact.id == named[0]), None)
    if operation.op == "retire":
        return _retire(memory_file, day, old, cited)
    text = shorten(operation.text, _LONGEST_TEXT)
    if not (backing := _backing(text, cited)):
        return None
    evidence = [source.evidence for source in backing]
    fact = Fact(
        id=fact_id(*(item.id for item in evidence), *sorted(key_terms(text))),
        kind="learned" if backing[0].trusted else "claim",
        text=text,
        by=evidence[0].by or evidence[0].repo,
        at=max(item.at for item in evidence),
        origin="model",
        evidence=evidence,
    )
    if operation.op == "add" or old is None:
        old = next((other for other in memory_file.held() if outdates(text, other.text)), None)
    if old and not (_may_change(old, fact.kind == "learned", evidence[0]) and _is_about(old, text)):
        old = None
    others = [other for other in memory_file.known() if other.status != "superseded" and other is not old]
    if memory_file.get(fact.id) or (old and old.text == text) or any(_adds_nothing(fact, other) for other in others):
        return []
    if old and operation.op == "update" and (old.kind, old.by) == (fact.kind, fact.by):
        return [Thought(memory_file.update(old, text, evidence, day.date), evidence, "model", old.id)]
    return [Thought(memory_file.add(fact, day.date, old), evidence, "model", fact.id)]


def _backing(text: str, cited: list[Source]) -> list[Source]:
    """The sources that say it. It is a maintainer's word only if maintainers' sources bear it out alone.

    A thread's title is its opener's word, so a comment has to say something of the fact itself.
    """
    relevant = [source for source in cited if key_terms(text) & key_terms(source.text.rpartition(" | ")[2])]
    relevant.sort(key=lambda source: -len(key_terms(text) & key_terms(source.text)))
    trusted = [source for source in relevant if source.trusted]
    in_own_words = " ".join(source.text.rpartition(" | ")[2] for source in trusted)
    others = [source for source in relevant if not source.trusted]
    for sources in (
        trusted if 3 * len(key_terms(text) & key_terms(in_own_words)) >= len(key_terms(text)) else [],
        others,
    ):
        said = "\n".join(f"{source.evidence.label} {source.text}" for source in sources)
        if sources and support(text, said) >= _BORNE_OUT and agrees(text, said):
            return sources
    return []


def _retire(memory_file: MemoryFile, day: Day, old: Fact | None, cited: list[Source]) -> list[Thought] | None:
    for source in cited:
        ends_it = old and _is_about(old, source.text) and tells_of_an_end(source.text)
        if old and ends_it and _may_change(old, source.trusted, source.evidence):
            return [Thought(memory_file.retire(old, source.evidence, day.date), [source.evidence], "model", old.id)]
    return None


def _may_change(old: Fact, trusted: bool, evidence: Evidence) -> bool:
    """Only by something newer, and a stranger can take back nothing but their own claim."""
    has_say = trusted or (old.kind == "claim" and old.by == evidence.by)
    return has_say and old.kind in ("note", "learned", "claim") and evidence.at >= old.at


def _is_about(old: Fact, text: str) -> bool:
    return len(key_terms(old.text) & key_terms(text)) >= min(2, max(1, len(key_terms(old.text)) // 2))


def _adds_nothing(fact: Fact, other: Fact) -> bool:
    """A maintainer who confirms a claim does add something."""
    return repeats(fact.text, other.text) and (other.kind != "claim" or fact.kind == "claim")
