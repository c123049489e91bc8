"""What is kept with no model: releases, explicit notes, decisions and confirmed patterns.

A fact's id comes from its evidence, so taking a day twice adds nothing, and what was forgotten stays so.
"""

from collections.abc import Iterator
from datetime import date

from six6_bot.modules import Context
from six6_bot.modules.meditation.days import Day
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Evidence, Finding, Thought
from six6_bot.protocol.memory import Fact, fact_id
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import sentence
from six6_bot.text.wording import outdates

_LONGEST_NOTE = 500
_REPORTED = " keeps being reported, by "


def from_day(context: Context, memory_file: MemoryFile, day: Day) -> Iterator[Thought]:
    releases = sorted((signal for signal in day.signals if signal.kind == "release"), key=lambda signal: signal.at)
    for release in releases:
        text = f"The most recent release of {release.repo} is {release.title}."
        evidence = [context.world.cite(release)]
        fact = Fact(
            id=fact_id(release.id), kind="release", text=text, by=release.repo, at=release.at, evidence=evidence
        )
        fact.slot = f"{release.repo}:release"
        yield from _keep(memory_file, fact, day.date)
    for note in (note for note in day.notes if note.marked):
        source, text = note.as_evidence(context.settings.zone), shorten(note.marked, _LONGEST_NOTE)
        fact = Fact(id=fact_id(note.id), kind="note", text=text, by=source.by, at=source.at, evidence=[source])
        fact.origin = "person"
        if not memory_file.has_had(text, day.date):
            yield from _keep(memory_file, fact, day.date)


def from_decisions(
    context: Context, memory_file: MemoryFile, decisions: list[Decision], today: date
) -> Iterator[Thought]:
    verdicts = {f"idea:{decision.url}" for decision in decisions}
    for fact in memory_file.held():
        if fact.slot.startswith("idea:") and fact.slot not in verdicts:  # Its Issue was reopened.
            yield Thought(memory_file.retire(fact, fact.evidence[0], today), [], "rules", fact.id)
    for decision in decisions:
        answer, finding = decision.answer, decision.finding
        if answer is None or finding.rule == "order" or answer.at.astimezone(context.settings.zone).date() >= today:
            continue
        source = Evidence(
            id=f"{decision.id}:{answer.at:%Y%m%d%H%M%S}",
            subject=decision.subject,
            label=f"#{decision.issue_number}",
            url=answer.url or decision.url,
            at=answer.at,
            by=answer.by,
        )
        text = f"{sentence(decision.question)} {sentence(decision.outcome)}"
        fact = Fact(id=fact_id(source.id), kind="decision", text=text, by=answer.by, at=answer.at, evidence=[source])
        fact.slot = (
            f"idea:{decision.url}" if finding.rule == "seed" and decision.url else " ".join(sorted(finding.topics))
        )
        yield from _keep(memory_file, fact, answer.at.astimezone(context.settings.zone).date())


def from_patterns(context: Context, memory_file: MemoryFile, findings: list[Finding], today: date) -> Iterator[Thought]:
    """A trouble that keeps growing is one fact that is updated."""
    for finding in findings:
        if finding.rule != "recurring" or not finding.facts.get("cost"):
            continue
        zone, forgotten = context.settings.zone, memory_file.forgotten_evidence()
        reports = [e for e in finding.evidence if e.id not in forgotten and e.at.astimezone(zone).date() < today]
        ids = {report.id for report in reports}
        earlier = [f for f in memory_file.known() if f.kind == "pattern" and ids & {item.id for item in f.evidence}]
        held = next((fact for fact in memory_file.held() if fact in earlier), None)
        reports = sorted({e.id: e for e in [*(held.evidence if held else []), *reports]}.values(), key=lambda e: e.at)
        people = {report.by for report in reports}
        is_known = any(ids <= {item.id for item in fact.evidence} for fact in earlier)
        is_edited = held is None and any(fact.status == "held" for fact in earlier)
        if is_known or is_edited or len(people) < context.settings.rules.recurring_people:
            continue
        title = held.text.rpartition(_REPORTED)[0] if held else f'"{finding.facts["title"]}"'
        text = f"{title}{_REPORTED}{len(people)} people so far."
        latest = reports[-1]
        if held:
            yield Thought(
                memory_file.update(held, text, reports, latest.at.astimezone(zone).date()), [], "rules", held.id
            )
        else:
            key, by = fact_id(latest.id, "pattern"), f"{reports[0].by} and others"
            fact = Fact(id=key, kind="pattern", text=text, by=by, at=latest.at, evidence=reports)
            yield from _keep(memory_file, fact, latest.at.astimezone(zone).date())


def _keep(memory_file: MemoryFile, fact: Fact, day: date) -> Iterator[Thought]:
    if memory_file.get(fact.id):
        return
    rivals = [
        other
        for other in memory_file.standing()
        if (fact.slot and other.slot == fact.slot) or (fact.kind == "note" and outdates(fact.text, other.text))
    ]
    if all(other.at <= fact.at for other in rivals):
        yield Thought(memory_file.add(fact, day, next(iter(rivals), None)), fact.evidence, fact.origin, fact.id)
