"""The brief: what to decide, what has been dropped, what keeps recurring and what is coming."""

from dataclasses import dataclass
from datetime import datetime

from six6_bot.policy.feedback import FeedbackWeights
from six6_bot.policy.mutes import mutes_in_force, name_of_mute, pause_in_force
from six6_bot.protocol.base import time_of
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.health import Check, Health
from six6_bot.protocol.links import Links
from six6_bot.protocol.settings import Settings
from six6_bot.rules.sections import BriefClock
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, FINDINGS, HEALTH, OUTBOX, SEEDS
from six6_bot.text.inert import printable
from six6_bot.text.phrases import count, day, listing
from six6_bot.text.templates import render
from six6_bot.views.brief_sections import BriefLine, BriefSection, finding_sections, question_section, seed_section


@dataclass
class Brief:
    project: str
    date: str
    read_up_to: str
    models: list[str]
    checks: list[Check]
    sections: list[BriefSection]
    standing: list[str]
    """Sentences on the pause, the mutes and what the bot has learned, so that a reader knows why it is quiet."""

    @property
    def tally(self) -> list[str]:
        """What the headline counts, such as "1 decision" and "2 faults"."""
        return [section.tally for section in self.sections if section.tally]

    @property
    def headline(self) -> str:
        name = f"{self.project}, {self.date}" if self.date else self.project
        return f"{name}: {', '.join(self.tally) or 'nothing needs you'}"

    def as_markdown(self, links: Links | None = None) -> str:
        return render("brief.md", brief=self, links=links or Links.for_file())

    def as_text(self, command: str, folder: str, flag: str) -> str:
        """Renders it for a terminal. The arguments say how this user reaches this mind, so hints can be pasted."""
        return printable(render("brief.txt", brief=self, command=command, folder=folder, flag=flag))

    def as_data(self) -> dict[str, object]:
        """Returns what `--json` prints."""
        return {
            "headline": self.headline,
            "sections": {section.title: [_line_as_data(line) for line in section.lines] for section in self.sections},
            "models": self.models,
            "checks": [check.as_data() for check in self.checks],
            "standing": self.standing,
        }


def compose_brief(
    store: Store, settings: Settings, now: datetime, *, just_read: bool = True, dated: bool = True
) -> Brief:
    """Builds the brief from the state files.

    Without `just_read` it says that it has read up to the last run. Without `dated` it names no time of its own and
    gives dates in place of ages, so that it reads the same until something happens.
    """
    findings = FINDINGS.view(store)
    decisions = DECISIONS.view(store)
    health = HEALTH.view(store)
    clock = BriefClock(now, settings.zone, gives_ages=dated)
    sections = [
        question_section(decisions, findings, _stuck_questions(store, decisions, health), clock),
        *finding_sections(findings, decisions, clock),
        seed_section(SEEDS.view(store), now),
    ]
    read_at = now if just_read else time_of(health.updated_at)
    return Brief(
        project=findings.project.rpartition("/")[2] or "six6",
        date=f"{clock.local_date(now):%A} {clock.day(now)}" if dated else "",
        read_up_to=_day_and_time(read_at.astimezone(settings.zone)) if dated and read_at else "",
        models=health.models,
        checks=health.own_checks(),
        sections=[section for section in sections if section.lines],
        standing=_pause_and_mutes(decisions, clock) + _what_it_learned(FeedbackWeights.of(store, settings, now)),
    )


def _line_as_data(line: BriefLine) -> dict[str, object]:
    urls = [evidence.url for evidence in line.evidence]
    if line.decision:
        urls.insert(0, line.decision.url)
    links = [url for url in urls if url]
    return {"id": line.id, "text": line.text, "note": line.note, "origin": line.origin, "links": links}


def _day_and_time(moment: datetime) -> str:
    return f"{day(moment)}, {moment:%H:%M %Z}"


def _stuck_questions(store: Store, decisions: list[Decision], health: Health) -> set[str]:
    """Returns the ids of the questions that a fault may be holding back, as opposed to the attention budget."""
    pending_ids = {decision.id for decision in decisions if decision.pending}
    if not pending_ids or health.status == "error":
        return pending_ids
    return {write.decision for write in OUTBOX.view(store) if write.error or write.status == "claimed"}


def _pause_and_mutes(decisions: list[Decision], clock: BriefClock) -> list[str]:
    sentences = []
    if pause := pause_in_force(decisions, clock.now):
        sentences.append(f"Paused until {clock.day(pause.expires_at)}." if pause.expires_at else "Paused.")
    if mutes := mutes_in_force(decisions):
        sentences.append(f"Muted: {listing(map(name_of_mute, mutes))}.")
    return sentences


def _what_it_learned(feedback: FeedbackWeights) -> list[str]:
    sentences = []
    if outcomes := feedback.latest_outcomes():
        sentences.append(f"You took up {outcomes.count('accepted')} of its last {count(len(outcomes), 'Issue')}.")
    if quieter := feedback.quieter_kinds():
        sentences.append(f"It asks less about {listing(kind.description for kind in quieter)}.")
    return sentences
