"""`six6 why`: everything on record about one thread, finding, decision, thought, fact, seed or signal."""

import re
from dataclasses import dataclass
from datetime import datetime

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.protocol.links import Links
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.settings import Settings
from six6_bot.recall.passages import hand_written_entries
from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, FACTS, FINDINGS, SEEDS, SUBCONSCIOUS
from six6_bot.store.journal import all_signals
from six6_bot.text.inert import link_target, markdown, one_line, printable, without_backlink
from six6_bot.text.templates import render
from six6_bot.threads.event import Event, News
from six6_bot.threads.world import World
from six6_bot.views.log import as_plain_text, date_of_log
from six6_bot.views.thread_report import thread_reports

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


def why(store: Store, settings: Settings, wanted: str, now: datetime) -> str:
    """Returns what is on record about an id from the brief, the log or the memory, a signal's id, or a number."""
    store.prefetch(store.names("memory/*"))
    target = _Target(_FILE_PREFIX.sub("", wanted))
    if entry := hand_written_entries(store).get(target.id):
        origin = f"A person wrote it at MEMORY.md:{entry.line}, and `git blame` says who."
        return f"{target.id}: {one_line(entry.text)}\n  {origin}"

    decisions = _matching_decisions(store, target)
    findings = _matching_findings(store, target, decisions)
    all_entries = SUBCONSCIOUS.load(store).entries()
    entries = [entry for entry in all_entries if target.matches_first(entry.id, entry.evidence or [])]
    facts = [fact for fact in FACTS.with_archived(store) if target.matches(fact.id, fact.evidence)]
    seeds = _matching_seeds(store, target)

    ids = {target.id, *findings}
    ids.update(str(entry.id) for entry in entries)
    ids.update(seed.id for seed in seeds)
    history = _log_lines_naming(store, ids)
    signals = []
    if not any([findings, entries, facts, seeds, history]):
        signals = _what_was_read(World(store, "", settings), target)

    threads = thread_reports(store, settings, target.number, now) if target.number else []

    explanation = render(
        "why",
        threads=threads,
        findings=findings.values(),
        decisions={decision.id: decision for decision in decisions},
        entries=[entry for entry in entries if entry.id not in findings],
        facts=facts,
        seeds=seeds,
        history=history[-_MOST_LINES:],
        signals=signals[-_MOST_LINES:],
        zone=settings.zone,
        origin=Links.origin,
    )
    return printable(explanation)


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


def as_markdown(explanation: str, links: Links) -> str:
    """Returns the text of `why` as a comment: indented lines become a list, and the others start a paragraph."""
    lines = []
    for line in explanation.splitlines():
        content = _line_as_markdown(line, links)
        if line.startswith(" "):
            lines.append(f"- {content}")
        else:
            lines.append(f"\n{content}")
    return "\n".join(lines)


def _line_as_markdown(line: str, links: Links) -> str:
    """Escapes a line, and makes a link of the address at its end.

    Outside text has only single spaces, so an address after two spaces is one that the template put there.
    """
    text, _, url_after_http = line.rpartition("  http")
    url = link_target(f"http{url_after_http}") if text.strip() else ""
    if not url:
        return _escape(line)
    is_in_another_repo = links.home is not None and f"/{links.home}/" not in url
    if is_in_another_repo:
        url = without_backlink(url)  # A plain link would leave a "mentioned this" there.
    if not url:
        return _escape(text)
    return f"{_escape(text)} ([link]({url}))"


def _escape(line: str) -> str:
    """Returns a line as inert Markdown, without its indentation and its bullet."""
    return markdown(line.strip().removeprefix("- "))
