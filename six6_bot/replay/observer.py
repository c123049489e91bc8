"""Watches the runs of a replay, and gathers its report."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from six6_bot.replay.own_rules import OwnRulesBacktest
from six6_bot.replay.scripted_maintainer import ScriptedMaintainer
from six6_bot.rules.policy.feedback import feedback_kind
from six6_bot.runtime.run import Run
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, OUTBOX, SEEDS, SUBCONSCIOUS
from six6_bot.threads.severity import severity_of
from six6_bot.threads.world import World

_SEVERE_IMPORTANCE = 8
"""From this importance on, a finding of the watcher's model counts as judging its issues severe."""


@dataclass
class ReplayObserver:
    """Notes what the bot judged, spent and opened, and shows each new Issue to the scripted maintainer."""

    store: Store
    world: World
    maintainer: ScriptedMaintainer
    own_rules: OwnRulesBacktest
    _related: dict[int, list[int]] = field(default_factory=dict)
    """For each new issue, the earlier ones that are most like it."""
    _look_alikes: dict[int, int] = field(default_factory=dict)
    _labels: dict[int, list[str]] = field(default_factory=dict)
    _severe: set[int] = field(default_factory=set)
    _usage: dict[str, int] = field(default_factory=lambda: {"calls": 0, "input_tokens": 0, "output_tokens": 0})
    _opened: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The Issues that the bot opened, by the id of their write."""
    _log_position: int = 0

    def observe(self, run: Run) -> None:
        """Notes what a finished run has changed."""
        if not run.commit_subjects:
            return
        self._note_new_signals()
        self.own_rules.observe(self.store, run.now)
        if run.agent.budget.usages:
            self._note_usage(run)
            self._note_severe_by_model()
        if any(subject.startswith("outbox:") for subject in run.commit_subjects):
            self._note_opened_issues(run.now)

    def report(self, days: int) -> dict[str, Any]:
        """Returns what `six6 replay --json` prints."""
        return {
            "days": days,
            "opened": sorted(self._opened.values(), key=lambda issue: issue["at"]),
            "flagged": sorted(self._severe),
            "related": {str(number): earlier for number, earlier in self._related.items()},
            "looks_like": {str(number): earlier for number, earlier in self._look_alikes.items()},
            "labels": {str(number): labels for number, labels in self._labels.items()},
            "model": self._usage,
            "own_rules": self.own_rules.report(),
        }

    def _note_new_signals(self) -> None:
        """Notes how each new issue was assessed, and which issues the rules now find severe."""
        for signal in self.world.journal.after(self._log_position):
            item = self.world.thread(signal.subject)
            if item is None or not item.is_issue or item.opened.background:
                continue
            if signal.kind == "issue":
                self._related[signal.number] = list(item.assessment.originals) if item.assessment else []
                self._labels[signal.number] = list(item.assessment.labels) if item.assessment else []
            if item.assessment and item.assessment.looks_like:
                self._look_alikes.setdefault(signal.number, item.assessment.looks_like)
            if severity_of(item):
                self._severe.add(signal.number)
        self._log_position = self.world.journal.head

    def _note_usage(self, run: Run) -> None:
        for call in run.agent.budget.usages:
            self._usage["calls"] += 1
            self._usage["input_tokens"] += call.input_tokens
            self._usage["output_tokens"] += call.output_tokens

    def _note_severe_by_model(self) -> None:
        for entry in SUBCONSCIOUS.view(self.store).all_entries():
            if entry.origin == "model" and entry.source == "watcher" and entry.importance >= _SEVERE_IMPORTANCE:
                cited = {evidence.number for evidence in entry.evidence if evidence.number}
                self._severe |= cited & self._related.keys()

    def _note_opened_issues(self, now: datetime) -> None:
        decision_findings = {decision.id: decision.finding for decision in DECISIONS.view(self.store)}
        seed_findings = {seed.id: seed.as_finding(now) for seed in SEEDS.view(self.store)}
        for write in OUTBOX.view(self.store):
            if not write.attention or not write.receipt or write.id in self._opened:
                continue
            is_idea = bool(write.seed)
            finding = seed_findings[write.seed] if is_idea else decision_findings[write.decision]
            self.maintainer.plan_answer(feedback_kind(finding), write.receipt.number, now, is_idea=is_idea)
            self._opened[write.id] = {
                "at": write.receipt.at.isoformat(),
                "kind": "idea" if is_idea else "decision",
                "title": write.action.title,
                "evidence": [evidence.number for evidence in finding.evidence if evidence.number],
            }
