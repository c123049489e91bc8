"""The part of the migration to format 3 that brings the rules' findings and questions up to date.

Earlier formats copied posts' words into them, and packed lists into strings. An open question keeps its options.
"""

import json
import re
from typing import Any

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding
from six6_bot.rules import rule_of
from six6_bot.rules.labelled_issue import LabelledIssue
from six6_bot.rules.owed import OwedRule
from six6_bot.rules.own.stored import StoredOwnRule
from six6_bot.rules.recurring_trouble import RecurringTrouble
from six6_bot.rules.triage import Triage
from six6_bot.rules.unanswered_report import UnansweredReport
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, FINDINGS

_QUOTE_AT_THE_END = re.compile(r'( on \d+ \w+(?: that it still happens)?): ".{0,600}"$')


def update_questions(store: Store) -> None:
    """Stages the decisions and the open findings."""
    for file in (DECISIONS, *DECISIONS.archives(store)):
        decisions = file.load(store)
        for decision in decisions:
            _update_decision(decision)
        file.save(store, decisions)
    findings = FINDINGS.load(store)
    for finding in findings.open:
        _update_finding(finding)
    FINDINGS.save(store, findings)


def _update_decision(decision: Decision) -> None:
    for finding in filter(None, [decision.finding, decision.matter]):
        _update_finding(finding)
    if decision.finding.rule == RecurringTrouble.name:
        for option in decision.options:
            option.assigns_nobody = any(action.verb == "open_issue" for action in option.actions)


def _update_finding(finding: Finding) -> None:
    facts: dict[str, Any] = finding.facts
    match rule_of(finding):
        case OwedRule():
            finding.summary = _QUOTE_AT_THE_END.sub(r"\1", finding.summary)
            for evidence in finding.evidence:
                if evidence.id != evidence.subject:
                    evidence.note = ""
        case UnansweredReport() if facts:
            facts.pop("excerpt", None)
            facts.pop("blame", None)
            facts["missing"] = str(facts.pop("lacks", "")).split()
        case LabelledIssue() | RecurringTrouble():
            facts.pop("excerpt", None)
        case Triage() if "originals" in facts:
            lines = zip(facts.pop("originals"), facts.pop("labels").split("\n"), strict=False)
            facts["lines"] = [
                {"original": original} if original else {"labels": labels.split("\t")} for original, labels in lines
            ]
        case StoredOwnRule() if "options" in facts:
            facts["choices"] = json.loads(facts.pop("options") or "[]")
