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
from six6_bot.rules.policy.mutes import muted_threads
from six6_bot.rules.working_days import working_days_between
from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, FACTS, FINDINGS, SEEDS, SUBCONSCIOUS
from six6_bot.store.journal import all_signals
from six6_bot.text.inert import link_target, printable, without_backlink
from six6_bot.text.templates import render
from six6_bot.threads.event import Event, News
from six6_bot.threads.severity import Severity, severity_of
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import whose_turn
from six6_bot.threads.turns.turn import Turn
from six6_bot.threads.world import World
from six6_bot.views.front import showings
from six6_bot.views.front_file import FRONT, Showing
from six6_bot.views.grounds import with_grounds
from six6_bot.views.log import as_plain_text

_MOST_SHOWINGS = 10
_MOST_LINES = 30
_FILE_PREFIX = re.compile(r"^\S+\.(?:md|jsonl)#")
"""Matches the "MEMORY.md#" before an id, as `six6 recall` prints it."""


@dataclass(frozen=True)
class ThreadReport:
    """What is said of a thread itself: whose turn it is, and what the briefs have said of it."""

    opening: Event
    turn: Turn
    working_days: int
    """How long the turn has lasted."""
    is_dormant: bool
    has_a_line: bool
    """Whether the present brief has it, on the front or in the fold."""
    shares_a_line: bool
    """Whether it is a pull request that another's line names: one for the same issue, or by the same author."""
    is_muted: bool
    has_a_finding: bool
    showings: list[Showing]
    """The latest times that it stood on the front, oldest first."""

    severity: Severity | None
    look_alike: Evidence | None
    originals: list[int]
    """The earlier issues that it most likely repeats."""
    labels: list[str]
    """Those that would fit, and that it does not have."""

    @property
    def is_on_the_front(self) -> bool:
        return any(showing.until is None for showing in self.showings)


@dataclass(frozen=True)
class _Target:
    """What a person asks about: an id, or the number of an issue or pull request."""

    id: str

    @property
    def number(self) -> int | None:
        """Returns 12 for "12", "#12" or "owner/name#12", and None for anything that is no number."""
        digits = self.id.rpartition("#")[2]
        return int(digits) if digits.isdecimal() else None

    def is_thread(self, repo: str | None, number: int | None) -> bool:
        """Says whether it names this thread. A bare number names that of any repository."""
        named = self.id.rpartition("#")[0].lower()
        return bool(number) and number == self.number and named in ("", (repo or "").lower())

    def matches(self, record_id: object, evidence: list[Evidence]) -> bool:
        """Says whether a record has this id, or whether this evidence of it cites the thread with this number."""
        return str(record_id) == self.id or any(self.is_thread(each.repo, each.number) for each in evidence)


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
    """The bare signals and events. They are listed only if no finding, thought, fact or seed matches."""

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
    threads = (
        [thread for thread in world.threads() if target.is_thread(thread.repo, thread.number)] if target.number else []
    )
    known.threads = [_report_on(thread, world, now, settings.zone) for thread in threads]
    known.decisions = _matching_decisions(store, target)
    findings = {decision.finding.id: decision.finding for decision in known.decisions}
    # A finding or a thought is about its first piece of evidence, and merely mentions the others.
    findings |= {each.id: each for each in FINDINGS.load(store).open if target.matches(each.id, each.evidence[:1])}
    known.findings = [with_grounds(finding, world) for finding in findings.values()]
    entries = [entry for entry in SUBCONSCIOUS.load(store).entries() if entry.id not in findings]
    known.thoughts = [entry for entry in entries if target.matches(entry.id, (entry.evidence or [])[:1])]
    known.facts = [fact for fact in FACTS.with_archived(store) if target.matches(fact.id, fact.evidence)]
    known.seeds = _matching_seeds(store, target)
    ids = {target.id, *findings, *(str(entry.id) for entry in known.thoughts), *(seed.id for seed in known.seeds)}
    known.log_lines = _log_lines_naming(store, ids)[-_MOST_LINES:]
    if not any([findings, known.thoughts, known.facts, known.seeds, known.log_lines]):
        known.read = _what_was_read(world, target)[-_MOST_LINES:]
    return known


