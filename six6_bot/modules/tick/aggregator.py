"""Keeps the subconscious: strengthens the thoughts that recur, and lets the rest fade.

It calls no model and reads no file. Each thought is an entry in one of four lists, which are called shelves.
"""

from dataclasses import dataclass
from datetime import datetime

from six6_bot.modules.tick.thread_replies import ThreadResult
from six6_bot.protocol.base import time_of
from six6_bot.protocol.findings import Evidence, Finding, Thought
from six6_bot.protocol.jobs import THINKING_THREADS
from six6_bot.protocol.settings import Tick
from six6_bot.protocol.subconscious import SHELVES, Entry, Escalation, Shelf, Subconscious
from six6_bot.rules.importance import MODEL_SHOWN_FROM
from six6_bot.text.wording import key_terms, same_words

_SHELF_FOR_THREAD: dict[str, Shelf] = {
    "watcher": "active_threads",
    "oracle": "active_threads",
    "librarian": "patterns",
    "dreamer": "hunches",
}
_REINFORCEMENTS_FOR_INSIGHT = 2
"""A hunch that outside evidence has reinforced this often is an insight."""
_MOST_EVIDENCE = 8
_DEFAULT_IMPORTANCE = 5
_FEWEST_SHARED_TERMS = 2
_FEWEST_TERMS_OF_A_NEW_THOUGHT = 3
"""A model that comes back to a thread, and adds fewer words than this to its title, has only renamed its thought."""


