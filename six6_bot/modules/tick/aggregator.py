"""Keeps what recurs and lets the rest fade. Plain code, and pure given the time."""

from dataclasses import dataclass
from datetime import datetime

from six6_bot.modules.tick.model_threads import THREADS, Look
from six6_bot.protocol.base import time_of
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.settings import Tick
from six6_bot.protocol.subconscious import SHELVES, Entry, Escalation, Shelf, Subconscious
from six6_bot.text.wording import key_terms, same_words

_SHELF: dict[str, Shelf] = {
    "watcher": "active_threads",
    "oracle": "active_threads",
    "librarian": "patterns",
    "dreamer": "hunches",
}
_INSIGHT_AFTER = 2
"""A hunch that outside evidence has reinforced this often is an insight."""
_MOST_EVIDENCE = 8
_UNRATED = 5


@dataclass
class Aggregator:
    mind: Subconscious
    settings: Tick
    now: datetime

    def decay(self, still_open: set[str]) -> list[Thought]:
        """By elapsed time, so the result is the same however many runs there were. An open fault does not fade."""
        faded = []
        for shelf in map(self.mind.shelf, SHELVES):
            for entry in shelf:
                start = self._decayed_at(entry)
                steps = max(0, (self.now - start) // self.settings.decay)
                entry.decayed_at = start + steps * self.settings.decay
                entry.strength -= 0 if entry.id in still_open else steps
            faded += [_thought(entry, "Faded") for entry in shelf if entry.strength <= 0 and entry.origin != "rules"]
            shelf[:] = [entry for entry in shelf if entry.strength > 0]
        return faded

    def fades_at(self, entry: Entry) -> datetime:
        return self._decayed_at(entry) + entry.strength * self.settings.decay

    def _decayed_at(self, entry: Entry) -> datetime:
        stamps = (entry.decayed_at, entry.last_seen, entry.added, entry.created, self.mind.last_tick)
        return next(filter(None, map(time_of, stamps)), self.now)

    def absorb(self, finding: Finding) -> bool:
        """Whether it was news. Only evidence that arrived after all the entry had seen makes it stronger."""
        if finding.importance < self.settings.min_importance:
            return False
        entry = next((entry for entry in self.mind.entries() if _is_about(entry, finding)), None)
        if entry is None:
            entry = Entry(id=finding.id, strength=self.settings.start_strength, added=self.now.isoformat())
            entry.source, entry.origin, entry.repo = finding.thread, finding.origin, finding.repo
            self.mind.shelf(_SHELF[finding.thread]).append(entry)
        elif _brings_news(finding, entry):
            entry.strength = min(self.settings.max_strength, entry.strength + self.settings.reinforcement)
        else:
            if finding.origin == "rules":
                entry.summary, entry.importance = finding.summary, finding.importance
            return False
        evidence = {item.id: item for item in [*(entry.evidence or []), *finding.evidence]}
        entry.evidence = sorted(evidence.values(), key=lambda item: -item.seq)[:_MOST_EVIDENCE]
        entry.anchors = sorted({*(entry.anchors or []), *finding.anchors})
        entry.summary, entry.importance = finding.summary, finding.importance
        entry.last_seen, entry.decayed_at = self.now.isoformat(), self.now
        return True

    def drop(self, finding_ids: set[str]) -> None:
        for shelf in map(self.mind.shelf, SHELVES):
            shelf[:] = [entry for entry in shelf if entry.id not in finding_ids]

    def prune(self) -> list[Thought]:
        """By importance, then strength, then recency."""
        ripe = self.settings.start_strength + max(1, _INSIGHT_AFTER * self.settings.reinforcement)
        self.mind.insights += [entry for entry in self.mind.hunches if entry.strength >= ripe]
        self.mind.hunches = [entry for entry in self.mind.hunches if entry.strength < ripe]
        pruned = []
        for name in SHELVES:
            shelf, cap = self.mind.shelf(name), getattr(self.settings.caps, name)
            shelf.sort(key=_worth, reverse=True)
            # A rule's finding was logged when it was made, and stays in the brief.
            pruned += [_thought(entry, "No room for") for entry in shelf[cap:] if entry.origin != "rules"]
            del shelf[cap:]
        return pruned

    def note_look(self, look: Look, position: int, *, found_news: bool) -> None:
        state = self.mind.thread(look.thread)
        state.position, state.looked_at = position, self.now
        state.ungrounded += look.ungrounded
        state.last_findings = [{"summary": item.summary, "importance": item.importance} for item in look.findings]
        state.novelty_pressure = 0 if found_news else min(self.settings.max_novelty, state.novelty_pressure + 1)
        state.suggested_focus = look.focus or None

    def rotate_focus(self) -> None:
        """Each thread gets the other three's suggestions, and never its own."""
        for turn, thread in enumerate(THREADS):
            others = [*THREADS[turn + 1 :], *THREADS[:turn]]
            lead = self.mind.tick_count % len(others)
            hints = [self.mind.thread(other).suggested_focus for other in others[lead:] + others[:lead]]
            self.mind.thread(thread).focus_hint = "; ".join(dict.fromkeys(filter(None, hints))) or None

    def note_escalation(self, finding: Finding) -> None:
        entry = Escalation(thread=finding.thread, reason=finding.summary, timestamp=self.now.isoformat())
        self.mind.escalation_history = [*self.mind.escalation_history, entry][-self.settings.caps.escalations :]


def _worth(entry: Entry) -> tuple[int, float, int]:
    """Recency is its evidence's, or an open fault that was pruned would be the newest again at every tick."""
    return entry.importance or _UNRATED, entry.strength, max((item.seq for item in entry.evidence or []), default=0)


def _brings_news(finding: Finding, entry: Entry) -> bool:
    """A model can pin an old thought on whatever is new, so the new thing itself must be about that thought."""
    seen = max((item.seq for item in entry.evidence or []), default=0)
    # Another agent may have read the thought in the brief, and be handing it back.
    new = [item for item in finding.evidence if item.seq > seen and not item.by.startswith("agent ")]
    if finding.origin == "rules":
        return bool(new)
    return any(
        item.subject in (entry.anchors or []) or len(key_terms(item.note) & key_terms(entry.summary)) >= 2
        for item in new
    )


def _is_about(entry: Entry, finding: Finding) -> bool:
    if entry.id == finding.id:
        return True
    if "rules" in (entry.origin, finding.origin):
        return False
    held, cited = set(entry.anchors or []), set(finding.anchors)
    return 2 * len(held & cited) >= len(held | cited) or same_words(entry.summary, finding.summary)


def _thought(entry: Entry, lead: str) -> Thought:
    return Thought(f"{lead}: {entry.summary}", entry.evidence or [], entry.origin, str(entry.id))
