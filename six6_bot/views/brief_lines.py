"""Words the entries of the brief as lines."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Self

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Evidence, Finding, Origin
from six6_bot.protocol.links import Links
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import thread_subject
from six6_bot.recall.passages import read_memory_file
from six6_bot.rules import call_rule
from six6_bot.rules.policy.feedback import FeedbackWeights
from six6_bot.rules.policy.ripeness import describe_water, people_behind_an_idea, people_needed
from six6_bot.rules.sections import DECIDE, BriefClock, SectionKind
from six6_bot.store.disk import Store
from six6_bot.store.files import MEMORY
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import markdown
from six6_bot.text.phrases import sentence
from six6_bot.text.templates import render
from six6_bot.threads.readings import ExchangeReading
from six6_bot.views.brief_entries import Entry, thread_of

_HELD_BY_BUDGET = "no Issue yet, to spare your attention"
_LONGEST_ANSWER = 200


@dataclass(unsafe_hash=True, slots=True)
class BriefLine:
    """One line of the brief. Equality ignores its notes, which change daily, so that its Markdown can be cached."""

    id: str
    section: SectionKind
    text: str
    origin: Origin
    evidence: list[Evidence] = field(compare=False)
    next_step: str = ""
    note: str = field(default="", compare=False)
    remark: str = ""
    doubt: str = ""
    """Why a model disputes the line."""
    is_step_by_a_model: bool = False
    mark: str = ""
    """ "New", or where the brief has no date "New on 3 March"."""
    decision: Decision | None = field(default=None, compare=False)
    """The question that can be answered."""
    findings: list[Finding] = field(default_factory=list, compare=False)
    """What it is made from."""

    @property
    def words(self) -> str:
        """What it says, without the notes, which change with the day."""
        return f"{self.text} {self.next_step}".strip()

    @property
    def credit(self) -> str:
        """Says where it comes from, such as "rules" or "rules, next step by a model"."""
        return f"{self.origin}, next step by a model" if self.is_step_by_a_model else self.origin

    @property
    def urls(self) -> tuple[str, ...]:
        """The address of its question, and then those of its evidence."""
        urls = [evidence.url for evidence in self.evidence]
        if self.decision:
            urls.insert(0, self.decision.url)
        return tuple(url for url in urls if url)

    def as_markdown(self, links: Links, *, names_origin: bool) -> str:
        text = _without_notes(self, self.urls, links)
        notes = ", ".join(filter(None, [self.note, self.credit if names_origin else ""]))
        return f"{text} _({markdown(notes)})_" if notes else text


@lru_cache(maxsize=4096)
def _without_notes(line: BriefLine, _urls: tuple[str, ...], links: Links) -> str:
    """Renders a line. The addresses are only part of the cache's key, since a line's equality ignores them."""
    return render("brief_line.md", line=line, links=links).strip()


@dataclass(frozen=True)
class LineWriter:
    """Turns an entry into its line, with the words that its rule has for the next step and the notes."""

    store: Store
    clock: BriefClock
    settings: Settings
    quotes_posts: bool = True
    """False for a line that is stored, since a stored quotation would outlast its post."""

    @classmethod
    def of(cls, store: Store, settings: Settings, now: datetime, *, gives_ages: bool) -> Self:
        """Returns the writer for the state as it is. Without `gives_ages` its lines name dates instead."""
        return cls(store, BriefClock(now, settings.zone, gives_ages), settings)

    @property
    def feedback(self) -> FeedbackWeights:
        return FeedbackWeights.of(self.store, self.settings, self.clock.now)

    def line(self, entry: Entry, mark: str = "") -> BriefLine:
        """Returns the entry's line, with what else there is to say of its thread."""
        line = self._line_of_its_finding(entry)
        line.mark = mark
        line.findings = [each.finding for each in [entry, *entry.others]]
        for other in map(self._line_of_its_finding, entry.others):
            if other.origin == "model" and line.origin != "model":
                line.remark = f"{line.remark} {other.text}".strip()
            else:
                lead = "Also" if other.origin == line.origin or line.origin != "model" else "The rules add"
                line.text += f" {lead}: {_without_thread(other.text, entry)}"
            line.evidence = [*line.evidence, *other.evidence]
            line.next_step = line.next_step or other.next_step
        if entry.reading and self.quotes_posts:
            self._add_reading(line, entry, entry.reading)
        return line

    def _add_reading(self, line: BriefLine, entry: Entry, reading: ExchangeReading) -> None:
        if reading.owes == "maintainers":
            line.next_step = sentence(reading.sentence)
            line.is_step_by_a_model = True
        else:
            line.doubt = sentence(reading.sentence)
            line.next_step = "" if entry.is_disputed else line.next_step
        if reading.standing_answer and (answer := self._memory.get(reading.standing_answer)):
            answer = shorten(answer, _LONGEST_ANSWER)
            fits = f'The memory has an answer that fits, {reading.standing_answer}: "{answer}"'
            line.remark = f"{line.remark} {fits}".strip()

    @cached_property
    def _memory(self) -> dict[str, str]:
        """The lines of `MEMORY.md` by their ids. An answer is looked up each time, since it may be forgotten."""
        return {each.id: each.text for each in read_memory_file(self.store, MEMORY, self.settings.zone)}

    def what_seed_needs(self, seed: Seed, finding: Finding) -> str:
        """Returns a sentence on what backs a growing seed, and how much more must."""
        water = seed.growth.water if seed.growth else []
        people = people_behind_an_idea(self.store, self.settings)
        return render(
            "seed_needs",
            backing=describe_water(water),
            days_noted=len(water) if all(each.is_note for each in water) else 0,
            is_small=people == 1,
            needed=people_needed(seed, finding, self.settings, self.feedback, people),
            opens_issues=self.settings.attention.issues_per_week > 0,
            may_be_covered=not seed.by_hand,
        ).strip()

    def _line_of_its_finding(self, entry: Entry) -> BriefLine:
        finding = entry.finding
        section = entry.section
        text = finding.with_quote if self.quotes_posts else finding.summary
        line = BriefLine(finding.id, section, sentence(text), finding.origin, finding.evidence)
        line.remark = sentence(finding.remark) if finding.remark else ""
        if entry.seed:
            self._word_seed(line, entry, entry.seed)
            return line
        failures: list[Notice] = []
        if entry.decision and section is DECIDE:
            notes = self._word_question(line, entry, entry.decision, failures)
        else:
            notes = self._word_finding(line, entry, failures)
        if entry.is_held:
            notes.append(_HELD_BY_BUDGET)
        if failures:
            notes.append("its rule failed to say more")
        line.note = ", ".join(note for note in notes if note)
        return line

    def _word_question(self, line: BriefLine, entry: Entry, decision: Decision, failures: list[Notice]) -> list[str]:
        """Makes the line the question, and returns its notes."""
        finding = entry.finding
        detail = call_rule(finding, lambda rule: rule.question.detail(finding), failures)
        line.id = decision.id
        line.text = f"{decision.question} {detail}".strip()
        line.decision = decision
        notes = list(call_rule(finding, lambda rule: rule.question.notes(finding, self.clock), failures))
        if decision.expires_at:
            notes.append(f"answer by {self.clock.day(decision.expires_at)}")
        elif not entry.is_held:
            notes.append("not posted yet")
        return notes

    def _word_finding(self, line: BriefLine, entry: Entry, failures: list[Notice]) -> list[str]:
        """Gives the line its next step, and returns its notes."""
        finding = entry.finding
        line.next_step = call_rule(finding, lambda rule: rule.line.next_step(finding), failures)
        notes = list(call_rule(finding, lambda rule: rule.line.notes(finding, self.clock), failures))
        decision = entry.decision
        if decision and decision.answer:
            notes.append(f"decided on {self.clock.day(decision.answer.at)}: {decision.outcome}")
        return notes

    def _word_seed(self, line: BriefLine, entry: Entry, seed: Seed) -> None:
        if planting := seed.planting:
            subject = thread_subject(planting.repo, planting.number)
            label = f"Issue {planting.number}"
            url = seed.planted_issue_url or ""
            line.evidence = [Evidence(id=subject, subject=subject, label=label, url=url, at=planting.at)]
            line.text += f" Opened as {label}."
        elif entry.is_only_if_room:
            line.next_step = self.what_seed_needs(seed, entry.finding)
        else:
            line.note = _HELD_BY_BUDGET


def _without_thread(text: str, leader: Entry) -> str:
    """Drops the number and the title that the line has already begun with."""
    thread = thread_of(leader.finding)
    opening = f'{thread.label} "{thread.note}"' if thread else ""
    return text.removeprefix(opening).lstrip(" .:") or text
