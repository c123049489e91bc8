"""`subconscious.json`, in the shape that thinking-agents gave it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field

from six6_bot.protocol.base import Shared, Time, Versioned, Word, digest, optional
from six6_bot.protocol.findings import Evidence, Origin

Shelf = Literal["active_threads", "patterns", "hunches", "insights"]
SHELVES: tuple[Shelf, ...] = get_args(Shelf)

# Times that other programs wrote stay as they were written.
Stamp = str | int | float | None


class Entry(Shared):
    id: str | int = ""
    summary: str = ""
    strength: int | float = 3
    source: str | None = optional()
    added: Stamp = optional()
    created: Stamp = optional()
    last_seen: Stamp = optional()
    importance: int | None = optional()
    origin: Annotated[Origin | None, Word] = optional()
    repo: str | None = optional()
    anchors: list[str] | None = optional()
    evidence: list[Evidence] | None = optional()
    decayed_at: Time | None = optional()


class Change(Versioned):
    """A thought's strength from this time on. What the thought says is given only when that is new."""

    at: Time
    id: str
    strength: int | float
    shelf: Shelf | None = None
    summary: str = ""
    origin: Origin | None = None
    evidence: list[Evidence] = []

    @classmethod
    def of(cls, entry: Entry, shelf: Shelf, at: datetime, summary: str) -> Self:
        named = sorted(entry.evidence or [], key=lambda item: (item.label not in summary, summary.find(item.label)))
        evidence = [
            item.model_copy(update={"note": "", "by": ""})
            for item in named[:5]
            if item.label in summary or item is named[0]
        ]
        # Another program's ids are not unique.
        key = str(entry.id) if entry.origin else f"{entry.id}-{digest(entry.summary, length=6)}"
        return cls(
            at=at, id=key, strength=entry.strength, shelf=shelf, summary=summary, origin=entry.origin, evidence=evidence
        )


class Escalation(Shared):
    thread: str | None = optional()
    source: str | None = optional()
    reason: str = ""
    timestamp: Stamp = optional()


class ThreadState(Shared):
    last_findings: Any = []
    novelty_pressure: int | float = 0
    focus_hint: str | None = None
    suggested_focus: str | None = optional()
    looked_at: Time | None = optional()
    position: int = Field(default=0, description="The last signal that this thread's model has judged.")
    ungrounded: int = Field(default=0, description="Findings dropped for citing nothing that they were shown.")


class Subconscious(Shared):
    version: int | float | str = 1
    last_tick: Stamp = None
    tick_count: int = 0
    active_threads: list[Entry] = []
    patterns: list[Entry] = []
    hunches: list[Entry] = []
    insights: list[Entry] = []
    escalation_history: list[Escalation] = []
    thread_state: dict[str, ThreadState] = {}

    def shelf(self, name: Shelf) -> list[Entry]:
        entries: list[Entry] = getattr(self, name)
        return entries

    def entries(self) -> Iterator[Entry]:
        for name in SHELVES:
            yield from self.shelf(name)

    def thread(self, name: str) -> ThreadState:
        return self.thread_state.setdefault(name, ThreadState())
