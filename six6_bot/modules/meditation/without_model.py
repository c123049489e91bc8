"""What meditation keeps with no model: releases, explicit notes, decisions, standing answers and confirmed patterns.

A fact's id comes from its evidence, so taking a day twice adds nothing, and what was forgotten stays so.
"""

from collections.abc import Iterator
from datetime import date

from six6_bot.modules import Context
from six6_bot.modules.meditation import maintainers_words
from six6_bot.modules.meditation.days import Day
from six6_bot.modules.meditation.operations import PERSONA
from six6_bot.protocol.decisions import Answer, Decision
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.limits import FACT_CHARACTERS
from six6_bot.protocol.memory import Fact, fact_id
from six6_bot.rules.planted_seed import SLOT_PREFIX, memory_slot
from six6_bot.rules.policy.refusals import is_precedent
from six6_bot.rules.recurring_trouble import lasting_trouble
from six6_bot.store.files import DECISIONS, FINDINGS
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import sentence
from six6_bot.text.wording import outdates
from six6_bot.threads.event import News

_LONGEST_REASON = 300
_KEEPS_BEING_REPORTED = " keeps being reported, by "


def keep_facts(context: Context, memory_file: MemoryFile, days: list[Day], today: date) -> list[Thought]:
    """Keeps the facts that need no model, and returns a thought for each."""
    thoughts: list[Thought] = []

    def keep(source: str, facts: Iterator[Thought]) -> None:
        context.alone(f"keep facts from {source}", lambda: thoughts.extend(facts))

    for day in days:
        keep(f"the events and notes of {day.date}", _from_day(context, memory_file, day))
        keep(f"maintainers' words of {day.date}", _from_maintainers(context, memory_file, day))
    keep("the decisions", _from_decisions(context, memory_file, today))
    keep("the findings", _from_patterns(context, memory_file, today))
    return thoughts


def _from_day(context: Context, memory_file: MemoryFile, day: Day) -> Iterator[Thought]:
    """Keeps the day's releases, and the notes in its log that start with a word such as "Remember:"."""
    releases = [signal for signal in day.signals if signal.kind == "release"]
    for release in sorted(releases, key=lambda release: release.at):
        yield from _keep(memory_file, _release_fact(context, release), day.date)
    for note in day.notes:
        text = note.marked_note
        if not text or memory_file.has_had(text, day.date):
            continue
        source = note.as_evidence(context.settings.zone)
        if len(text) > FACT_CHARACTERS:
            yield Thought(
                f"A note of over {FACT_CHARACTERS:,} characters makes no fact, and stays in its log", [source]
            )
            continue
        fact = Fact(
            id=fact_id(note.id), kind="note", text=text, by=source.by, at=source.at, origin="person", evidence=[source]
        )
        yield from _keep(memory_file, fact, day.date)


def _from_maintainers(context: Context, memory_file: MemoryFile, day: Day) -> Iterator[Thought]:
    """Keeps the answers that maintainers keep giving and, unless a model reads the day, the decisions that they state.

    A decision is retired when its thread is reopened.
    """
    reopenings = {signal.subject: signal for signal in day.signals if signal.kind == "reopened"}
    for fact in memory_file.held() if reopenings else []:
        reopening = reopenings.get(fact.evidence[0].subject) if fact.kind == "stated" else None
        if reopening and reopening.at > fact.at:
            why = context.world.cite(reopening)
            yield Thought(memory_file.retire(fact, why, day.date), [why], "rules", fact.id)
    facts = list(maintainers_words.standing_answers(context, day.signals))
    if not context.agent.has_model(PERSONA):
        facts += maintainers_words.decisions(context, day.signals)
    for fact in facts:
        quoted = (other for other in memory_file.known() if other.kind in ("stated", "answer"))
        if not any(maintainers_words.is_same_statement(fact, other) for other in quoted):
            yield from _keep(memory_file, fact, day.date)


def _from_decisions(context: Context, memory_file: MemoryFile, today: date) -> Iterator[Thought]:
    """Keeps the answers that were given before today, and retires the verdict on an idea whose Issue was reopened."""
    decisions = DECISIONS.view(context.store)
    slots_with_verdict = {SLOT_PREFIX + decision.url for decision in decisions}
    for fact in memory_file.held():
        if fact.slot.startswith(SLOT_PREFIX) and fact.slot not in slots_with_verdict:
            yield Thought(memory_file.retire(fact, fact.evidence[0], today), [], "rules", fact.id)
    for decision in decisions:
        if decision.answer is None or not is_precedent(decision):
            continue
        answered_on = context.day_of(decision.answer.at)
        if answered_on < today:
            yield from _keep(memory_file, _decision_fact(context, decision, decision.answer), answered_on)


