"""Turns the open questions, findings and seeds into the sections of the brief."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from six6_bot.policy.mutes import is_muted
from six6_bot.policy.refusals import earlier_decision
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Evidence, Finding, Findings, Origin
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import item_subject
from six6_bot.rules import call_rule, rule_of
from six6_bot.rules.sections import BriefClock, SectionKind
from six6_bot.text.phrases import count, listing, sentence

DECIDE = "Decide"
_OLD_AFTER = timedelta(days=21)
_MOST_OLD_ON_OWN_LINES = 2
_MOST_ROUTINE_NAMED = 5
_MOST_LINES = 50
"""Past this it is a flood, and the rest are counted."""
_PLANTING_SHOWN_FOR = timedelta(days=3)
_HELD_BY_BUDGET = "no Issue yet, to spare your attention"


@dataclass(frozen=True)
class BriefLine:
    id: str
    """Empty for a line that stands for several findings."""
    text: str
    evidence: list[Evidence]
    origin: Origin
    note: str = ""
    remark: str = ""
    decision: Decision | None = None


@dataclass(frozen=True)
class BriefSection:
    title: str
    lines: list[BriefLine]
    more: int = 0
    """How many findings had no room."""
    tally: str = ""
    """What it adds to the headline, such as "2 faults"."""


def question_section(
    decisions: list[Decision], findings: Findings, stuck_ids: set[str], clock: BriefClock
) -> BriefSection:
    """Lists the questions that wait for an answer. `stuck_ids` are those whose posting has met a fault."""
    questions = [decision for decision in decisions if decision.pending and not _is_snoozed(decision, clock.now)]
    questions.sort(key=_question_order)
    lines = []
    for decision in questions[:_MOST_LINES]:
        finding = findings.get(decision.id) or decision.finding
        lines.append(_question_line(decision, finding, clock, is_stuck=decision.id in stuck_ids))
    return BriefSection(DECIDE, lines, more=len(questions) - len(lines), tally=count(len(questions), "decision"))


def finding_sections(findings: Findings, decisions: list[Decision], clock: BriefClock) -> list[BriefSection]:
    """Lists each finding that is not being asked about, in the section that its rule chooses."""
    by_section: dict[SectionKind, list[Finding]] = {}
    for finding in findings.open:
        kind = rule_of(finding).section
        if kind and _is_shown(finding, decisions, clock.now):
            by_section.setdefault(kind, []).append(finding)
    kinds = sorted(by_section, key=lambda kind: kind.position)
    return [_finding_section(kind, by_section[kind], decisions, clock) for kind in kinds]


def seed_section(seeds: list[Seed], now: datetime) -> BriefSection:
    """Lists the ripe seeds that wait for their turn, and those just planted. One that still grows gets no line."""
    lines = []
    for seed in seeds:
        origin = seed.origin or "person"
        planting = seed.planting
        if seed.growth and seed.growth.queued:
            lines.append(BriefLine(seed.id, sentence(seed.topic), seed.evidence, origin, note=_HELD_BY_BUDGET))
        elif planting and not planting.fate and now - planting.at <= _PLANTING_SHOWN_FOR:
            subject = item_subject(planting.repo, planting.number)
            label = f"Issue {planting.number}"
            issue = Evidence(id=subject, subject=subject, label=label, url=seed.planted_issue_url or "", at=planting.at)
            lines.append(BriefLine(seed.id, f"{sentence(seed.topic)} Opened as {label}.", [issue], origin))
    return BriefSection("Ideas", lines, tally=count(len(lines), "idea"))


def _is_snoozed(decision: Decision, now: datetime) -> bool:
    return decision.snoozed_until is not None and decision.snoozed_until > now


def _question_order(decision: Decision) -> tuple[bool, int, float]:
    """Sorts posted questions first, then the more important, then the newer."""
    return decision.status != "open", -decision.finding.importance, -decision.raised_at.timestamp()


def _question_line(decision: Decision, finding: Finding, clock: BriefClock, *, is_stuck: bool) -> BriefLine:
    failures: list[Notice] = []
    detail = call_rule(finding, lambda rule: rule.question_detail(finding), failures)
    notes = list(call_rule(finding, lambda rule: rule.question_notes(finding, clock), failures))
    if decision.expires_at:
        notes.append(f"answer by {clock.day(decision.expires_at)}")
    else:
        notes.append("not posted yet" if is_stuck else _HELD_BY_BUDGET)
    text = f"{decision.question} {detail}" if detail else decision.question
    return BriefLine(decision.id, text, finding.evidence, finding.origin, _note(notes, failures), decision=decision)


def _is_shown(finding: Finding, decisions: list[Decision], now: datetime) -> bool:
    has_faded = finding.fades is not None and finding.fades <= now
    if has_faded or is_muted(finding, decisions):
        return False
    decision = earlier_decision(finding, decisions)
    if decision is None:
        return True
    if decision.pending:
        return False  # It stands under "Decide".
    # What was answered goes, unless it is urgent and still broken.
    return decision.answer is None or finding.urgent


def _finding_section(
    kind: SectionKind, findings: list[Finding], decisions: list[Decision], clock: BriefClock
) -> BriefSection:
    """Gives the weightiest findings a line each. Old severe ones share a line, and so do routine ones.

    A reader who meets the same long list every morning skips all of it.
    """
    findings = sorted(findings, key=lambda finding: _finding_order(finding, clock.now))
    old = [finding for finding in findings if finding.severe and clock.now - finding.since > _OLD_AFTER]
    if len(old) <= _MOST_OLD_ON_OWN_LINES:
        old = []
    routine = [finding for finding in findings if _is_routine(finding)]
    if len(routine) <= kind.room:
        routine = []

    sharing_ids = {finding.id for finding in old + routine}
    singles = [finding for finding in findings if finding.id not in sharing_ids]
    pressing_past_room = [finding for finding in singles[kind.room :] if finding.urgent or finding.severe]
    listed = (singles[: kind.room] + pressing_past_room)[:_MOST_LINES]
    lines = [_finding_line(finding, decisions, clock) for finding in listed]
    if old:
        lines.append(_line_for_old(old, clock))
    if routine:
        lines.append(_line_for_routine(routine))

    notable = len(findings) - len(routine)
    tally = count(notable, kind.singular, kind.plural) if notable and kind.singular else ""
    return BriefSection(kind.title, lines, more=len(singles) - len(listed), tally=tally)


def _is_routine(finding: Finding) -> bool:
    return call_rule(finding, lambda rule: rule.is_routine(finding))


def _finding_order(finding: Finding, now: datetime) -> tuple[bool, bool, datetime, int, timedelta]:
    """Sorts severe findings first, and recent ones before the backlog, so that a new one is not buried.

    After that it goes by the nearest date, the greater importance, and the newer finding.
    """
    is_backlog = call_rule(finding, lambda rule: rule.is_backlog(finding, now))
    return not finding.severe, is_backlog, finding.due or now, -finding.importance, now - finding.since


def _finding_line(finding: Finding, decisions: list[Decision], clock: BriefClock) -> BriefLine:
    failures: list[Notice] = []
    notes = list(call_rule(finding, lambda rule: rule.line_notes(finding, clock), failures))
    decision = earlier_decision(finding, decisions)
    if decision and decision.answer:
        notes.append(f"decided on {clock.day(decision.answer.at)}: {decision.outcome}")
    note = _note(notes, failures)
    return BriefLine(finding.id, sentence(finding.summary), finding.evidence, finding.origin, note, finding.remark)


def _line_for_old(findings: list[Finding], clock: BriefClock) -> BriefLine:
    newest_first = sorted(findings, key=lambda finding: finding.since, reverse=True)
    evidence = [finding.evidence[0] for finding in newest_first]
    age = clock.age(newest_first[0].since)
    waiting = f"for {age} or more" if clock.gives_ages else f"{age} or earlier"
    labels = listing(piece.label for piece in evidence)
    return BriefLine("", f"Severe, and waiting {waiting}: {labels}.", evidence, "rules")


def _line_for_routine(findings: list[Finding]) -> BriefLine:
    evidence = [finding.evidence[0] for finding in findings[:_MOST_ROUTINE_NAMED]]
    names = [piece.label for piece in evidence]
    if len(findings) > _MOST_ROUTINE_NAMED:
        names.append(f"{len(findings) - _MOST_ROUTINE_NAMED} more")
    return BriefLine("", f"Nothing marks these as pressing: {listing(names)}.", evidence, "rules")


def _note(notes: list[str], failures: list[Notice]) -> str:
    """Joins a line's notes, and says so if its rule has failed to give its own."""
    if failures:
        notes = [*notes, "its rule failed to say more"]
    return ", ".join(note for note in notes if note)
