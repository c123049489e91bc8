"""Keeps the subconscious: strengthens the thoughts that recur, and lets the rest fade. It calls no model.

Each thought is one entry. Four short lists, which are called shelves, hold those that the prompts carry. A model's
thought that is worth a line of the brief is set aside when its shelf is full, and so does not depend on its place.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from six6_bot.protocol.base import time_of
from six6_bot.protocol.findings import Evidence, Finding, Thought
from six6_bot.protocol.settings import Tick
from six6_bot.protocol.subconscious import SHELVES, Entry, Shelf, Subconscious
from six6_bot.rules.importance import MODEL_SHOWN_FROM, NOTABLE
from six6_bot.text.wording import key_terms, same_words

_SHELF_FOR_THREAD: dict[str | None, Shelf] = {"librarian": "patterns", "dreamer": "hunches"}
_REINFORCEMENTS_FOR_INSIGHT = 2
"""A hunch that outside evidence has reinforced this often is an insight."""
_MOST_EVIDENCE = 8
_MOST_SET_ASIDE = 30
_FEWEST_SHARED_TERMS = 2
_FEWEST_TERMS_OF_A_NEW_THOUGHT = 3
"""A model that comes back to a thread, and adds fewer words than this to its title, has only renamed its thought."""
_TERMS_OF_ONE_POINT = 3
"""Two models make the same point if they share this many words beyond the titles, and cite the very same threads, or
one of them at the same time."""


@dataclass
class Aggregator:
    """Changes `subconscious` in place, as of the time `now`."""

    subconscious: Subconscious
    settings: Tick
    now: datetime
    lasting_ids: set[str]
    """The rules' thoughts that do not fade, since what they are about is grave and still open."""
    is_grave_and_unheeded: Callable[[Entry], bool]
    """Says the same of a model's thought."""

    def follow_rules(self, findings: list[Finding], ids_with_news: set[str]) -> None:
        """Makes the rules' entries say what the rules now find, and strengthens those that have news."""
        by_id = {finding.id: finding for finding in findings}
        self.subconscious.remove(lambda entry: entry.origin == "rules" and entry.id not in by_id)
        for finding in findings:
            if finding.id in ids_with_news or finding.id in self.lasting_ids:
                self.absorb(Entry.of(finding))
        for entry in self.subconscious.entries():
            if entry.origin == "rules":
                finding = by_id[str(entry.id)]
                entry.summary = finding.summary
                entry.importance = finding.importance
                entry.evidence = _newest(finding.evidence)

    def decay(self) -> list[Thought]:
        """Weakens the entries by the time that has passed, however many runs there were, and removes the spent ones."""
        for entry in self.subconscious.all_entries():
            last_decay = self._last_decay(entry)
            intervals = max(0, (self.now - last_decay) // self.settings.decay)
            entry.decayed_at = last_decay + intervals * self.settings.decay
            if not self._lasts(entry):
                entry.strength -= intervals
        return _removal_thoughts("Faded", self.subconscious.remove(lambda entry: entry.strength <= 0))

    def fades_at(self, entry: Entry) -> datetime | None:
        """Returns when an entry will be gone, unless something reinforces it."""
        if self._lasts(entry):
            return None
        return self._last_decay(entry) + entry.strength * self.settings.decay

    def _lasts(self, entry: Entry) -> bool:
        return entry.id in self.lasting_ids or self.is_grave_and_unheeded(entry)

    def _last_decay(self, entry: Entry) -> datetime:
        """Returns the time from which decay counts. An entry that another program wrote may lack any of these."""
        for value in (entry.decayed_at, entry.last_seen, entry.added, entry.created, self.subconscious.last_tick):
            if moment := time_of(value):
                return moment
        return self.now

    def absorb(self, new: Entry) -> str:
        """Adds a thought, or reinforces the entry that it repeats. Returns why it did not, if so.

        Only evidence that arrived after all that the entry had seen makes it stronger.
        """
        if new.importance < self.settings.min_importance:
            return f"its importance is only {new.importance}"
        self.subconscious.remove(lambda entry: bool(entry.overtaken) and _is_same_thought(entry, new))
        entry = same_thought(new, self.subconscious.all_entries())
        if entry is None:
            entry = new.model_copy(update={"strength": self.settings.start_strength, "added": self.now.isoformat()})
        elif _brings_news(new, entry):
            entry.strength = min(self.settings.max_strength, entry.strength + self.settings.reinforcement)
        elif not self._outweighs(new, entry):
            return f"it repeats {entry.id}, with no new evidence"
        self._refresh(entry, new)
        if not any(entry is shelved for shelved in self.subconscious.entries()):
            self.subconscious.remove(lambda other: other is entry)
            self.subconscious.shelf(_SHELF_FOR_THREAD.get(entry.source, "active_threads")).append(entry)
        return ""

    def _outweighs(self, new: Entry, entry: Entry) -> bool:
        """Says whether another thread's model has just had the same thought, and has rated it lower."""
        is_of_this_tick = entry.last_seen == self.now.isoformat()
        return new.origin == "model" and is_of_this_tick and new.importance > entry.importance

    def _refresh(self, entry: Entry, new: Entry) -> None:
        """Gives an entry the new thought's evidence, and its wording unless that is weaker. Decay starts again."""
        entry.evidence = _newest([*entry.evidence, *new.evidence])
        entry.anchors = sorted({*entry.anchors, *new.anchors})
        if new.importance >= entry.importance:
            entry.summary = new.summary
            entry.importance = new.importance
        entry.read_up_to = max(entry.read_up_to, new.read_up_to)
        entry.last_seen = self.now.isoformat()
        entry.decayed_at = self.now

    def take_back(self, entry: Entry, event: str) -> Thought:
        """Takes a thought out of the prompts and the brief. One that had a line waits for its model to look again."""
        self.subconscious.remove(lambda other: other is entry)
        if deserves_a_line(entry):
            entry.overtaken = event
            self.subconscious.set_aside.append(entry)
        return entry.as_thought(f"Taken back, since {event}: {entry.summary}")

    def prune(self) -> list[Thought]:
        """Makes insights of the strong hunches, and then cuts each list down to its limit."""
        subconscious = self.subconscious
        self._promote_hunches()
        overflow = []
        for name in SHELVES:
            overflow += _cut(subconscious.shelf(name), getattr(self.settings.caps, name))
        subconscious.set_aside += filter(deserves_a_line, overflow)
        lost = [entry for entry in overflow if not deserves_a_line(entry)]
        return _removal_thoughts("No room for", lost + _cut(subconscious.set_aside, _MOST_SET_ASIDE))

    def _promote_hunches(self) -> None:
        gain_needed = max(1, _REINFORCEMENTS_FOR_INSIGHT * self.settings.reinforcement)
        strength_needed = self.settings.start_strength + gain_needed
        hunches = self.subconscious.hunches
        self.subconscious.insights += [entry for entry in hunches if entry.strength >= strength_needed]
        self.subconscious.hunches = [entry for entry in hunches if entry.strength < strength_needed]


def same_thought(new: Entry, entries: list[Entry]) -> Entry | None:
    """Returns the entry that a thought repeats, if there is one."""
    return next((entry for entry in entries if _is_same_thought(entry, new)), None)


def deserves_a_line(entry: Entry) -> bool:
    """Says whether it is a model's thought that is important enough for the brief."""
    return entry.origin == "model" and bool(entry.evidence) and entry.importance >= MODEL_SHOWN_FROM


def _newest(evidence: list[Evidence]) -> list[Evidence]:
    """Returns the newest pieces, each once, and in its last version."""
    by_id = {piece.id: piece for piece in evidence}
    return sorted(by_id.values(), key=lambda piece: piece.seq, reverse=True)[:_MOST_EVIDENCE]


def _cut(entries: list[Entry], limit: int) -> list[Entry]:
    """Sorts a list by importance, then strength, then recency, and takes out and returns what is over the limit.

    Recency is that of the evidence. Otherwise an open fault that was pruned would be the newest again at every tick.
    """
    entries.sort(key=lambda entry: (entry.importance or NOTABLE, entry.strength, entry.newest), reverse=True)
    overflow = entries[limit:]
    del entries[limit:]
    return overflow


def _brings_news(new: Entry, entry: Entry) -> bool:
    """Says whether a thought cites evidence for an entry that is newer than all that the entry has."""
    newer = [evidence for evidence in new.evidence if evidence.seq > entry.newest]
    # Another agent may have read the thought in the brief, and be handing it back.
    independent = [evidence for evidence in newer if not evidence.by.startswith("agent ")]
    if new.origin == "rules":
        return bool(independent)
    # A model can pin an old thought on whatever is new, so the new thing itself must be about that thought.
    return any(_is_relevant(evidence, entry) for evidence in independent)


def _is_relevant(evidence: Evidence, entry: Entry) -> bool:
    if evidence.subject in entry.anchors:
        return True
    return len(key_terms(evidence.note) & key_terms(entry.summary)) >= _FEWEST_SHARED_TERMS


def _is_same_thought(entry: Entry, new: Entry) -> bool:
    """Says whether a thought repeats an entry. A rule's goes by its id alone, and a model's also by what it says.

    Two thoughts on one thread both use the words of its title, so those say nothing.
    """
    if entry.id == new.id:
        return True
    if entry.origin == "rules" or new.origin == "rules":
        return False
    if set(entry.anchors).isdisjoint(new.anchors):
        return same_words(entry.summary, new.summary)
    title_terms = key_terms(" ".join(evidence.note for evidence in new.evidence))
    said = key_terms(new.summary) - title_terms
    is_later_look = entry.source == new.source and new.newest > entry.read_up_to
    if is_later_look and len(said) < _FEWEST_TERMS_OF_A_NEW_THOUGHT:
        return True
    shared = len(said & key_terms(entry.summary))
    is_on_the_same_news = entry.anchors == new.anchors or entry.read_up_to == new.read_up_to
    is_second_opinion = entry.source != new.source and is_on_the_same_news
    return shared >= len(said) / 2 or (is_second_opinion and shared >= _TERMS_OF_ONE_POINT)


def _removal_thoughts(prefix: str, removed: list[Entry]) -> list[Thought]:
    """Returns a thought for each removed entry, unless it is a rule's, which stays in the brief, or was taken back."""
    unlogged = [entry for entry in removed if entry.origin != "rules" and not entry.overtaken]
    return [entry.as_thought(f"{prefix}: {entry.summary}") for entry in unlogged]
