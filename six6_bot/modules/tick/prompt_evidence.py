"""Chooses what each thread's model is shown."""

import random
from dataclasses import dataclass, field

from six6_bot.project.severity import severity_of
from six6_bot.project.troubles import seen_before
from six6_bot.project.world import TrackerItem, World
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.signals import LOCAL, Signal
from six6_bot.senses.registry import kind_of
from six6_bot.text.excerpt import shorten

_CHARACTERS = 4000
_EXCERPT = 260


@dataclass
class PromptEvidence:
    lines: list[str] = field(default_factory=list)
    shown: dict[str, Evidence] = field(default_factory=dict)
    """By the label that the model is to cite."""
    fresh: set[str] = field(default_factory=set)
    texts: dict[str, str] = field(default_factory=dict)

    def show(self, world: World, signal: Signal, *, fresh: bool, lead: str = "") -> None:
        item = world.item(signal.subject)
        title = item.title if item else signal.title
        evidence = world.cite(signal, title)
        if evidence.label in self.shown:
            return
        status = (
            ("closed" if item.closed else "answered" if item.is_handled else "unanswered") if item else signal.state
        )
        due = (
            f", due {signal.due:%Y-%m-%d}{signal.due.strftime(' %H:%M UTC') * kind_of(signal).due_has_time}"
            if signal.due
            else ""
        )
        who = "a maintainer" if signal.by_maintainer else "a user" if signal.trust == "outsider" else "a program"
        text = shorten(f"{title} | {signal.excerpt}".strip(" |"), len(title) + (_EXCERPT if fresh else _EXCERPT // 3))
        facts = f"{signal.kind} by {who}, {signal.at:%Y-%m-%d}{due}{', ' + status if status else ''}"
        self.lines.append(f"{lead}[{evidence.label}] ({facts}) {text}")
        self.shown[evidence.label], self.texts[evidence.label] = evidence, text
        if fresh:
            self.fresh.add(evidence.label)

    @property
    def full(self) -> bool:
        return sum(map(len, self.lines)) >= _CHARACTERS


def new_for(thread: str, world: World, position: int) -> list[Signal]:
    """The Watcher hears users' comments and the Librarian maintainers', in which promises are made."""

    def concerns(signal: Signal) -> bool:
        if signal.kind != "comment":
            return True
        item = world.item(signal.subject)
        is_talk = bool(item and item.opening) and not signal.is_addressed_to_bot
        return is_talk and signal.by_maintainer == (thread == "librarian")

    signals = world.log.after(position)
    return [s for s in signals if thread in kind_of(s).seen_by and s.repo != LOCAL and concerns(s)]


def gather(thread: str, world: World, new: list[Signal], novelty: int, chance: random.Random) -> PromptEvidence:
    """The most notable of the new signals, as many as fit. The rules have seen all of them."""
    material = PromptEvidence()
    distant = world.issues()
    samples = min(len(distant), novelty // 2 + 3 * (thread == "dreamer"))
    for signal in sorted(new, key=lambda signal: (_notability(world, signal), signal.at), reverse=True):
        if material.full:
            break
        material.show(world, signal, fresh=True)
        item = world.item(signal.subject)
        if thread == "librarian" and item and signal.kind == "issue":
            for other in seen_before(world, item)[:2]:
                material.show(world, other.opened, fresh=other.opened in new, lead="  resembles ")
    for item in chance.sample(distant, samples):
        material.show(world, item.opened, fresh=False, lead="From earlier: ")
    return material


def _notability(world: World, signal: Signal) -> int:
    if signal.background:
        return 0
    item: TrackerItem | None = world.item(signal.subject)
    if item is None:
        return 1 if kind_of(signal).is_routine else 6
    severe = signal.kind == "issue" and severity_of(item) is not None
    return 1 + (signal.kind != "comment") + (not item.is_handled) + 2 * severe
