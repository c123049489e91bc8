"""The dashboard's panel on the memory: facts, their archive, and what people wrote in the logs."""

from dataclasses import dataclass

from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.memory import OPINIONS, Fact
from six6_bot.protocol.settings import Settings
from six6_bot.recall.passages import Passage, facts_and_notes
from six6_bot.store.disk import Store
from six6_bot.store.files import FACTS

_MOST_MEMORIES = 3000
_LONGEST_MEMORY = 1000


@dataclass(frozen=True)
class MemoryRow:
    """A fact, or something that a person wrote. Only a fact has `by`, `id` and `evidence`."""

    kind: str
    text: str
    date: str
    source: str
    by: str
    id: str
    evidence: list[Evidence]


@dataclass(frozen=True)
class MemoryPanel:
    """`total` counts all facts and notes, even if there are more than the page holds."""

    rows: list[MemoryRow]
    total: int


def memory_panel(store: Store, settings: Settings) -> MemoryPanel:
    """Returns what `MEMORY.md` holds, then the archive and what people wrote in the logs, each newest first.

    A note from which a forgotten fact was made is left out, since it has that fact's words.
    """
    facts = {fact.id: fact for fact in FACTS.with_archived(store)}
    forgotten_ids: set[str] = set()
    for fact in facts.values():
        if fact.status == "forgotten" and fact.kind not in OPINIONS:
            forgotten_ids.update(citation.id for citation in fact.evidence)
    passages = [passage for passage in facts_and_notes(store, settings.zone) if passage.id not in forgotten_ids]
    passages.sort(key=lambda passage: (passage.source.startswith("MEMORY.md"), passage.date), reverse=True)
    rows = [_memory_row(passage, facts.get(passage.id)) for passage in passages[:_MOST_MEMORIES]]
    return MemoryPanel(rows, total=len(passages))


def _memory_row(passage: Passage, fact: Fact | None) -> MemoryRow:
    return MemoryRow(
        kind=_kind_of(passage, fact),
        text=passage.text[:_LONGEST_MEMORY],
        date=passage.date,
        source=passage.source,
        by=fact.by if fact else "",
        id=fact.id if fact else "",
        evidence=fact.evidence if fact else [],
    )


def _kind_of(passage: Passage, fact: Fact | None) -> str:
    """Returns the word on a memory's badge."""
    if fact is None:
        return "log" if passage.kind == "note" else "by hand"
    return fact.kind if fact.status == "held" else fact.status
