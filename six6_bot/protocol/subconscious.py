"""`subconscious.json`, as the earlier program thinking-agents wrote it. Its "threads" are the thinking threads."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field

from six6_bot.protocol.base import Shared, Time, Versioned, Word, digest, optional
from six6_bot.protocol.findings import Evidence, Finding, Origin, Thought

Shelf = Literal["active_threads", "patterns", "hunches", "insights"]
"""The name of one of the four lists of thoughts."""
SHELVES: tuple[Shelf, ...] = get_args(Shelf)
_MOST_LINKS = 5

# Times that other programs wrote stay as they were written.
RawTime = str | int | float | None


def _unless_empty(default: object, description: str | None = None) -> Any:
    """Declares a field of ours, which other programs' records lack, and do not gain."""
    return Field(default=default, description=description, exclude_if=lambda value: not value)


_NULL_AS_ZERO = BeforeValidator(lambda value: value or 0)
_NULL_AS_EMPTY = BeforeValidator(lambda value: value or [])


class Entry(Shared):
    """A thought that the bot still holds, and reminds its models of. It grows when seen again, and fades with time."""

    id: str | int = ""
    summary: str = ""
    strength: int | float = 3
    source: str | None = optional()
    added: RawTime = optional()
    created: RawTime = optional()
    last_seen: RawTime = optional()
    importance: Annotated[int, _NULL_AS_ZERO] = _unless_empty(0)
    origin: Annotated[Origin | None, Word] = optional()
    repo: str | None = optional()
    anchors: Annotated[list[str], _NULL_AS_EMPTY] = _unless_empty([], "Its identity, as in a finding.")
    evidence: Annotated[list[Evidence], _NULL_AS_EMPTY] = _unless_empty([])
    read_up_to: int = _unless_empty(0, "The last signal that had arrived when a model last had this thought.")
    decayed_at: Time | None = optional("The time up to which decay has been applied.")
    overtaken: str = _unless_empty("", "What has happened since. It is not shown, and its model is asked again.")

    @classmethod
    def of(cls, finding: Finding) -> Self:
        """Returns a finding as a thought."""
        return cls(
            id=finding.id,
            summary=finding.summary,
            source=finding.thread,
            importance=finding.importance,
            origin=finding.origin,
            repo=finding.repo,
            anchors=finding.anchors,
            evidence=finding.evidence,
        )

    @property
    def newest(self) -> int:
        """The sequence number of its latest evidence, or 0."""
        return max((piece.seq for piece in self.evidence), default=0)

    def as_thought(self, text: str = "") -> Thought:
        """Returns a line for the log, with this entry's evidence. Its text is the summary, unless one is given."""
        return Thought(text or self.summary, self.evidence, self.origin, str(self.id))


class Change(Versioned):
    """A thought's strength from this time on. What the thought says is given only when that is new."""

    at: Time
    id: str
    strength: int | float
    shelf: Shelf | None = Field(default=None, description="The list of `subconscious.json` that holds the thought.")
    summary: str = ""
    origin: Origin | None = None
    evidence: list[Evidence] = []

    @classmethod
    def of(cls, entry: Entry, shelf: Shelf, at: datetime, summary: str) -> Self:
        """Returns the change that gives a thought in full: its strength, its text and its evidence."""
        thought_id = str(entry.id)
        if not entry.origin:
            # Another program wrote it, and its ids are not unique.
            thought_id += f"-{digest(entry.summary, length=6)}"
        return cls(
            at=at,
            id=thought_id,
            strength=entry.strength,
            shelf=shelf,
            summary=summary,
            origin=entry.origin,
            evidence=_evidence_to_link(entry.evidence, summary),
        )


def _evidence_to_link(evidence: list[Evidence], summary: str) -> list[Evidence]:
    """Returns the first pieces that the summary names, or else the first piece, without notes and authors."""
    named = [piece for piece in evidence if piece.label in summary]
    named.sort(key=lambda piece: summary.find(piece.label))
    chosen = named[:_MOST_LINKS] or evidence[:1]
    return [piece.model_copy(update={"note": "", "by": ""}) for piece in chosen]


class Escalation(Shared):
    """A note that a thread escalated something, and why."""

    thread: str | None = optional()
    source: str | None = optional()
    reason: str = ""
    timestamp: RawTime = optional()


class ThreadState(Shared):
    """What one of the four threads keeps from tick to tick."""

    last_findings: Any = []
    novelty_pressure: int | float = Field(
        default=0, description="Its calls in a row that found nothing. They widen what it is shown."
    )
    focus_hint: str | None = None
    suggested_focus: str | None = optional()
    looked_at: Time | None = optional()
    position: int = Field(default=0, description="The last signal that this thread's model has judged.")
    ungrounded: int = Field(default=0, description="Findings dropped for citing nothing that they were shown.")


class Subconscious(Shared):
    """`subconscious.json`: four capped lists of thoughts, the latest escalations, and each thread's state."""

    version: int | float | str = 1
    last_tick: RawTime = None
    tick_count: int = 0
    active_threads: list[Entry] = []
    patterns: list[Entry] = []
    hunches: list[Entry] = []
    insights: list[Entry] = []
    set_aside: list[Entry] = _unless_empty(
        [], "Models' important thoughts that the prompts do not carry: there is no room, or they were overtaken."
    )
    escalation_history: list[Escalation] = []
    thread_state: dict[str, ThreadState] = {}

    def shelf(self, name: Shelf) -> list[Entry]:
        """Returns the list of thoughts with this name. It is the list itself, not a copy."""
        entries: list[Entry] = getattr(self, name)
        return entries

    def entries(self) -> list[Entry]:
        """Returns the thoughts that the prompts carry: those of the four lists."""
        return [entry for name in SHELVES for entry in self.shelf(name)]

    def all_entries(self) -> list[Entry]:
        return self.entries() + self.set_aside

    def remove(self, is_unwanted: Callable[[Entry], bool]) -> list[Entry]:
        """Takes out the thoughts that fit, wherever they are, and returns them."""
        removed = list(filter(is_unwanted, self.all_entries()))
        for entries in (*map(self.shelf, SHELVES), self.set_aside):
            entries[:] = [entry for entry in entries if not is_unwanted(entry)]
        return removed

    def thread(self, name: str) -> ThreadState:
        """Returns a thread's state, and adds an empty one if there is none."""
        return self.thread_state.setdefault(name, ThreadState())
