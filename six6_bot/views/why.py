"""`six6 why`: everything on record about one thread, finding, decision, thought, fact, seed or signal."""

import re
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import partial

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.protocol.links import Links
from six6_bot.protocol.memory import Fact
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.subconscious import Entry
from six6_bot.recall.passages import hand_written_entries
from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, FACTS, FINDINGS, SEEDS, SUBCONSCIOUS
from six6_bot.store.journal import all_signals
from six6_bot.text.inert import link_target, printable, without_backlink
from six6_bot.text.templates import render
from six6_bot.threads.event import Event, News
from six6_bot.threads.world import World
from six6_bot.views.grounds import with_grounds
from six6_bot.views.log import as_plain_text, date_of_log
from six6_bot.views.thread_report import ThreadReport, thread_reports

_MOST_LINES = 30
_FILE_PREFIX = re.compile(r"^\S+\.(?:md|jsonl)#")
"""Matches the "MEMORY.md#" before an id, as `six6 recall` prints it."""


@dataclass(frozen=True)
class _Target:
    """What a person asks about: an id, or the number of an issue or pull request."""

    id: str

    @property
    def number(self) -> int | None:
        """Returns 12 for "12" or "#12", and None for anything that is no number."""
        digits = self.id.lstrip("#")
        return int(digits) if digits.isdecimal() else None

    def matches(self, record_id: object, evidence: list[Evidence]) -> bool:
        """Says whether a record has this id, or cites the item with this number."""
        if str(record_id) == self.id:
            return True
        number = self.number
        return bool(number) and any(citation.number == number for citation in evidence)

    def matches_first(self, record_id: object, evidence: list[Evidence]) -> bool:
        """Like `matches`, but by the first citation only, which is what a finding is about."""
        return self.matches(record_id, evidence[:1])


@dataclass
class Explanation:
    """What is on record about one id or number."""

    id: str
    zone: tzinfo
    by_hand: daily_log.LogEntry | None = None
    """The line of MEMORY.md, if that is what has the id."""
    threads: list[ThreadReport] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    thoughts: list[Entry] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    seeds: list[Seed] = field(default_factory=list)
    log_lines: list[str] = field(default_factory=list)
    read: list[News] = field(default_factory=list)
    """What was read, where nothing rests on it."""

    def as_text(self) -> str:
        return printable(render("why", why=self, origin=Links.origin, address=None))

    def as_comment(self, links: Links) -> str:
        return render("why", why=self, origin=Links.origin, address=partial(_address, home=links.home))


def why(store: Store, settings: Settings, wanted: str, now: datetime) -> Explanation:
    """Returns what is on record about an id from the brief, the log or the memory, a signal's id, or a number."""
    store.prefetch(store.names("memory/*"))
    target = _Target(_FILE_PREFIX.sub("", wanted))
    known = Explanation(target.id, settings.zone, hand_written_entries(store).get(target.id))
    if known.by_hand:
        return known

    world = World(store, "", settings)
    known.threads = thread_reports(world, target.number, now, settings.zone) if target.number else []
    known.decisions = _matching_decisions(store, target)
    findings = _matching_findings(store, target, known.decisions)
    known.findings = [with_grounds(finding, world) for finding in findings.values()]
    entries = [entry for entry in SUBCONSCIOUS.load(store).entries() if entry.id not in findings]
    known.thoughts = [entry for entry in entries if target.matches_first(entry.id, entry.evidence or [])]
    known.facts = [fact for fact in FACTS.with_archived(store) if target.matches(fact.id, fact.evidence)]
    known.seeds = _matching_seeds(store, target)
    ids = {target.id, *findings, *(str(entry.id) for entry in known.thoughts), *(seed.id for seed in known.seeds)}
    known.log_lines = _log_lines_naming(store, ids)[-_MOST_LINES:]
    if not any([findings, known.thoughts, known.facts, known.seeds, known.log_lines]):
        known.read = _what_was_read(world, target)[-_MOST_LINES:]
    return known


def _matching_decisions(store: Store, target: _Target) -> list[Decision]:
    """Returns the questions that are about the target, or that were asked in the Issue with its number."""
    # What was decided about a seed is shown with the seed.
    seed_ids = {seed.id for seed in SEEDS.with_archived(store)}
    asked = [decision for decision in DECISIONS.with_archived(store) if decision.id not in seed_ids]
    matches = []
    for decision in asked:
        was_asked_there = bool(target.number) and decision.issue_number == target.number
        if was_asked_there or target.matches_first(decision.id, decision.finding.evidence):
            matches.append(decision)
    return matches


def _matching_findings(store: Store, target: _Target, decisions: list[Decision]) -> dict[str, Finding]:
    """Returns the decisions' findings and the open ones about the target, by id. An open one is the newer version."""
    findings = {decision.finding.id: decision.finding for decision in decisions}
    for finding in FINDINGS.load(store).open:
        if target.matches_first(finding.id, finding.evidence):
            findings[finding.id] = finding
    return findings


def _matching_seeds(store: Store, target: _Target) -> list[Seed]:
    """Returns the seeds that are about the target, or that were planted as the Issue with its number."""
    matches = []
    for seed in SEEDS.with_archived(store):
        was_planted_there = seed.planting is not None and seed.planting.number == target.number
        if was_planted_there or target.matches(seed.id, seed.evidence):
            matches.append(seed)
    return matches


def _log_lines_naming(store: Store, ids: set[str]) -> list[str]:
    """Returns the lines of the daily logs that name one of the ids, oldest first, each after its date."""
    quoted_ids = [f"`{record_id}`" for record_id in ids]
    lines = []
    for log_name in daily_log.log_names(store):
        for line in (store.read_or_skip(log_name) or "").splitlines():
            if any(quoted_id in line for quoted_id in quoted_ids):
                lines.append(f"{date_of_log(log_name)} {as_plain_text(line)}")
    return lines


def _what_was_read(world: World, target: _Target) -> list[News]:
    """Returns what has the target's id, or what happened on the thread with its number. Raises if there is none."""
    signals: list[News] = []
    for signal in all_signals(world.store):
        if signal.id == target.id or (signal.is_about_thread and signal.number == target.number):
            signals += filter(None, [world.find(signal.id) if signal.points_to_event else signal])
    for thread in world.threads():
        if thread.number == target.number:
            signals = [*thread.events, *(signal for signal in signals if not isinstance(signal, Event))]
    if not signals:
        remedy = "Use an id from the brief, the log or MEMORY.md, or an issue's number."
        raise Six6Error(f"Nothing is known about {target.id}", remedy)
    return signals


def _address(url: str, home: str | None) -> str:
    """Returns the address for a link in a comment. One into another repository must leave no "mentioned this" there."""
    url = link_target(url)
    return url if home is None or f"/{home}/" in url else without_backlink(url)
