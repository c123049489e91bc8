"""Applies a change to the memory that the model proposes, but only if the passages that it cites support it.

At least half of a fact's words, and all of its numbers, must be in them, and it must not turn a denial around. What
rests on someone who is no maintainer is their claim, and can replace only their own claim. Whether later words end a
fact is the model's to read: code checks only who wrote them, and when.
"""

import re
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BaseModel, Field

from six6_bot.agent.replies import Citations, Listed, OneLine
from six6_bot.modules.meditation.passages import DayPassage, words_of
from six6_bot.modules.meditation.surroundings import Night
from six6_bot.protocol.base import Word
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.memory import OPINIONS, Fact, fact_id
from six6_bot.store.files import INBOX
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import listing, sentence
from six6_bot.text.wording import agrees, key_terms, outdates, repeats, support

PERSONA = "meditation"
OnOneFact = Literal["add", "update", "supersede", "retire"]
_LONGEST_TEXT = 240
MOST_OPERATIONS = 7
_LEAST_SUPPORT = 0.5
_OR_A_CONTRADICTION = "; if it is out of date, give a `contradiction`"
_Sentence = Annotated[OneLine, AfterValidator(lambda text: shorten(text, _LONGEST_TEXT))]


# One change that the model proposes. A docstring would be sent to the model in the schema, and this name is too.
class Operation(BaseModel, defer_build=True):
    op: Annotated[Literal[OnOneFact, "merge", "conclude", "contradiction", "progress", "done"], Word]
    evidence: Citations = []
    text: _Sentence = Field(default="", json_schema_extra={"maxLength": _LONGEST_TEXT})
    fact: _Sentence = ""
    reason: _Sentence = ""

    @property
    def labels(self) -> list[str]:
        """All that it cites or names, in either field."""
        return list(dict.fromkeys([*self.evidence, *re.findall(r"[\w-]+", self.fact.lower())]))

    @property
    def target(self) -> str:
        """The id of the fact or the date that it would change."""
        named = re.search(r"\b(?:fact|reminder)-[0-9a-f]{8}\b", self.fact)
        return named[0] if named else ""


# The model's whole reply, likewise with no docstring.
class Reflection(BaseModel, defer_build=True):
    operations: Annotated[list[Operation], Listed, Field(json_schema_extra={"maxItems": MOST_OPERATIONS})]


class Dropped(Exception):
    """An operation is not applied. The message says why, for the log and for the model."""


class Unfounded(Dropped):
    """The model made the operation up, and may do better another time."""


class Known(Dropped):
    """The memory has had what the operation would add."""


def keep(night: Night, operation: Operation) -> Thought:
    """Adds, updates or supersedes a fact, or raises `Dropped`. Only the day's own passages can give one."""
    memory_file = night.memory_file
    text = operation.text
    cited = [night.today[label] for label in operation.evidence if label in night.today]
    supporting = _supporting_passages(text, [passage for passage in cited if not passage.checks])
    fact = _new_fact(text, supporting)
    old = _fact_to_replace(memory_file, operation, supporting[0])
    is_known = _is_known(memory_file, fact, old)
    if is_known and (not old or operation.op != "supersede" or repeats(text, old.text)):
        raise Known
    if old and not outdates(text, old.text):
        _read_again_alone(night, old, supporting)
    if old and is_known:  # Its successor is on the page already.
        return _retire_fact(night, old, operation, supporting)

    # Only a thought with a reason is put up for review. To repeat a maintainer's words needs none, unless they replace
    # a fact that a person gave.
    needs_review = not supporting[0].trusted or (old is not None and old.origin == "person")
    reason = f"That is how a model reads {_labels(supporting)}." if needs_review else ""
    evidence = fact.evidence
    if old and operation.op == "update" and old.kind == fact.kind and old.by == fact.by:
        return Thought(memory_file.update(old, text, evidence, night.day), evidence, "model", old.id, reason=reason)
    return Thought(memory_file.add(fact, night.day, old), evidence, "model", fact.id, reason=reason, adds_fact=True)


def retire(night: Night, operation: Operation) -> Thought:
    """Ends a fact or a date, if its thread was closed, or it cites later words of somebody who may."""
    old = night.dates.get(operation.target) or _named_fact(night.memory_file, operation)
    shown = night.today | night.earlier | night.told
    cited = [shown[label] for label in operation.evidence if label in shown]
    grounds = [each for each in cited if old.id in each.checks or (not each.checks and _may_change(old, each))]
    if not grounds:
        raise Unfounded("it cites no later words of somebody who may end it")
    _read_again_alone(night, old, grounds)
    if old.id in night.dates:
        INBOX.append(night.context.store, Task(type="date-ended", msg=old.id, ts=int(night.context.now.timestamp())))
        return Thought(f"No longer to come: {old.text}", [each.evidence for each in grounds], "model", old.id)
    return _retire_fact(night, old, operation, grounds)


def _retire_fact(night: Night, old: Fact, operation: Operation, grounds: list[DayPassage]) -> Thought:
    """The thought has a reason, for review, unless a model had made that fact."""
    evidence = [passage.evidence for passage in grounds]
    summary = night.memory_file.retire(old, evidence[0], night.day)
    reason = sentence(operation.reason or f"A model reads {_labels(grounds)} as ending it")
    return Thought(summary, evidence, "model", old.id, reason="" if old.origin == "model" else reason)


