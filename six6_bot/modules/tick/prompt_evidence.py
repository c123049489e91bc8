"""Chooses what the model of each of the tick's four personas is shown, and writes it as the lines of its prompt.

The manual calls those personas thinking threads. Here a thread is always an issue or a pull request.
"""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta

from six6_bot.agent.thread_text import Room, latest_posts, thread_text
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.signals import LOCAL, NOTE, Signal
from six6_bot.protocol.subconscious import Entry
from six6_bot.sources.registry import kind_of
from six6_bot.text.excerpt import shorten
from six6_bot.text.wording import key_terms
from six6_bot.threads.event import Event, News
from six6_bot.threads.severity import severity_of
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

_MOST_CHARACTERS = 7000
_NEW_ISSUE = Room(body=900, posts=3)
_NEW_PULL = Room(body=120, posts=0)
_NEW_POSTS = Room(body=200, posts=3)
_EARLIER_ISSUE = Room(body=200, posts=1, post=200)
_LONGEST_SIGNAL = 500
_MOST_RECHECKS = 3
_MOST_RELATED = 2
_NOTES_MOST_ALIKE = 4
_LATEST_NOTES = 16
_LEAST_SIMILARITY = 0.25
_SAME_CAUSE_WITHIN = timedelta(days=14)
_SHORT_HASH = re.compile(r"\b(?=[0-9a-f]{0,39}[a-f])(?=[0-9a-f]{0,39}\d)([0-9a-f]{7})[0-9a-f]{0,33}\b")
_PRESSURE_PER_SAMPLE = 2
_DREAMER_EXTRA_SAMPLES = 2

_BACKGROUND_PRIORITY = 0
_ROUTINE_PRIORITY = 1
_TOP_PRIORITY = 6
"""For a rare signal such as a CI result or an alert. No signal about an issue or pull request gets as much."""


