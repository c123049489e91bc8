"""Chooses the signals that each thread's model is shown, and writes them as lines of its prompt."""

import random
from dataclasses import dataclass, field

from six6_bot.project.item import TrackerItem
from six6_bot.project.severity import severity_of
from six6_bot.project.troubles import seen_before
from six6_bot.project.world import World
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.signals import LOCAL, Signal
from six6_bot.senses.registry import kind_of
from six6_bot.text.excerpt import shorten

_MOST_CHARACTERS = 4000
_NEW_EXCERPT = 260
_OLD_EXCERPT = _NEW_EXCERPT // 3
_MOST_SIMILAR_ISSUES = 2
_PRESSURE_PER_SAMPLE = 2
_DREAMER_EXTRA_SAMPLES = 3

_BACKGROUND_PRIORITY = 0
_ROUTINE_PRIORITY = 1
_TOP_PRIORITY = 6
"""For a rare signal such as a CI result or an alert. No signal about an issue or pull request gets as much."""


@dataclass
class PromptEvidence:
    """The evidence in one prompt. Apart from the lines, all is kept by the label that the model is to cite."""

    lines: list[str] = field(default_factory=list)
    evidence: dict[str, Evidence] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    new_labels: set[str] = field(default_factory=set)
    """The labels of the signals that this thread has not been shown as new before."""

    def add(self, world: World, signal: Signal, *, is_new: bool, prefix: str = "") -> None:
        """Adds a line for the signal, unless there is one with its label already."""
        item = world.item(signal.subject)
        title = item.title if item else signal.title
        evidence = world.cite(signal, title)
        label = evidence.label
        if label in self.evidence:
            return
        excerpt_length = _NEW_EXCERPT if is_new else _OLD_EXCERPT
        text = shorten(f"{title} | {signal.excerpt}".strip(" |"), len(title) + excerpt_length)
        self.lines.append(f"{prefix}[{label}] ({_describe(signal, item)}) {text}")
        self.evidence[label] = evidence
        self.texts[label] = text
        if is_new:
            self.new_labels.add(label)

    @property
    def is_full(self) -> bool:
        """Whether the lines have used up their share of the prompt."""
        return sum(len(line) for line in self.lines) >= _MOST_CHARACTERS


def new_signals_for(thread: str, world: World, position: int) -> list[Signal]:
    """Returns the signals after the thread's position that its model should see."""
    return [signal for signal in world.log.after(position) if _concerns(thread, world, signal)]


def choose_evidence(
    thread: str, world: World, new: list[Signal], novelty_pressure: int, rng: random.Random
) -> PromptEvidence:
    """Returns the most notable of the new signals, as many as fit, and a few earlier issues picked at random.

    Nothing is lost by leaving signals out, since the rules have seen all of them.
    """
    prompt = PromptEvidence()
    most_notable_first = sorted(new, key=lambda signal: (_priority(world, signal), signal.at), reverse=True)
    for signal in most_notable_first:
        if prompt.is_full:
            break
        prompt.add(world, signal, is_new=True)
        item = world.item(signal.subject)
        if thread == "librarian" and item and signal.kind == "issue":
            for similar in seen_before(world, item)[:_MOST_SIMILAR_ISSUES]:
                prompt.add(world, similar.opened, is_new=similar.opened in new, prefix="  resembles ")
    for item in _sample_issues(thread, world, novelty_pressure, rng):
        prompt.add(world, item.opened, is_new=False, prefix="From earlier: ")
    return prompt


def _concerns(thread: str, world: World, signal: Signal) -> bool:
    """Says whether the thread's model should see the signal.

    Of the comments, the Librarian sees maintainers', in which promises are made, and the Watcher sees users'.
    """
    if thread not in kind_of(signal).seen_by or signal.repo == LOCAL:
        return False
    if signal.kind != "comment":
        return True
    item = world.item(signal.subject)
    if item is None or item.opening is None or signal.is_addressed_to_bot:
        return False
    if thread == "librarian":
        return signal.by_maintainer
    return not signal.by_maintainer


def _sample_issues(thread: str, world: World, novelty_pressure: int, rng: random.Random) -> list[TrackerItem]:
    """Picks issues at random: more as the thread's novelty pressure rises, and always some for the Dreamer."""
    wanted = novelty_pressure // _PRESSURE_PER_SAMPLE
    if thread == "dreamer":
        wanted += _DREAMER_EXTRA_SAMPLES
    issues = world.issues()
    return rng.sample(issues, min(wanted, len(issues)))


def _priority(world: World, signal: Signal) -> int:
    """Returns the signal's claim to a line in the prompt. The highest goes first."""
    if signal.background:
        return _BACKGROUND_PRIORITY
    item = world.item(signal.subject)
    if item is None:
        return _ROUTINE_PRIORITY if kind_of(signal).is_routine else _TOP_PRIORITY
    priority = _ROUTINE_PRIORITY
    if signal.kind != "comment":
        priority += 1
    if not item.is_handled:
        priority += 1
    if signal.kind == "issue" and severity_of(item) is not None:
        priority += 2
    return priority


def _describe(signal: Signal, item: TrackerItem | None) -> str:
    """Returns the facts that stand in brackets, such as "issue by a user, 2026-03-02, unanswered"."""
    parts = [f"{signal.kind} by {_author(signal)}", f"{signal.at:%Y-%m-%d}"]
    if signal.due and kind_of(signal).due_has_time:
        parts.append(f"due {signal.due:%Y-%m-%d %H:%M} UTC")
    elif signal.due:
        parts.append(f"due {signal.due:%Y-%m-%d}")
    status = _item_status(item) if item else signal.state
    if status:
        parts.append(status)
    return ", ".join(parts)


def _author(signal: Signal) -> str:
    if signal.by_maintainer:
        return "a maintainer"
    if signal.trust == "outsider":
        return "a user"
    return "a program"


def _item_status(item: TrackerItem) -> str:
    if item.closed:
        return "closed"
    if item.is_handled:
        return "answered"
    return "unanswered"