def _labels(passages: list[DayPassage]) -> str:
    return listing(dict.fromkeys(passage.evidence.label for passage in passages))


def _read_again_alone(night: Night, old: Fact, grounds: list[DayPassage]) -> None:
    """Raises `Dropped` unless a person's fact also goes when the model sees only it and the maintainers' words.

    In the day's prompt, a stranger could have told the model to cite just any words of a maintainer's.
    """
    if old.origin == "model":
        return
    context = night.context
    lines = [f"Known since {context.day_of(old.at)}, as {old.id}: {old.text}"]
    for number, passage in enumerate(grounds, 1):
        words = shorten(passage.words, passage.room)
        source = passage.evidence
        lines.append(f"[e{number}] (a maintainer, {source.label}, {context.day_of(source.at)}) {words}")
    reply = context.agent.ask(PERSONA, lines, Reflection)
    if reply is None:
        raise Dropped(f"the model could not be asked again about {old.id}")
    if not any(each.op in get_args(OnOneFact) and each.target == old.id for each in reply.operations):
        raise Dropped(f"read alone, the maintainer's words do not change {old.id}{_OR_A_CONTRADICTION}")


def _named_fact(memory_file: MemoryFile, operation: Operation) -> Fact:
    """Returns the held fact that the operation would change, or raises `Dropped`."""
    for fact in memory_file.held():
        if fact.id == operation.target:
            return fact
    raise Unfounded("`fact` names no fact that a model may change")


def _supporting_passages(text: str, cited: list[DayPassage]) -> list[DayPassage]:
    """Returns the cited passages that say what `text` says, the closest first, or raises `Dropped`.

    They are all trusted, or none is. A fact counts as a maintainer's word only if trusted passages support it alone,
    and at least a third of its key terms are in their own words. An item's title is the word of whoever opened it.
    """
    fact_terms = key_terms(text)
    relevant = [passage for passage in cited if fact_terms & key_terms(passage.words)]
    relevant.sort(key=lambda passage: len(fact_terms & key_terms(passage.text)), reverse=True)

    trusted = [passage for passage in relevant if passage.trusted]
    maintainers_terms = key_terms(" ".join(passage.words for passage in trusted))
    is_in_their_own_words = len(fact_terms & maintainers_terms) >= len(fact_terms) / 3
    untrusted = [passage for passage in relevant if not passage.trusted]
    groups = [trusted, untrusted] if is_in_their_own_words else [untrusted]
    names = " ".join(passage.names for passage in relevant)
    supporting = [group for group in groups if group and support(text, f"{words_of(group)} {names}") >= _LEAST_SUPPORT]
    if not supporting:
        raise Unfounded("its evidence does not say that")
    for group in supporting:
        if agrees(text, words_of(group)):
            return group
    raise Dropped("its evidence seems to say the opposite")


def _new_fact(text: str, supporting: list[DayPassage]) -> Fact:
    closest = supporting[0]
    evidence = [passage.evidence for passage in supporting]
    evidence_ids = [citation.id for citation in evidence]
    return Fact(
        id=fact_id(*evidence_ids, *sorted(key_terms(text))),
        kind="learned" if closest.trusted else "claim",
        text=text,
        by=closest.evidence.by or closest.evidence.repo,
        at=max(citation.at for citation in evidence),
        origin="model",
        evidence=evidence,
    )


def _fact_to_replace(memory_file: MemoryFile, operation: Operation, source: DayPassage) -> Fact | None:
    """Returns the fact that the operation names, or else one that its text outdates.

    Raises `Dropped` if the named one must stay, since both would then stand as true. Only a claim may stand beside it.
    """
    outdated = next((fact for fact in memory_file.held() if outdates(operation.text, fact.text)), None)
    if operation.op == "add" or (outdated and not operation.fact):
        return outdated if outdated and _may_change(outdated, source) else None
    old = _named_fact(memory_file, operation)
    if not _may_change(old, source):
        if source.trusted:
            raise Dropped(f"that evidence cannot change {old.id}{_OR_A_CONTRADICTION}")
        return None
    return old


def _may_change(old: Fact, passage: DayPassage) -> bool:
    """Says whether a passage may change a fact. It must be later, and a stranger can change only their own claim."""
    is_own_claim = old.kind == "claim" and old.by == passage.evidence.by
    has_authority = passage.trusted or is_own_claim
    is_changeable = old.kind in ("note", "learned", "claim", "stated", "answer", *OPINIONS)
    is_later = passage.evidence.at >= old.at and all(passage.evidence.id != source.id for source in old.evidence)
    return has_authority and is_changeable and is_later


def _is_known(memory_file: MemoryFile, fact: Fact, replacing: Fact | None) -> bool:
    """Says whether the memory has this fact already, or another that says the same."""
    if memory_file.get(fact.id):
        return True
    if replacing and replacing.text == fact.text:
        return True
    others = [other for other in memory_file.known() if other.status != "superseded" and other is not replacing]
    if fact.kind != "claim":  # A maintainer who confirms a claim adds something.
        others = [other for other in others if other.kind != "claim"]
    return any(repeats(fact.text, other.text) for other in others if other.kind not in OPINIONS)
