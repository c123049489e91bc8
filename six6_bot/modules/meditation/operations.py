"""Applies a change to the memory that the model proposes, but only if the passages that it cites support it.

At least half of a fact's words, and all of its numbers, must be in them, and it must not turn a denial around. What
rests on someone who is no maintainer is their claim, and can replace only their own claim.
"""

import re
from datetime import date
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, Field

from six6_bot.agent.replies import Citations, OneLine
from six6_bot.modules.meditation.passages import DayPassage, words_of
from six6_bot.protocol.base import Word
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.memory import OPINIONS, Fact, fact_id
from six6_bot.store.memory_file import FACT_ID, MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import listing
from six6_bot.text.times.notes import coming_dates
from six6_bot.text.wording import agrees, key_terms, outdates, repeats, says_it_ended, support, versions

OnOneFact = Literal["add", "update", "supersede", "retire"]
OnSeveral = Literal["merge", "conclude", "contradiction", "progress", "done"]
"""Each of these is a method of `Synthesis`."""
ON_ONE_FACT = get_args(OnOneFact)
KNOWN_ALREADY = "it is known already, or was forgotten"
LONGEST_TEXT = 240
_LEAST_SUPPORT = 0.5
_MOST_SHARED_TERMS_NEEDED = 2
_OR_A_CONTRADICTION = "; if it is out of date, give a `contradiction`"


# One change that the model proposes. A docstring would be sent to the model in the schema, and this name is too.
class Operation(BaseModel, defer_build=True):
    op: Annotated[Literal[OnOneFact, OnSeveral], Word]
    evidence: Citations = []
    text: OneLine = Field(default="", json_schema_extra={"maxLength": LONGEST_TEXT})
    fact: OneLine = ""
    reason: OneLine = ""

    @property
    def labels(self) -> list[str]:
        """All that it cites or names, in either field."""
        return list(dict.fromkeys([*self.evidence, *re.findall(r"[\w-]+", self.fact.lower())]))


class Dropped(Exception):
    """An operation is not applied. `is_unfounded` says that the model made it up, and may do better next time."""

    def __init__(self, reason: str, *, is_unfounded: bool = False) -> None:
        self.reason = reason
        self.is_unfounded = is_unfounded


def apply(memory_file: MemoryFile, day: date, operation: Operation, cited: list[DayPassage]) -> Thought:
    """Applies an operation, or raises `Dropped`."""
    if operation.op == "retire":
        return _retire(memory_file, day, operation, cited)
    text = shorten(operation.text, LONGEST_TEXT)
    supporting = _supporting_passages(text, [passage for passage in cited if not passage.checks])
    fact = _new_fact(text, supporting)
    old = _fact_to_replace(memory_file, operation, text, supporting[0])
    if _is_known(memory_file, fact, old):
        if old and operation.op == "supersede" and not repeats(text, old.text):
            return _end(memory_file, day, old, supporting[0])  # Its successor is on the page already.
        raise Dropped(KNOWN_ALREADY)

    evidence = [passage.evidence for passage in supporting]
    # To repeat a maintainer's words is no thought, so it has no reason.
    labels = listing(dict.fromkeys(source.label for source in evidence))
    reason = "" if supporting[0].trusted else f"That is how a model reads {labels}."
    if old and operation.op == "update" and old.kind == fact.kind and old.by == fact.by:
        return Thought(memory_file.update(old, text, evidence, day), evidence, "model", old.id, reason=reason)
    return Thought(memory_file.add(fact, day, old), evidence, "model", fact.id, reason=reason, adds_fact=True)


def _retire(memory_file: MemoryFile, day: date, operation: Operation, cited: list[DayPassage]) -> Thought:
    """Retires the named fact, if its thread was closed, or a cited passage ends it and its author may do that."""
    old = _named_fact(memory_file, operation)
    for passage in cited:
        if old.id in passage.checks or (_ends(old, passage) and _may_change(old, passage)):
            return _end(memory_file, day, old, passage)
    raise Dropped("nobody who may has said that it has ended", is_unfounded=True)