@dataclass
class Aggregator:
    """Changes `subconscious` in place, as of the time `now`."""

    subconscious: Subconscious
    settings: Tick
    now: datetime
    position: int
    """The last signal that has arrived."""

    def decay(self, still_open: set[str]) -> list[Thought]:
        """Weakens each entry whose id is not in `still_open`, and removes those that have no strength left.

        It goes by elapsed time, so the result is the same however many runs there were.
        """
        thoughts = []
        for shelf_name in SHELVES:
            shelf = self.subconscious.shelf(shelf_name)
            for entry in shelf:
                last_decay = self._last_decay(entry)
                intervals = max(0, (self.now - last_decay) // self.settings.decay)
                entry.decayed_at = last_decay + intervals * self.settings.decay
                if entry.id not in still_open:
                    entry.strength -= intervals
            faded = [entry for entry in shelf if entry.strength <= 0]
            thoughts += _removal_thoughts("Faded", faded)
            shelf[:] = [entry for entry in shelf if entry.strength > 0]
        return thoughts

    def fades_at(self, entry: Entry) -> datetime:
        """Returns when an entry will be gone, unless something reinforces it."""
        return self._last_decay(entry) + entry.strength * self.settings.decay

    def _last_decay(self, entry: Entry) -> datetime:
        """Returns the time from which decay counts. An entry that another program wrote may lack any of these."""
        for value in (entry.decayed_at, entry.last_seen, entry.added, entry.created, self.subconscious.last_tick):
            if moment := time_of(value):
                return moment
        return self.now

    def absorb(self, finding: Finding) -> str:
        """Adds a finding as an entry, or reinforces the entry that it repeats. Returns why it did not, if so.

        Only evidence that arrived after all that the entry had seen makes it stronger.
        """
        if finding.importance < self.settings.min_importance:
            return f"its importance is only {finding.importance}"
        entry = next((entry for entry in self.subconscious.entries() if is_same_thought(entry, finding)), None)
        if entry is None:
            entry = self._add_entry(finding)
        elif _brings_news(finding, entry):
            entry.strength = min(self.settings.max_strength, entry.strength + self.settings.reinforcement)
        elif not self._outweighs_new_entry(finding, entry):
            if finding.origin == "rules":
                entry.summary = finding.summary
                entry.importance = finding.importance
            return f"it repeats {entry.id}, with no new evidence"
        self._update_entry(entry, finding)
        return ""

    def _outweighs_new_entry(self, finding: Finding, entry: Entry) -> bool:
        """Says whether another thread's model has just had the same thought, and has rated it lower."""
        is_of_this_tick = entry.last_seen == self.now.isoformat()
        return finding.origin == "model" and is_of_this_tick and finding.importance > (entry.importance or 0)

    def _add_entry(self, finding: Finding) -> Entry:
        entry = Entry(id=finding.id, strength=self.settings.start_strength, added=self.now.isoformat())
        entry.source = finding.thread
        entry.origin = finding.origin
        entry.repo = finding.repo
        self.subconscious.shelf(_SHELF_FOR_THREAD[finding.thread]).append(entry)
        return entry

    def _update_entry(self, entry: Entry, finding: Finding) -> None:
        """Gives an entry the finding's newest evidence, and its wording unless that is weaker. Decay starts again."""
        evidence_by_id = {evidence.id: evidence for evidence in [*(entry.evidence or []), *finding.evidence]}
        newest_first = sorted(evidence_by_id.values(), key=lambda evidence: evidence.seq, reverse=True)
        entry.evidence = newest_first[:_MOST_EVIDENCE]
        entry.anchors = sorted({*(entry.anchors or []), *finding.anchors})
        if finding.origin == "rules" or finding.importance >= (entry.importance or 0):
            entry.summary = finding.summary
            entry.importance = finding.importance
        if finding.origin == "model":
            entry.read_up_to = self.position
        entry.last_seen = self.now.isoformat()
        entry.decayed_at = self.now

    def drop(self, finding_ids: set[str]) -> None:
        """Removes the entries of these findings."""
        for shelf_name in SHELVES:
            shelf = self.subconscious.shelf(shelf_name)
            shelf[:] = [entry for entry in shelf if entry.id not in finding_ids]

    def prune(self) -> list[Thought]:
        """Makes insights of the strong hunches, and then cuts each shelf down to its limit."""
        self._promote_hunches()
        thoughts = []
        for shelf_name in SHELVES:
            shelf = self.subconscious.shelf(shelf_name)
            limit = getattr(self.settings.caps, shelf_name)
            shelf.sort(key=_rank, reverse=True)
            # One that is important stays in the brief, so nothing of it is lost.
            minor = [entry for entry in shelf[limit:] if (entry.importance or 0) < MODEL_SHOWN_FROM]
            thoughts += _removal_thoughts("No room for", minor)
            del shelf[limit:]
        return thoughts

    def _promote_hunches(self) -> None:
        gain_needed = max(1, _REINFORCEMENTS_FOR_INSIGHT * self.settings.reinforcement)
        strength_needed = self.settings.start_strength + gain_needed
        self.subconscious.insights += [
            entry for entry in self.subconscious.hunches if entry.strength >= strength_needed
        ]
        self.subconscious.hunches = [entry for entry in self.subconscious.hunches if entry.strength < strength_needed]

    def record_thread_result(self, result: ThreadResult, *, found_news: bool) -> None:
        """Records that a thread's model has read all that has arrived, and what it came back with."""
        state = self.subconscious.thread(result.thread)
        state.position = self.position
        state.looked_at = self.now
        state.ungrounded += result.ungrounded
        state.last_findings = [
            {"summary": finding.summary, "importance": finding.importance} for finding in result.findings
        ]
        if found_news:
            state.novelty_pressure = 0
        else:
            state.novelty_pressure = min(self.settings.max_novelty, state.novelty_pressure + 1)
        state.suggested_focus = result.focus or None

    def rotate_focus(self) -> None:
        """Gives each thread the other three's suggestions, and never its own. Which comes first changes each tick."""
        for index, thread in enumerate(THINKING_THREADS):
            others = [*THINKING_THREADS[index + 1 :], *THINKING_THREADS[:index]]
            first = self.subconscious.tick_count % len(others)
            hints = []
            for other in others[first:] + others[:first]:
                hint = self.subconscious.thread(other).suggested_focus
                if hint and hint not in hints:
                    hints.append(hint)
            self.subconscious.thread(thread).focus_hint = "; ".join(hints) or None

    def record_escalation(self, finding: Finding) -> None:
        """Adds a finding to the short history of those that were passed on as questions."""
        escalation = Escalation(thread=finding.thread, reason=finding.summary, timestamp=self.now.isoformat())
        history = [*self.subconscious.escalation_history, escalation]
        self.subconscious.escalation_history = history[-self.settings.caps.escalations :]


def _rank(entry: Entry) -> tuple[int, float, int]:
    """Returns a sort key: importance, then strength, then recency.

    Recency is that of the evidence. Otherwise an open fault that was pruned would be the newest again at every tick.
    """
    return entry.importance or _DEFAULT_IMPORTANCE, entry.strength, _newest_seq(entry)


def _newest_seq(entry: Entry) -> int:
    """Returns the sequence number of the latest signal that an entry cites, or 0."""
    return max((evidence.seq for evidence in entry.evidence or []), default=0)


def _brings_news(finding: Finding, entry: Entry) -> bool:
    """Says whether a finding cites evidence for an entry that is newer than all that the entry has."""
    newest_seen = _newest_seq(entry)
    newer = [evidence for evidence in finding.evidence if evidence.seq > newest_seen]
    # Another agent may have read the thought in the brief, and be handing it back.
    independent = [evidence for evidence in newer if not evidence.by.startswith("agent ")]
    if finding.origin == "rules":
        return bool(independent)
    # A model can pin an old thought on whatever is new, so the new thing itself must be about that thought.
    return any(_is_relevant(evidence, entry) for evidence in independent)


def _is_relevant(evidence: Evidence, entry: Entry) -> bool:
    if evidence.subject in (entry.anchors or []):
        return True
    return len(key_terms(evidence.note) & key_terms(entry.summary)) >= _FEWEST_SHARED_TERMS


def is_same_thought(entry: Entry, finding: Finding) -> bool:
    """Says whether a finding repeats an entry. A rule's goes by its id alone, and a model's also by what it says.

    Two thoughts on one thread both use the words of its title, so those say nothing.
    """
    if entry.id == finding.id:
        return True
    if entry.origin == "rules" or finding.origin == "rules":
        return False
    entry_anchors = set(entry.anchors or [])
    finding_anchors = set(finding.anchors)
    if entry_anchors.isdisjoint(finding_anchors):
        return same_words(entry.summary, finding.summary)
    title_terms = key_terms(" ".join(evidence.note for evidence in finding.evidence))
    said = key_terms(finding.summary) - title_terms
    is_later_look = entry.source == finding.thread and any(
        evidence.seq > (entry.read_up_to or 0) for evidence in finding.evidence
    )
    if is_later_look and len(said) < _FEWEST_TERMS_OF_A_NEW_THOUGHT:
        return True
    return len(said & key_terms(entry.summary)) >= len(said) / 2


def _removal_thoughts(prefix: str, removed: list[Entry]) -> list[Thought]:
    """Returns a thought for each removed entry, except a rule's: that was logged when made, and stays in the brief."""
    return [
        Thought(f"{prefix}: {entry.summary}", entry.evidence or [], origin=entry.origin, id=str(entry.id))
        for entry in removed
        if entry.origin != "rules"
    ]
