"""Runs the rules, and works out how their findings differ from those of the last tick."""

from collections import defaultdict
from dataclasses import dataclass, field

from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.rules import call_rule, failure_notice, rules_in_force
from six6_bot.rules.importance import RULE_ASKS_FROM
from six6_bot.rules.own.stored import is_by_own_rule
from six6_bot.rules.policy.feedback import FeedbackWeights, feedback_kind
from six6_bot.rules.policy.refusals import id_after_refusals
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput


@dataclass
class RuleRunner:
    """Runs each rule once. A finding that is found again keeps its id, so that it is one matter from tick to tick.

    An earlier finding that is returned unchanged is a copy, since the tick sets fields on what it gets.
    """

    given: RuleInput
    feedback: FeedbackWeights
    partly_read_repos: set[str]
    failures: list[Notice] = field(default_factory=list)
    """A warning for each rule that has raised."""

    def find_all(self) -> list[Finding]:
        """Returns what the rules find now. A rule that raises keeps its earlier findings, and stops no other."""
        earlier_by_rule = defaultdict(list)
        for finding in self.given.earlier:
            earlier_by_rule[finding.rule].append(finding)
        findings = []
        for rule in rules_in_force(self.given.settings):
            earlier = earlier_by_rule[rule.name]
            try:
                findings += self._find(rule, earlier)
            except Exception as error:
                self.failures.append(failure_notice(rule, error))
                findings += [finding.model_copy() for finding in earlier]
        return findings

    def changes(self, findings: list[Finding]) -> list[Thought]:
        """Returns a thought for each finding that is new, has news or has ended, the most important first."""
        earlier_by_id = {finding.id: finding for finding in self.given.earlier}
        open_ids = {finding.id for finding in findings}
        ranked: list[tuple[int, Thought]] = []
        for finding in findings:
            if thought := self._news(earlier_by_id.get(finding.id), finding):
                ranked.append((finding.importance, thought))
        for finding in self.given.earlier:
            if finding.id not in open_ids and (thought := self._ending(finding)):
                ranked.append((finding.importance - 1, thought))
        ranked.sort(key=lambda pair: pair[0], reverse=True)
        return [thought for _importance, thought in ranked]

    def _find(self, rule: Rule, earlier: list[Finding]) -> list[Finding]:
        predecessors = _Predecessors(earlier)
        findings = []
        for finding in rule.find(self.given):
            old = predecessors.take(finding)
            if rule.needs_every_comment and finding.repo in self.partly_read_repos:
                # A reply may be among the unread comments, so nothing new can be said.
                if old:
                    findings.append(old.model_copy())
                continue
            if old:
                finding.id = old.id
                finding.escalated = old.escalated
            self._apply_policy(finding)
            findings.append(finding)
        return findings

    def _apply_policy(self, finding: Finding) -> None:
        """Holds back a question of an unwelcome kind. A refused one with new evidence gets a new id, to ask again."""
        if finding.ask and not finding.urgent and not is_by_own_rule(finding):  # A project's own rule says when to ask.
            adjustment = self.feedback.importance_adjustment(feedback_kind(finding))
            finding.ask = finding.importance + adjustment >= RULE_ASKS_FROM
        renewed_id = id_after_refusals(finding, self.given.decisions)
        if renewed_id != finding.id:
            finding.id = renewed_id
            finding.escalated = False

    def _news(self, old: Finding | None, new: Finding) -> Thought | None:
        if old and not call_rule(new, lambda rule: rule.log.has_news(old, new), self.failures):
            return None
        return call_rule(new, lambda rule: rule.log.news(new), self.failures)

    def _ending(self, finding: Finding) -> Thought | None:
        if finding.rule in self.given.settings.rules.disabled:
            return None  # It has not ended. Nobody looks for it any more.
        return call_rule(finding, lambda rule: rule.log.ending(finding, self.given), self.failures)


class _Predecessors:
    """One rule's findings of the last tick. Each can be continued by one finding that shares an anchor with it."""

    def __init__(self, findings: list[Finding]) -> None:
        self._findings = findings
        self._taken: set[int] = set()
        self._indexes_by_anchor: dict[str, list[int]] = defaultdict(list)
        for index, finding in enumerate(findings):
            for anchor in finding.anchors:
                self._indexes_by_anchor[anchor].append(index)

    def take(self, finding: Finding) -> Finding | None:
        """Returns the first of them that shares an anchor with the finding and is not taken yet."""
        sharing = {index for anchor in finding.anchors for index in self._indexes_by_anchor[anchor]}
        free = sharing - self._taken
        if not free:
            return None
        self._taken.add(min(free))
        return self._findings[min(free)]
