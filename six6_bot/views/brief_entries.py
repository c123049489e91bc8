"""Works out what the brief has to say: one entry for each open question, finding and seed, and one for a thread."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from six6_bot.protocol.base import digest
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.protocol.seeds import Seed
from six6_bot.rules import call_rule, rule_of
from six6_bot.rules.importance import ROUTINE
from six6_bot.rules.own.stored import is_by_own_rule
from six6_bot.rules.policy.mutes import is_muted
from six6_bot.rules.policy.refusals import earlier_decision
from six6_bot.rules.sections import COMING, DATES, DECIDE, IDEAS, RECURRING, WAS_DUE, YOUR_TURN, SectionKind
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, FINDINGS, HEALTH, OUTBOX, SEEDS
from six6_bot.threads.readings import READINGS, ExchangeReading

_PLANTING_SHOWN_FOR = timedelta(days=3)
_REPORT_IS_NEW_FOR = timedelta(days=7)


@dataclass(eq=False, slots=True)
class Entry:
    """A line of the brief, before it is worded."""

    key: str
    """The subject of its thread, or else the id of its finding or seed."""
    version: str
    """A digest of what it says."""
    section: SectionKind
    importance: int
    finding: Finding
    decision: Decision | None = None
    """Its question, or what was decided about it earlier."""
    seed: Seed | None = None
    is_held: bool = False
    """Its question waits for the attention budget."""
    is_urgent: bool = False
    is_pinned: bool = False
    """It is an urgent fault, an open question or a new severe report."""
    is_only_if_room: bool = False
    """It takes only a place that nothing else wants, and the headline does not count it."""
    others: list["Entry"] = field(default_factory=list)
    """What else there is to say of the same thread."""
    reading: ExchangeReading | None = None
    """What a model has made of its thread, if it is a turn."""

    @property
    def leaves_once_seen(self) -> bool:
        """Whether it leaves even a short front once it has been seen: a built-in rule's line on threads does."""
        return self.section in (YOUR_TURN, RECURRING) and not self.is_urgent and not is_by_own_rule(self.finding)

    @property
    def is_a_turn(self) -> bool:
        """Whether it says that a single thread waits for the maintainers. Only such a line is read by a model."""
        finding = self.finding
        if self.section is not YOUR_TURN or self.is_urgent or not rule_of(finding).needs_every_comment:
            return False
        is_about_others = any(each.subject != self.key and each.thread_kind == "pull" for each in finding.evidence)
        return self.key != finding.id and not is_about_others

    @property
    def is_disputed(self) -> bool:
        """Whether a model has moved it to the fold. It cannot move a pinned line, or one that says more."""
        is_denied = self.reading is not None and self.reading.owes != "maintainers"
        return is_denied and not self.is_pinned and all(other.is_a_turn for other in self.others)

    @property
    def is_question(self) -> bool:
        return self.section is DECIDE and not self.is_held

    @property
    def is_fold_only(self) -> bool:
        """Whether its section says so, a model disputes it, or it is a question that cannot be answered yet."""
        return self.section.is_fold_only or self.is_disputed or (self.is_held and self.section is DECIDE)

    def waits_on(self, login: str) -> bool:
        """Says whether the thread is assigned to this person, or something in it was asked of them."""
        names = [name for entry in [self, *self.others] for name in entry.finding.waits_on]
        return login.lower() in map(str.lower, names)


def brief_entries(store: Store, now: datetime) -> list[Entry]:
    """Returns the entries, of which no two have the same key."""
    decisions = DECISIONS.view(store)
    findings = {finding.id: finding for finding in FINDINGS.view(store).open}
    questions = [decision for decision in decisions if decision.pending and not _is_snoozed(decision, now)]
    held_ids = _held_by_budget(store, questions)
    entries = [_question_entry(asked, findings.get(asked.id), now, is_held=asked.id in held_ids) for asked in questions]
    entries += _finding_entries(list(findings.values()), decisions, now)
    entries += [_seed_entry(seed, now) for seed in SEEDS.view(store) if _is_seed_shown(seed, decisions, now)]
    entries = _one_for_each_thread(entries)
    readings = READINGS.view(store).threads
    for entry in entries:
        reading = readings.get(entry.key)
        if reading and reading.owes and entry.is_a_turn:
            entry.reading = reading
    return entries


def thread_of(finding: Finding) -> Evidence | None:
    """Returns the thread that a finding is about. One that cites several and names none, like a surge, has none."""
    first = finding.evidence[0] if finding.evidence else None
    if first is None or not first.number:
        return None
    is_only_one = all(piece.subject == first.subject for piece in finding.evidence)
    return first if is_only_one or first.label in finding.summary else None


def _section_of(finding: Finding) -> SectionKind | None:
    return call_rule(finding, lambda rule: rule.line.section_of(finding))