@dataclass
class PromptEvidence:
    """The evidence in one prompt. Apart from the lines, all is kept by the label that the model is to cite."""

    world: World
    lines: list[str] = field(default_factory=list)
    evidence: dict[str, Evidence] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    new_labels: set[str] = field(default_factory=set)
    """The labels of what this persona has not been shown as it is now."""
    maintainers_words: dict[str, Evidence] = field(default_factory=dict)
    """A new note in the daily log, or the last post by a maintainer that was shown. Only these can hold a promise."""
    rechecked_ids: set[str | int] = field(default_factory=set)
    """The entries of the subconscious that events have overtaken. The model is asked whether they still hold."""

    def add_thread(self, thread: Thread, cited: News, room: Room, *, is_new: bool, prefix: str = "") -> None:
        """Adds an issue or pull request. To cite it is to cite this one of its signals."""
        evidence = self.world.cite(cited, thread.title)
        self._add(evidence, thread_text(self.world, thread, room), is_new=is_new, prefix=prefix)
        for post in latest_posts(thread, room.posts):
            if thread.people.is_by_maintainer(post):
                self.maintainers_words[evidence.label] = self.world.cite(post, thread.title)

    def add_signal(self, signal: Signal, *, is_new: bool = True) -> None:
        """Adds a signal that belongs to no thread, such as a commit or a note."""
        evidence = self.world.cite(signal)
        words = signal.excerpt if signal.kind == NOTE else f"{signal.title} | {signal.excerpt}".strip(" |")
        is_new_note = signal.kind == NOTE and is_new
        room = max(_LONGEST_SIGNAL, self._room_left // 2) if is_new_note else _LONGEST_SIGNAL
        text = f"({_describe(signal)}) {shorten(words, room)}"
        self._add(evidence, text, is_new=is_new, prefix="" if is_new else "From earlier: ")
        if is_new_note:
            self.maintainers_words[evidence.label] = evidence

    def _add(self, evidence: Evidence, text: str, *, is_new: bool, prefix: str = "") -> None:
        label = evidence.label
        if label in self.evidence:
            return
        self.lines.append(f"{prefix}[{label}] {text}")
        self.evidence[label] = evidence
        self.texts[label] = text
        if is_new:
            self.new_labels.add(label)

    @property
    def is_full(self) -> bool:
        """Whether the lines have used up their share of the prompt."""
        return self._room_left <= 0

    @property
    def _room_left(self) -> int:
        return _MOST_CHARACTERS - sum(len(line) for line in self.lines)


def new_signals_for(persona: str, world: World, position: int) -> list[News]:
    """Returns the signals after the persona's position in the journal that its model should see."""
    return [signal for signal in world.news(position) if _concerns(persona, world, signal)]


def choose_evidence(
    persona: str,
    world: World,
    new: list[News],
    overtaken: list[Entry],
    novelty_pressure: int,
    notes: list[Signal],
) -> PromptEvidence:
    """Returns the entries to check again, the most notable of what is new, and a few earlier issues at random.

    Nothing is lost by leaving signals out, since the rules have seen all of them. `notes` are oldest first.
    """
    prompt = PromptEvidence(world)
    for entry in overtaken[:_MOST_RECHECKS]:
        _add_recheck(prompt, entry)
    new_issues = []
    for signals in _by_subject_most_notable_first(world, new):
        if prompt.is_full:
            break
        if isinstance(signals[-1], Signal):
            prompt.add_signal(signals[-1])
            continue
        thread = signals[-1].thread
        _add_new_thread(prompt, thread, signals)
        if signals[0].kind == "issue":
            new_issues.append(thread)
    if persona != "watcher":
        _add_related(prompt, new_issues)
    if persona in ("librarian", "dreamer"):
        _add_earlier_notes(prompt, [news for news in new if isinstance(news, Signal) and news.kind == NOTE], notes)
    # Seeded by the evidence, so that a run that starts again builds the same prompt.
    rng = random.Random(f"{persona}:{world.journal.head}")
    for thread in _sample_issues(persona, world, novelty_pressure, rng):
        prompt.add_thread(thread, thread.opened, _EARLIER_ISSUE, is_new=False, prefix="From earlier: ")
    return prompt


def _add_recheck(prompt: PromptEvidence, entry: Entry) -> None:
    """Adds an entry of the subconscious that events have overtaken, with its threads as they are now."""
    prompt.rechecked_ids.add(entry.id)
    prompt.lines.append(f'You thought: "{entry.summary}" Since then, {entry.overtaken}. Does it still hold?')
    for evidence in entry.evidence:
        thread = prompt.world.thread(evidence.subject)
        if thread:
            prompt.add_thread(thread, thread.opened, _NEW_POSTS, is_new=True)


def _by_subject_most_notable_first(world: World, signals: list[News]) -> list[list[News]]:
    """Returns each thread's new signals together. A signal that belongs to no thread stands alone."""
    groups: dict[str, list[News]] = defaultdict(list)
    for signal in signals:
        groups[signal.subject if isinstance(signal, Event) else signal.id].append(signal)

    def rank(group: list[News]) -> tuple[int, object]:
        return max((_priority(world, signal), signal.at) for signal in group)

    return sorted(groups.values(), key=rank, reverse=True)


def _add_new_thread(prompt: PromptEvidence, thread: Thread, signals: list[News]) -> None:
    if any(signal.id == thread.opened.id for signal in signals):
        prompt.add_thread(thread, thread.opened, _NEW_PULL if thread.is_pull else _NEW_ISSUE, is_new=True)
    else:
        prompt.add_thread(thread, signals[-1], _NEW_POSTS, is_new=True)


def _add_related(prompt: PromptEvidence, new_issues: list[Thread]) -> None:
    """Adds the earlier issues that name the same commit or pull request as a new one, or that read like it."""
    world = prompt.world
    for thread in new_issues:
        alike = [match.thread for match in world.related(thread, _LEAST_SIMILARITY)]
        for other in [*_naming_the_same_cause(world, thread), *alike][:_MOST_RELATED]:
            if not prompt.is_full:
                prefix = f"Perhaps related to {world.label(thread.opened)}: "
                prompt.add_thread(other, other.opened, _EARLIER_ISSUE, is_new=False, prefix=prefix)


def _add_earlier_notes(prompt: PromptEvidence, new_notes: list[Signal], notes: list[Signal]) -> None:
    """Adds the notes that share most words with the new ones, and the latest, since short notes share few."""
    if not new_notes:
        return
    new_terms = key_terms(" ".join(note.excerpt for note in new_notes))
    newest_first = [note for note in reversed(notes) if note not in new_notes]
    alike = sorted(newest_first, key=lambda note: len(key_terms(note.excerpt) & new_terms), reverse=True)
    for note in alike[:_NOTES_MOST_ALIKE] + newest_first[:_LATEST_NOTES]:
        if not prompt.is_full:
            prompt.add_signal(note, is_new=False)


def _naming_the_same_cause(world: World, thread: Thread) -> list[Thread]:
    """Returns the recent issues that refer to a thread or a commit to which this one refers too, newest first."""
    causes = _references(thread)
    if not causes:
        return []
    recent = world.issues(thread.opened.at - _SAME_CAUSE_WITHIN)
    return [other for other in reversed(recent) if other is not thread and causes & _references(other)]


def _references(thread: Thread) -> set[int | str]:
    def find() -> set[int | str]:
        posts = [thread.opened, *thread.comments]
        numbers = {number for post in posts for number in post.refs}
        hashes = {sha for post in posts for sha in _SHORT_HASH.findall(post.excerpt)}
        return {*numbers, *hashes}

    return thread.remembered("references", find)


def _concerns(persona: str, world: World, signal: News) -> bool:
    """Says whether the signal is a reason to show its thread to this model.

    Of the comments, the Librarian sees maintainers', in which promises are made, and the Watcher sees users'.
    """
    if persona not in kind_of(signal).seen_by or signal.repo == LOCAL or signal.is_addressed_to_bot:
        return False
    if signal.kind != "comment":
        return True
    thread = world.thread(signal.subject)
    if thread is None:
        return False
    if persona == "librarian":
        return signal.by_maintainer
    return not signal.by_maintainer


def _sample_issues(persona: str, world: World, novelty_pressure: int, rng: random.Random) -> list[Thread]:
    """Picks issues at random, so that the model can see a link that no search for similar words would offer it.

    `novelty_pressure` counts the persona's calls in a row that found nothing. The higher it is, the more it is shown.
    The Dreamer looks for distant links, so it always gets some.
    """
    wanted = novelty_pressure // _PRESSURE_PER_SAMPLE
    if persona == "dreamer":
        wanted += _DREAMER_EXTRA_SAMPLES
    issues = world.recent_issues()
    return rng.sample(issues, min(wanted, len(issues)))


def _priority(world: World, signal: News) -> int:
    """Returns how much the signal deserves a place in the prompt. The highest goes first."""
    if signal.background:
        return _BACKGROUND_PRIORITY
    thread = world.thread(signal.subject)
    if thread is None:
        return _ROUTINE_PRIORITY if kind_of(signal).is_routine else _TOP_PRIORITY
    priority = _ROUTINE_PRIORITY
    if not thread.is_pull:
        priority += 1
    if not thread.is_handled:
        priority += 1
    if signal.kind == "issue":
        priority += 2 if severity_of(thread) else 1
    return priority


def _describe(signal: Signal) -> str:
    """Returns the facts that stand in brackets, such as "milestone, 2026-03-02, due 2026-04-01, open".

    A note is credited to "the owner": whoever runs this bot, and so writes in its daily logs.
    """
    author = "the owner" if signal.kind == NOTE else signal.actor or "a program"
    parts = [f"{signal.kind} by {author}", f"{signal.at:%A %Y-%m-%d}"]
    if signal.due and kind_of(signal).due_has_time:
        parts.append(f"due {signal.due:%Y-%m-%d %H:%M} UTC")
    elif signal.due:
        parts.append(f"due {signal.due:%Y-%m-%d}")
    if signal.state:
        parts.append(signal.state)
    return ", ".join(parts)