def _ends(old: Fact, passage: DayPassage) -> bool:
    """Says whether a passage may end a fact. A person's standing rule needs words that say so.

    A plan ends by being carried out, of which any words may tell. So a model is believed about its own facts, and about
    one that names a day to come, or the version of a release, a commit or a note.
    """
    if passage.checks or not _is_about(old, passage.text):
        return False
    is_version_out = not passage.evidence.number and bool(versions(old.text) & versions(passage.text))
    may_be_a_plan = is_version_out or bool(coming_dates(old.text, old.at))
    return may_be_a_plan or old.origin == "model" or says_it_ended(passage.text)


def _end(memory_file: MemoryFile, day: date, old: Fact, passage: DayPassage) -> Thought:
    summary = memory_file.retire(old, passage.evidence, day)
    reason = f"A model reads {passage.evidence.label} as ending it."
    return Thought(summary, [passage.evidence], "model", old.id, reason=reason)


def _named_fact(memory_file: MemoryFile, operation: Operation) -> Fact:
    """Returns the held fact whose id the operation gives first, or raises `Dropped`."""
    named = FACT_ID.findall(operation.fact)[:1]
    for fact in memory_file.held():
        if fact.id in named:
            return fact
    raise Dropped("`fact` names no fact that a model may change", is_unfounded=True)


def _supporting_passages(text: str, cited: list[DayPassage]) -> list[DayPassage]:
    """Returns the cited passages that say what `text` says, the closest first, or raises `Dropped`.

    They are all trusted, or none is. A fact counts as a maintainer's word only if trusted passages support it alone,
    and at least a third of its key terms are in their own words. An item's title is the word of whoever opened it.
    """
    fact_terms = key_terms(text)
    relevant = [passage for passage in cited if fact_terms & key_terms(passage.text_without_title)]
    relevant.sort(key=lambda passage: len(fact_terms & key_terms(passage.text)), reverse=True)

    trusted = [passage for passage in relevant if passage.trusted]
    maintainers_terms = key_terms(" ".join(passage.text_without_title for passage in trusted))
    is_in_their_own_words = len(fact_terms & maintainers_terms) >= len(fact_terms) / 3
    untrusted = [passage for passage in relevant if not passage.trusted]
    groups = [trusted, untrusted] if is_in_their_own_words else [untrusted]
    names = " ".join(passage.names for passage in relevant)
    supporting = [group for group in groups if group and support(text, f"{words_of(group)} {names}") >= _LEAST_SUPPORT]
    if not supporting:
        raise Dropped("its evidence does not say that", is_unfounded=True)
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


def _fact_to_replace(memory_file: MemoryFile, operation: Operation, text: str, source: DayPassage) -> Fact | None:
    """Returns the fact that the operation names, or else one that its text outdates.

    Raises `Dropped` if the named one must stay, since both would then stand as true. Only a claim may stand beside it.
    """
    outdated = next((fact for fact in memory_file.held() if outdates(text, fact.text)), None)
    if operation.op == "add" or (outdated and not operation.fact):
        return outdated if outdated and _may_change(outdated, source) else None
    old = _named_fact(memory_file, operation)
    if not _may_change(old, source):
        if source.trusted:
            raise Dropped(f"that evidence cannot change {old.id}{_OR_A_CONTRADICTION}")
        return None
    if not _is_about(old, f"{text} {source.text_without_title}"):
        raise Dropped(f"neither it nor its evidence has the words of {old.id}{_OR_A_CONTRADICTION}")
    return old


def _may_change(old: Fact, passage: DayPassage) -> bool:
    """Says whether a passage may change a fact. It must be no older, and a stranger can change only their own claim."""
    is_own_claim = old.kind == "claim" and old.by == passage.evidence.by
    has_authority = passage.trusted or is_own_claim
    is_changeable = old.kind in ("note", "learned", "claim", "stated", "answer", *OPINIONS)
    return has_authority and is_changeable and passage.evidence.at >= old.at


def _is_about(fact: Fact, text: str) -> bool:
    """Says whether a text shares a version or two key terms with a fact. For a very short fact, one term is enough."""
    if versions(fact.text) & versions(text):
        return True
    fact_terms = key_terms(fact.text)
    half_of_them = max(1, len(fact_terms) // 2)
    return len(fact_terms & key_terms(text)) >= min(_MOST_SHARED_TERMS_NEEDED, half_of_them)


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