def _is_snoozed(decision: Decision, now: datetime) -> bool:
    return decision.snoozed_until is not None and decision.snoozed_until > now


def _held_by_budget(store: Store, questions: list[Decision]) -> set[str]:
    """Returns the ids of the questions that wait for the attention budget, as opposed to a fault."""
    unposted_ids = {decision.id for decision in questions if decision.status == "waiting"}
    if not unposted_ids or HEALTH.view(store).status == "error":
        return set()
    return unposted_ids - {write.decision for write in OUTBOX.view(store) if write.error or write.status == "claimed"}


def _question_entry(decision: Decision, current: Finding | None, now: datetime, *, is_held: bool) -> Entry:
    """A question that waits for the budget leaves its finding in the section where that would be without it."""
    finding = current or decision.finding
    section = _section_of(finding) if is_held and current else None
    entry = _entry(finding, section or DECIDE, decision, now)
    entry.is_held = is_held
    entry.is_pinned |= entry.is_question
    if decision.is_checklist:
        entry.key = finding.id  # It is about many threads, so the first one's lines do not join it.
        entry.importance = ROUTINE
    return entry


def _finding_entries(findings: list[Finding], decisions: list[Decision], now: datetime) -> list[Entry]:
    """Returns an entry for each finding that is neither being asked about, nor answered, muted or faded."""
    mutes = [decision for decision in decisions if decision.muted]
    entries = []
    for finding in findings:
        section = _section_of(finding)
        has_faded = finding.fades is not None and finding.fades <= now
        if section is None or has_faded or is_muted(finding, mutes):
            continue
        decision = earlier_decision(finding, decisions)
        if decision and decision.pending:
            if finding.origin != "model" or decision.id == finding.id:
                continue
            decision = None  # What a model adds to a matter is worth reading while its question is open.
        # What was answered goes, unless it is urgent and still broken.
        if decision is None or decision.answer is None or finding.urgent:
            entries.append(_entry(finding, section, decision, now))
    return entries


def _entry(finding: Finding, section: SectionKind, decision: Decision | None, now: datetime) -> Entry:
    # A date is a matter of its own, whichever thread it was named on.
    thread = None if section.is_fold_only or section in DATES else thread_of(finding)
    heading = COMING.title if section is WAS_DUE else section.title  # That a date has passed is no news.
    report = thread if finding.severe and thread and thread.thread_kind == "issue" else None
    return Entry(
        key=thread.subject if thread else finding.id,
        version=digest(heading, finding.summary, finding.newest, length=8),
        section=section,
        importance=finding.importance,
        finding=finding,
        decision=decision,
        is_urgent=finding.urgent,
        is_pinned=finding.urgent or (report is not None and now - report.at < _REPORT_IS_NEW_FOR),
        is_only_if_room=section.is_fold_only,
    )


def _is_seed_shown(seed: Seed, decisions: list[Decision], now: datetime) -> bool:
    """Says whether a seed was just planted, or may yet be. One that a no or another Issue stands against is not."""
    if seed.status == "composted":
        return False
    finding = seed.as_finding(now)
    if is_muted(finding, decisions):
        return False
    if seed.planting:
        return not seed.planting.fate and now - seed.planting.at <= _PLANTING_SHOWN_FOR
    if seed.growth and seed.growth.queued:
        return True
    if seed.status != "active" or (seed.growth and seed.growth.held and not seed.growth.lacks_support):
        return False
    return seed.by_hand or not earlier_decision(finding, decisions)


def _seed_entry(seed: Seed, now: datetime) -> Entry:
    finding = seed.as_finding(now)
    is_queued = seed.growth is not None and seed.growth.queued
    is_growing = not seed.planting and not is_queued
    waterings = len(seed.growth.water) + seed.growth.by_hand if seed.growth else 0
    return Entry(
        key=seed.id,
        version=digest(seed.topic, seed.status, is_queued, waterings, length=8),
        section=IDEAS,
        importance=seed.maturity // 10 if is_growing else finding.importance,
        finding=finding,
        seed=seed,
        is_only_if_room=is_growing,
    )


def _one_for_each_thread(entries: list[Entry]) -> list[Entry]:
    """Puts the entries about one thread under the weightiest. A second question needs its own line to be answered."""
    by_key: dict[str, Entry] = {}
    for entry in sorted(entries, key=_leader_first):
        if entry.key in by_key and entry.is_question:
            entry.key = entry.finding.id
        leader = by_key.setdefault(entry.key, entry)
        if leader is not entry:
            leader.others.append(entry)
            leader.is_urgent |= entry.is_urgent
            leader.is_pinned |= entry.is_pinned
            leader.importance = max(leader.importance, entry.importance)
            leader.version = digest(leader.version, entry.version, length=8)
    return list(by_key.values())


def _leader_first(entry: Entry) -> tuple[bool, bool, int, int]:
    return not entry.is_question, entry.is_fold_only, entry.section.position, -entry.importance
