"""Counts what each of a project's own rules matches and asks during a replay."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from six6_bot.protocol.findings import Finding
from six6_bot.protocol.own_rules import RuleDefinition
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, FINDINGS
from six6_bot.text.phrases import sentence
from six6_bot.threads.event import News


@dataclass
class _Tally:
    first_matches: dict[str, tuple[datetime, Finding]] = field(default_factory=dict)
    """When each thread first matched and what was said of it then, by its subject."""
    most_at_once: int = 0
    asked_ids: set[str] = field(default_factory=set)


class OwnRulesBacktest:
    def __init__(self, settings: Settings, history: list[News]) -> None:
        self._rules = settings.rules
        self._history = history
        self._tallies = {definition.name: _Tally() for definition in settings.rules.own}

    def observe(self, store: Store, now: datetime) -> None:
        """Notes the findings and the posted questions that a run has left."""
        for name, tally in self._tallies.items():
            findings = [finding for finding in FINDINGS.view(store).open if finding.rule == name]
            for finding in findings:
                tally.first_matches.setdefault(finding.evidence[0].subject, (now, finding))
            tally.most_at_once = max(tally.most_at_once, len(findings))
            posted = [decision for decision in DECISIONS.view(store) if decision.issue_number]
            tally.asked_ids |= {decision.id for decision in posted if decision.finding.rule == name}

    def report(self) -> list[dict[str, Any]]:
        """Returns an entry for each rule, in the order of the settings."""
        return [self._entry(definition) for definition in self._rules.own]

    def _entry(self, definition: RuleDefinition) -> dict[str, Any]:
        tally = self._tallies[definition.name]
        matches = list(tally.first_matches.values())
        return {
            "name": definition.name,
            "disabled": definition.name in self._rules.disabled,
            "matched": len(matches),
            "most_at_once": tally.most_at_once,
            "threads": sorted(finding.evidence[0].number or 0 for _at, finding in matches),
            "examples": [_example(*matches[index]) for index in _first_middle_and_last(len(matches))],
            "questions": len(tally.asked_ids) if definition.ask else None,
            "undated": self._undated(definition),
        }

    def _undated(self, definition: RuleDefinition) -> list[str]:
        """Returns what the rule tests and the history has no events for, so that the count would mislead."""
        tested = {"labels": definition.when.tests_labels, "assignees": definition.when.assigned is not None}
        has_events = any(news.kind in ("labeled", "assigned") for news in self._history)
        return [] if has_events else [name for name, is_tested in tested.items() if is_tested]


def _first_middle_and_last(length: int) -> list[int]:
    """Returns the indexes of examples from all over the period. The first few would all be of the backlog."""
    return sorted({0, length // 2, length - 1}) if length else []


def _example(at: datetime, finding: Finding) -> dict[str, Any]:
    thread = finding.evidence[0]
    return {"at": at.isoformat(), "number": thread.number, "url": thread.url, "line": sentence(finding.summary)}
