"""Everything that recall can find, cut into passages, file by file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import tzinfo
from typing import Literal

from six6_bot.protocol.base import digest, time_of
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.memory import Fact
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import Signal
from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, FACTS, MEDITATION, MEMORY, SEEDS
from six6_bot.store.memory_file import FACT_ID
from six6_bot.store.records import Lines
from six6_bot.store.signal_log import shards
from six6_bot.text.inert import plain
from six6_bot.text.phrases import sentence
from six6_bot.text.redact import redact

Kind = Literal["fact", "outdated", "note", "thought", "decision", "seed", "report", "signal"]
"""A `note` is what a person wrote in a log, a `thought` the bot's own line there, and a `report` opens a thread."""
FROM_OUTSIDE: tuple[Kind, ...] = ("fact", "outdated", "note", "decision", "report", "signal")

_SPEAKER = re.compile(r"\**@?([^\W\d][\w.-]{0,30}(?: [A-Z][\w.-]{0,30})?)\**(?::\** |\uff1a)")
_RECEIPT = re.compile(r"(?s)(.*)\s\(([^()]*),\s(\d{4}-\d\d-\d\d)(?:,\s.*)?\)\s`fact-[0-9a-f]{8}`")


@dataclass(frozen=True)
class Passage:
    id: str
    kind: Kind
    text: str
    source: str
    date: str
    speaker: str = ""
    context: str = ""
    """Words that find it and are no part of it, such as the heading above it."""


Reader = Callable[[Store, str, tzinfo], Iterator[Passage]]


def sources(store: Store, *, whole: bool) -> dict[str, Reader]:
    """Without `whole` it leaves out signals, what was settled long ago, and old logs with no note of a person's."""
    found: dict[str, Reader] = {MEMORY: _page, DECISIONS.name: _decisions, SEEDS.name: _seeds}
    noted = [] if whole else daily_log.recent_or_noted(store, MEDITATION.view(store).logs)
    own = set() if whole else set(daily_log.days(store)).difference(noted)
    found |= {name: _log for name in store.names("memory/**/*.[mM][dD]") if name not in own}
    found |= {archive.name: _archive for archive in FACTS.archives(store)}
    if whole:
        found |= {shard.name: _signals for shard in shards(store)}
        found |= {archive.name: _decisions for archive in DECISIONS.archives(store)}
        found |= {archive.name: _seeds for archive in SEEDS.archives(store)}
    store.prefetch(found)
    return found


def facts_and_notes(store: Store, zone: tzinfo) -> list[Passage]:
    readers = {name: read for name, read in sources(store, whole=True).items() if read is not _signals}
    return [
        p for name, read in readers.items() for p in read(store, name, zone) if p.kind in ("fact", "outdated", "note")
    ]


def hand_written(store: Store) -> dict[str, daily_log.Entry]:
    """What people wrote in `MEMORY.md`, by the id that it goes by."""
    text = "\n".join("" if _RECEIPT.fullmatch(line.strip()) else line for line in store.read(MEMORY).split("\n"))
    return {f"line-{digest(entry.text, length=8)}": entry for entry in daily_log.entries(MEMORY, text)}


def _page(store: Store, name: str, zone: tzinfo) -> Iterator[Passage]:
    """The page is what counts, so a hand edit is found as it now reads."""
    facts = {fact.id: fact for fact in FACTS.load(store)}
    for line in store.read(name).split("\n"):
        if receipt := _RECEIPT.fullmatch(line.strip()):
            key, who, said = FACT_ID.findall(line)[-1], plain(receipt[2]), plain(re.sub(r"^[-*+]\s+", "", receipt[1]))
            fact = facts.get(key)
            text = fact.text if fact and plain(fact.text) == said else redact(said)
            is_claim = fact is not None and fact.kind == "claim"
            yield Passage(key, "fact", f"{who} claims: " * is_claim + text, f"{name}#{key}", receipt[3], who)
    for key, entry in hand_written(store).items():
        dated = re.search(r"\d{4}-\d\d-\d\d", entry.text)
        yield Passage(key, "fact", entry.text, f"{name}#{key}", dated[0] if dated else "", context=entry.heading)


def _archive(store: Store, name: str, zone: tzinfo) -> Iterator[Passage]:
    for fact in Lines(name, Fact).load(store):
        ending = {"superseded": f" (Superseded by {fact.successor}.)", "retired": " (No longer so.)"}.get(fact.status)
        text = f"{fact.by} claims: " * (fact.kind == "claim") + fact.text + (ending or "")
        day = f"{fact.at.astimezone(zone):%Y-%m-%d}"
        yield Passage(fact.id, "outdated" if ending else "fact", text, f"{name}#{fact.id}", day, fact.by)


def _log(store: Store, name: str, zone: tzinfo) -> Iterator[Passage]:
    day = str(daily_log.day_of(name) or "")
    for entry in daily_log.entries(name, store.read(name)):
        if entry.own:
            # What memory and meditation log is the fact itself, which is found where it now stands.
            if not FACT_ID.search(entry.text):
                yield Passage(entry.id, "thought", plain(entry.text), f"{name}:{entry.line}", day)
            continue
        said = _SPEAKER.match(entry.text)
        heading = "" if entry.heading.startswith(day or "\0") else entry.heading
        yield Passage(entry.id, "note", entry.text, f"{name}:{entry.line}", day, said[1] if said else "", heading)


def _decisions(store: Store, name: str, zone: tzinfo) -> Iterator[Passage]:
    for decision in Lines(name, Decision).load(store):
        answer, at = decision.answer, decision.settled_at or decision.raised_at
        if answer or decision.url:
            text = f"{sentence(decision.question)} {sentence(decision.outcome or 'Not answered yet')}"
            source = (answer and answer.url) or decision.url or f"{name}#{decision.id}"
            day = f"{at.astimezone(zone):%Y-%m-%d}"
            yield Passage(decision.id, "decision", text, source, day, answer.by if answer else "")


def _seeds(store: Store, name: str, zone: tzinfo) -> Iterator[Passage]:
    for seed in Lines(name, Seed).load(store):
        at = time_of(seed.created_at)
        text = f"{sentence(seed.topic)} {seed.description} ({seed.status})"
        source = seed.planted_issue_url or f"{name}#{seed.id}"
        yield Passage(seed.id, "seed", text, source, f"{at.astimezone(zone):%Y-%m-%d}" if at else "")


def _signals(store: Store, name: str, zone: tzinfo) -> Iterator[Passage]:
    for signal in Lines(name, Signal).load(store):
        text = " ".join(filter(None, [signal.title and sentence(signal.title), signal.excerpt]))
        if signal.kind == "run":
            text = f"{text} ({signal.state})"
        if text and signal.kind != "command" and not signal.is_addressed_to_bot:
            kind: Kind = "signal" if signal.kind == "comment" else "report"
            day, number = f"{signal.at.astimezone(zone):%Y-%m-%d}", str(signal.number or "")
            yield Passage(signal.id, kind, text, signal.url or f"{name}#{signal.id}", day, signal.actor, number)
