"""The brief: what to decide, what has been dropped, what keeps recurring and what is coming."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo

from six6_bot.policy.feedback import FeedbackWeights
from six6_bot.policy.refusals import earlier_decision, is_muted, pause_in_force
from six6_bot.protocol.base import time_of
from six6_bot.protocol.decisions import EVERYTHING, Decision
from six6_bot.protocol.findings import Evidence, Finding, Origin
from six6_bot.protocol.health import Check
from six6_bot.protocol.links import Links
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import item_subject
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, FINDINGS, HEALTH, OUTBOX, SEEDS
from six6_bot.text.inert import printable
from six6_bot.text.phrases import count, day, listing, sentence, span
from six6_bot.text.templates import render


@dataclass(frozen=True)
class Heading:
    title: str
    rules: tuple[str, ...]
    room: int
    """How many lines are shown. Faults that are urgent or severe are shown past that."""
    counted_as: tuple[str, str] | None = None


_HEADINGS = (
    Heading("Broken", ("ci", "alert", "threshold"), 3, ("fault", "faults")),
    Heading("No maintainer has replied", ("report",), 3, ("report waiting", "reports waiting")),
    Heading("Keeps coming back", ("recurring",), 3, ("recurring trouble", "recurring troubles")),
    Heading("Stirring", ("surge", "revert"), 3),
    Heading("Coming", ("milestone", "todo", "event"), 5, ("date to watch", "dates to watch")),
    Heading("From your sources", ("news",), 3),
    Heading("A model also noticed", ("idea",), 3),
)
_FRESH = timedelta(days=21)
_FEW = 2
_PLAIN = 3
"""The importance of a report that is only unanswered."""
_MOST_NAMED = 5
_MOST_LINES = 50
"""Past this it is a flood, and the rest are counted."""
_NEW_IDEA = timedelta(days=3)
_ASKED_ABOUT = {
    "report": "dropped reports",
    "recurring": "known-issue notices",
    "idea": "the rules' ideas",
    "daydream": "a model's ideas",
}


@dataclass(frozen=True)
class Clock:
    now: datetime
    zone: tzinfo
    dated: bool

    def age(self, since: datetime) -> str:
        return span(self.now - since) if self.dated else f"since {day(since.astimezone(self.zone))}"


@dataclass(frozen=True)
class Line:
    id: str
    text: str
    evidence: list[Evidence]
    origin: Origin
    note: str = ""
    remark: str = ""
    decision: Decision | None = None


@dataclass(frozen=True)
class Section:
    title: str
    lines: list[Line]
    more: int = 0
    notable: int = 0


@dataclass
class Brief:
    project: str
    date: str
    read_up_to: str
    models: list[str]
    checks: list[Check]
    sections: list[Section] = field(default_factory=list)
    tally: list[str] = field(default_factory=list)
    standing: list[str] = field(default_factory=list)
    """The pause, the mutes and what it has learned, so that silence is never a riddle."""

    @property
    def headline(self) -> str:
        return f"{self.project}{f', {self.date}' * bool(self.date)}: {', '.join(self.tally) or 'nothing needs you'}"

    def as_markdown(self, links: Links | None = None) -> str:
        return render("brief.md", brief=self, links=links or Links.for_file())

    def as_text(self, command: str, folder: str, flag: str) -> str:
        """The arguments say how this user reaches this mind, so that the way to answer can be pasted."""
        return printable(render("brief.txt", brief=self, command=command, folder=folder, flag=flag))

    def as_data(self) -> dict[str, object]:
        sections = {
            section.title: [
                {"id": line.id, "text": line.text, "note": line.note, "origin": line.origin}
                | {
                    "links": [
                        url for url in [line.decision and line.decision.url, *(e.url for e in line.evidence)] if url
                    ]
                }
                for line in section.lines
            ]
            for section in self.sections
        }
        checks = [check.as_data() for check in self.checks]
        return {
            "headline": self.headline,
            "sections": sections,
            "models": self.models,
            "checks": checks,
            "standing": self.standing,
        }


def compose_brief(
    store: Store, settings: Settings, now: datetime, *, just_read: bool = True, dated: bool = True
) -> Brief:
    """Without `dated` it gives days in place of ages, so that it reads the same until something happens."""
    findings, decisions, health = FINDINGS.view(store), DECISIONS.view(store), HEALTH.view(store)
    local_now = now.astimezone(settings.zone)
    read_at = now if just_read else time_of(health.updated_at)
    brief = Brief(
        project=findings.project.rpartition("/")[2] or "six6",
        date=f"{local_now:%A} {day(local_now)}",
        read_up_to=f"{day(local := read_at.astimezone(settings.zone))}, {local:%H:%M %Z}" if read_at else "",
        models=health.models,
        checks=health.own_checks(),
    )
    if not dated:
        brief.date = brief.read_up_to = ""
    clock = Clock(now, settings.zone, dated)
    asked = [d for d in decisions if d.pending and not (d.snoozed_until and d.snoozed_until > now)]
    if asked:
        held = {write.decision for write in OUTBOX.view(store) if write.error or write.status == "claimed"}
        asked.sort(
            key=lambda decision: (
                decision.status != "open",
                -decision.finding.importance,
                -decision.raised_at.timestamp(),
            )
        )
        held |= {decision.id for decision in asked if health.status == "error"}
        lines = [_question(d, findings.get(d.id) or d.finding, clock, stuck=d.id in held) for d in asked]
        brief.sections.append(Section("Decide", lines))
        brief.tally.append(count(len(asked), "decision"))
    shown = [finding for finding in findings.open if _is_shown(finding, decisions, now)]
    for heading in _HEADINGS:
        found = sorted((f for f in shown if f.rule in heading.rules), key=lambda finding: _rank(finding, now))
        if found:
            brief.sections.append(section := _section(heading, found, decisions, clock))
            brief.tally += (
                [count(section.notable, *heading.counted_as)] if heading.counted_as and section.notable else []
            )
    if ideas := _ideas(SEEDS.view(store), now):
        brief.sections.append(Section("Ideas", ideas))
        brief.tally.append(count(len(ideas), "idea"))
    brief.standing = _standing(decisions, settings, now) + _learned(FeedbackWeights.of(store, settings, now))
    return brief


def _ideas(seeds: list[Seed], now: datetime) -> list[Line]:
    """Those that wait for their turn, and those just planted. What is still growing is not worth a line."""
    lines = []
    for seed in seeds:
        evidence, planting, origin = seed.evidence, seed.planting, seed.origin or "person"
        if seed.growth and seed.growth.queued:
            lines.append(Line(seed.id, sentence(seed.topic), evidence, origin, "no Issue yet, to spare your attention"))
        elif planting and not planting.fate and now - planting.at <= _NEW_IDEA:
            subject, url = item_subject(planting.repo, planting.number), seed.planted_issue_url or ""
            issue = Evidence(id=subject, subject=subject, label=f"Issue {planting.number}", url=url, at=planting.at)
            lines.append(Line(seed.id, f"{sentence(seed.topic)} Opened as {issue.label}.", [issue], origin))
    return lines


def _standing(decisions: list[Decision], settings: Settings, now: datetime) -> list[str]:
    told = []
    if pause := pause_in_force(decisions, now):
        told.append(
            f"Paused until {day(pause.expires_at.astimezone(settings.zone))}." if pause.expires_at else "Paused."
        )
    if muted := [decision.mute_name for decision in decisions if decision.muted and EVERYTHING not in decision.muted]:
        told.append(f"Muted: {listing(muted)}.")
    return told


def _learned(feedback: FeedbackWeights) -> list[str]:
    accepted, ended = feedback.acceptance()
    told = [f"You took up {accepted} of its last {count(ended, 'Issue')}."] * bool(ended)
    quieter = listing(_ASKED_ABOUT.get(kind, f"what the {kind.title()}'s model finds") for kind in feedback.quieter())
    return told + [f"It asks less about {quieter}."] * bool(quieter)


def _section(heading: Heading, found: list[Finding], decisions: list[Decision], clock: Clock) -> Section:
    """Severe reports that have stood there for weeks share a line, and so do plain ones. Or they would be skipped."""
    old = [finding for finding in found if finding.severe and clock.now - finding.since > _FRESH]
    folded = sorted(old, key=lambda finding: finding.since, reverse=True) if len(old) > _FEW else []
    plain = [finding for finding in found if finding.rule == "report" and finding.importance <= _PLAIN]
    plain = plain if len(plain) > heading.room else []
    gone = {finding.id for finding in folded + plain}
    rest = [finding for finding in found if finding.id not in gone]
    listed = [finding for place, finding in enumerate(rest) if place < heading.room or finding.urgent or finding.severe]
    listed = listed[:_MOST_LINES]
    lines = [_line(finding, decisions, clock) for finding in listed]
    if folded:
        evidence = [finding.evidence[0] for finding in folded]
        age = clock.age(folded[0].since)
        waiting = f"for {age} or more" if clock.dated else f"{age} or earlier"
        text = f"Severe, and waiting {waiting}: {listing(e.label for e in evidence)}."
        lines.append(Line("", text, evidence, "rules"))
    if plain:
        evidence = [finding.evidence[0] for finding in plain[:_MOST_NAMED]]
        named = [item.label for item in evidence] + [f"{len(plain) - _MOST_NAMED} more"] * (len(plain) > _MOST_NAMED)
        lines.append(Line("", f"Nothing marks these as pressing: {listing(named)}.", evidence, "rules"))
    return Section(heading.title, lines, len(rest) - len(listed), len(found) - len(plain))


def _is_shown(finding: Finding, decisions: list[Decision], now: datetime) -> bool:
    """What is being asked stands under "Decide". What was answered goes, unless it is urgent and still broken."""
    if is_muted(finding, decisions) or (finding.fades and finding.fades <= now):
        return False
    decision = earlier_decision(finding, decisions)
    return decision is None or not (decision.pending or (decision.answer and not finding.urgent))


def _rank(finding: Finding, now: datetime) -> tuple[object, ...]:
    """Recent faults lead, so that one that was just dropped is not buried under those long known."""
    stale = finding.rule == "report" and now - finding.since > _FRESH
    return not finding.severe, stale, finding.due or now, -finding.importance, now - finding.since


def _question(decision: Decision, finding: Finding, clock: Clock, *, stuck: bool) -> Line:
    notes = [finding.facts["kind"], f"{clock.age(finding.since)} without a reply"] if finding.rule == "report" else []
    if decision.expires_at:
        notes.append(f"answer by {day(decision.expires_at.astimezone(clock.zone))}")
    else:
        notes.append("not posted yet" if stuck else "no Issue yet, to spare your attention")
    detail = f" {sentence(finding.summary)}" if finding.rule == "ci" else ""
    detail += f" {count(len(finding.anchors), 'report')} so far." if finding.rule == "recurring" else ""
    return Line(
        decision.id, decision.question + detail, finding.evidence, finding.origin, _joined(notes), decision=decision
    )


def _line(finding: Finding, decisions: list[Decision], clock: Clock) -> Line:
    notes = [str(finding.facts.get("kind", "")), clock.age(finding.since)] if finding.rule == "report" else []
    if finding.rule == "todo" and finding.due and clock.dated:
        today, due = (moment.astimezone(clock.zone).date() for moment in (clock.now, finding.due))
        notes.append(
            "today" if due == today else f"in {span(due - today)}" if due > today else f"{span(today - due)} ago"
        )
    decision = earlier_decision(finding, decisions)
    if decision and decision.answer:
        notes.append(f"decided on {day(decision.answer.at.astimezone(clock.zone))}: {decision.outcome}")
    return Line(finding.id, sentence(finding.summary), finding.evidence, finding.origin, _joined(notes), finding.remark)


def _joined(notes: Sequence[object]) -> str:
    return ", ".join(str(note) for note in notes if note)