def _report_on(thread: Thread, world: World, now: datetime, zone: tzinfo) -> ThreadReport:
    place = FRONT.view(world.store).places.get(thread.subject)
    findings = FINDINGS.view(world.store).open
    named_first = {cited.subject for finding in findings for cited in finding.evidence[:1]}
    named_second = {cited.subject for finding in findings for cited in finding.evidence[1:]}
    about_it = [each for each in showings(world.store) if each.about and each.about.subject == thread.subject]
    turn = whose_turn(thread, world)
    assessment = thread.assessment
    originals = [thread.project.issues.get(number) for number in assessment.originals] if assessment else []
    return ThreadReport(
        opening=thread.opened,
        turn=turn,
        working_days=working_days_between(turn.since, now, zone),
        is_dormant=thread.is_open and thread.dormant_from <= now,
        has_a_line=place is not None and bool(place.version),
        shares_a_line=thread.is_pull and thread.subject in named_second,
        is_muted=thread.subject in muted_threads(findings, DECISIONS.view(world.store)),
        has_a_finding=thread.subject in named_first,
        showings=about_it[-_MOST_SHOWINGS:],
        severity=severity_of(thread) if thread.is_issue else None,
        look_alike=world.cite_thread(alike) if (alike := world.look_alike(thread)) else None,
        originals=[issue.number for issue in originals if issue and not issue.is_gone],
        labels=[label for label in assessment.labels if label not in thread.labels] if assessment else [],
    )


def _matching_decisions(store: Store, target: _Target) -> list[Decision]:
    """Returns the questions that are about the target, or that were asked in the Issue with its number."""
    seed_ids = {seed.id for seed in SEEDS.with_archived(store)}  # What was decided about a seed is shown with the seed.
    return [
        each
        for each in DECISIONS.with_archived(store)
        if each.id not in seed_ids
        if target.is_thread(each.repo, each.issue_number) or target.matches(each.id, each.finding.evidence[:1])
    ]


def _matching_seeds(store: Store, target: _Target) -> list[Seed]:
    """Returns the seeds that are about the target, or that were planted as the Issue with its number."""
    return [
        seed
        for seed in SEEDS.with_archived(store)
        if (seed.planting and target.is_thread(seed.planting.repo, seed.planting.number))
        or target.matches(seed.id, seed.evidence)
    ]


def _log_lines_naming(store: Store, ids: set[str]) -> list[str]:
    """Returns the lines of the daily logs that name one of the ids, oldest first, each after its date."""
    quoted_ids = [f"`{record_id}`" for record_id in ids]
    lines = []
    for log_name in daily_log.log_names(store):
        for line in (store.read_or_skip(log_name) or "").splitlines():
            if any(quoted_id in line for quoted_id in quoted_ids):
                lines.append(f"{daily_log.day_of(log_name)} {as_plain_text(line)}")
    return lines


def _what_was_read(world: World, target: _Target) -> list[News]:
    """Returns what has the target's id, or what happened on the thread with its number. Raises if there is none."""
    signals: list[News] = []
    for signal in all_signals(world.store):
        if signal.id == target.id or (signal.is_about_thread and target.is_thread(signal.repo, signal.number)):
            signals += filter(None, [world.find(signal.id) if signal.points_to_event else signal])
    for thread in world.threads():
        if target.is_thread(thread.repo, thread.number):
            signals = [*thread.events, *(signal for signal in signals if not isinstance(signal, Event))]
    if not signals:
        remedy = "Use an id from the brief, the log or MEMORY.md, or an issue's number."
        raise Six6Error(f"Nothing is known about {target.id}", remedy)
    return signals


def _address(url: str, home: str | None) -> str:
    """Returns the address for a link in a comment. One into another repository must leave no "mentioned this" there."""
    url = link_target(url)
    return url if home is None or f"/{home}/" in url else without_backlink(url)