def _from_patterns(context: Context, memory_file: MemoryFile, today: date) -> Iterator[Thought]:
    """Keeps the recurring troubles. One that goes on growing stays one fact, which is updated."""
    for finding in FINDINGS.view(context.store).open:
        if title := lasting_trouble(finding):
            forgotten = memory_file.forgotten_evidence()
            reports = [report for report in finding.evidence if report.id not in forgotten]
            reports = [report for report in reports if context.day_of(report.at) < today]
            yield from _keep_trouble(context, memory_file, title, reports)


def _release_fact(context: Context, release: News) -> Fact:
    return Fact(
        id=fact_id(release.id),
        kind="release",
        text=f"The most recent release of {release.repo} is {release.title}.",
        by=release.repo,
        at=release.at,
        evidence=[context.world.cite(release)],
        slot=f"{release.repo}:release",
    )


def _decision_fact(context: Context, decision: Decision, answer: Answer) -> Fact:
    source = Evidence(
        id=f"{decision.id}:{answer.at:%Y%m%d%H%M%S}",
        subject=decision.subject,
        label=f"#{decision.issue_number}",
        url=answer.url or decision.url,
        at=answer.at,
        by=answer.by,
    )
    outcome = decision.outcome
    if answer.why and decision.status == "approved":
        outcome += f" ({shorten(answer.why, _LONGEST_REASON)})"
    return Fact(
        id=fact_id(source.id),
        kind="decision",
        text=f"{sentence(decision.question)} {sentence(outcome)}",
        by=answer.by,
        at=answer.at,
        evidence=[source],
        slot=memory_slot(decision),
    )


def _keep_trouble(context: Context, memory_file: MemoryFile, title: str, reports: list[Evidence]) -> Iterator[Thought]:
    """Adds or updates the fact on one trouble, unless it has all these reports already or a person has edited it."""
    report_ids = {report.id for report in reports}
    patterns = [fact for fact in memory_file.known() if fact.kind == "pattern"]
    earlier = [fact for fact in patterns if report_ids.intersection(each.id for each in fact.evidence)]
    if any(report_ids.issubset(each.id for each in fact.evidence) for fact in earlier):
        return
    held = next((fact for fact in memory_file.held() if fact in earlier), None)
    was_edited_by_hand = held is None and any(fact.status == "held" for fact in earlier)
    if held:
        reports = [*held.evidence, *reports]
    reports = sorted({report.id: report for report in reports}.values(), key=lambda report: report.at)
    people = {report.by for report in reports}
    if was_edited_by_hand or len(people) < context.settings.rules.recurring_people:
        return

    # A fact keeps its first name, even if another report has become the main one since.
    name = held.text.rpartition(_KEEPS_BEING_REPORTED)[0] if held else f'"{title}"'
    text = f"{name}{_KEEPS_BEING_REPORTED}{len(people)} people so far."
    latest = reports[-1]
    if held:
        yield Thought(memory_file.update(held, text, reports, context.day_of(latest.at)), [], "rules", held.id)
        return
    fact = Fact(
        id=fact_id(latest.id, "pattern"),
        kind="pattern",
        text=text,
        by=f"{reports[0].by} and others",
        at=latest.at,
        evidence=reports,
        reason="The titles and texts of these reports agree, or they were called duplicates.",
    )
    yield from _keep(memory_file, fact, context.day_of(latest.at))


def _keep(memory_file: MemoryFile, fact: Fact, day: date) -> Iterator[Thought]:
    """Adds a fact in place of the one that it outdates, unless it is known already or a newer one outdates it."""
    if memory_file.get(fact.id):
        return
    rivals = [other for other in memory_file.supersedable() if _is_rival(fact, other)]
    if all(other.at <= fact.at for other in rivals):
        replaced = rivals[0] if rivals else None
        summary = memory_file.add(fact, day, replaced)
        yield Thought(summary, fact.evidence, fact.origin, fact.id, reason=fact.reason, adds_fact=True)


def _is_rival(fact: Fact, other: Fact) -> bool:
    """Says whether only one of two facts can be true."""
    has_same_slot = bool(fact.slot) and other.slot == fact.slot
    return has_same_slot or (fact.kind == "note" and outdates(fact.text, other.text))
