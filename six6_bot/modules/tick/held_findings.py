"""Holds the models' important findings for the brief, and takes back those that events have overtaken.

The subconscious has little room, since prompts carry it. So a finding that is worth a line is also held here until it
fades, and does not depend on keeping its place there.
"""

from dataclasses import dataclass

from six6_bot.modules.tick.aggregator import Aggregator, is_same_thought
from six6_bot.protocol.findings import Evidence, Finding, HeldFinding, Thought
from six6_bot.protocol.subconscious import Entry
from six6_bot.rules.importance import MODEL_SHOWN_FROM
from six6_bot.rules.model_finding import ModelFinding
from six6_bot.threads.event import POSTS
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

_MOST_HELD = 30


@dataclass
class HeldFindings:
    """The held findings during one tick."""

    held: list[HeldFinding]
    aggregator: Aggregator
    world: World

    @property
    def current(self) -> list[Finding]:
        """The findings that may be shown."""
        return [each.finding for each in self.held if not each.overtaken]

    @property
    def overtaken(self) -> list[HeldFinding]:
        """The findings that wait for their thread's model to say whether they still hold."""
        return [each for each in self.held if each.overtaken]

    def take_back_overtaken(self) -> list[Thought]:
        """Takes back each thought of a model's whose threads were closed or answered after the model read them."""
        self.update()
        thoughts: dict[str, Thought] = {}
        for entry in self.aggregator.subconscious.entries():
            evidence = entry.evidence or []
            if entry.origin == "model" and (event := self._event_since(evidence, _read_up_to(entry))):
                thoughts[str(entry.id)] = _taken_back(event, entry.summary, evidence, str(entry.id))
        self.aggregator.drop(set(thoughts))
        for index, each in enumerate(self.held):
            finding = each.finding
            if not each.overtaken and (event := self._event_since(finding.evidence, each.read_up_to)):
                self.held[index] = each.model_copy(update={"overtaken": event})
                thoughts[finding.id] = _taken_back(event, finding.summary, finding.evidence, finding.id)
        return list(thoughts.values())

    def release(self, finding_ids: set[str]) -> None:
        """Lets go of overtaken findings that their model has looked at again. What still holds, it has said anew."""
        self.held = [each for each in self.held if not each.overtaken or each.finding.id not in finding_ids]

    def update(self) -> None:
        """Holds each important thought of the subconscious as it now reads, and lets go of what has faded."""
        entries = [entry for entry in self.aggregator.subconscious.entries() if _deserves_a_line(entry)]
        others = [
            each
            for each in self.held
            if not self._has_faded(each.finding) and not any(is_same_thought(entry, each.finding) for entry in entries)
        ]
        others.sort(key=lambda each: -each.finding.importance)
        self.held = [*map(self._hold, entries), *others[:_MOST_HELD]]

    def _has_faded(self, finding: Finding) -> bool:
        if finding.fades is None:  # A remark of format 1 lasts as long as the rule's finding is a thought.
            return not any(
                set(finding.anchors) & set(entry.anchors or []) for entry in self.aggregator.subconscious.entries()
            )
        return finding.fades <= self.aggregator.now

    def _hold(self, entry: Entry) -> HeldFinding:
        evidence = entry.evidence or []
        finding = Finding(
            id=str(entry.id),
            rule=ModelFinding.name,
            thread=entry.source or "",
            repo=entry.repo or "",
            origin="model",
            summary=entry.summary,
            importance=entry.importance or MODEL_SHOWN_FROM,
            anchors=entry.anchors or [],
            evidence=evidence,
            since=min(piece.at for piece in evidence),
            fades=self.aggregator.fades_at(entry),
        )
        return HeldFinding(finding=finding, read_up_to=_read_up_to(entry))

    def _event_since(self, evidence: list[Evidence], position: int) -> str:
        """Returns a phrase such as "#12 was closed" for what has happened to the cited threads, or nothing."""
        for piece in evidence:
            item = self.world.thread(piece.subject)
            if item and (event := _event_on(item, position)):
                return f"{piece.label} {event}"
        return ""


def _event_on(item: Thread, position: int) -> str:
    """Says what has happened on a thread after the signal at `position`, if it can make a remark on it false."""
    if item.last_state is not None and item.last_state.seq > position:
        if item.is_merged:
            return "was merged"
        return "was closed" if item.closed else "was reopened"
    later = [signal for signal in item.maintainer_actions if signal.seq > position]
    if any(signal.kind in POSTS and signal.subject == item.subject for signal in later):
        return "was answered by a maintainer"
    is_first_reaction = bool(later) and len(later) == len(item.maintainer_actions)
    return "was taken up by a maintainer" if is_first_reaction else ""


def _taken_back(event: str, summary: str, evidence: list[Evidence], finding_id: str) -> Thought:
    return Thought(f"Taken back, since {event}: {summary}", evidence, "model", finding_id)


def _deserves_a_line(entry: Entry) -> bool:
    return entry.origin == "model" and bool(entry.evidence) and (entry.importance or 0) >= MODEL_SHOWN_FROM


def _read_up_to(entry: Entry) -> int:
    """Returns the last signal that had arrived when the model had the thought. Format 1 knows only its evidence."""
    return entry.read_up_to or max((evidence.seq for evidence in entry.evidence or []), default=0)
