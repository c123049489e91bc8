"""The rule `triage`: five or more new issues wait for a label, or look like duplicates.

It asks once a week at most.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from itertools import takewhile
from typing import NamedTuple

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.rules.fitting_labels import SHOWN_FOR, missing_labels
from six6_bot.rules.importance import SEVERE
from six6_bot.rules.offers import Offer, close_as_duplicate, label_it, title_in_a_list
from six6_bot.rules.parts import NO_LINE, NO_LONGER_PRESSING, Facts, FeedbackKind, Log, Matter, Question
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput, cited_threads
from six6_bot.text.phrases import count, listing
from six6_bot.threads.duplicates import living_original
from six6_bot.threads.severity import severity_of
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

_FEWEST = 5
_MOST = 10
_PAUSE = timedelta(days=7)
_MOST_DOUBLINGS = 4
_ANSWERS_COUNT_FOR = timedelta(days=90)
_REFUSALS_THAT_DROP_IT = 2
_DUPLICATE = ""
"""Stands for closes as a duplicate, among the labels that maintainers have left out."""


class Proposal(Facts):
    """One line of the list: labels to add, or else the issue that it duplicates."""

    labels: list[str] = []
    original: int = 0


class TriageFacts(Facts):
    lines: list[Proposal]
    """The evidence begins with their issues, in the same order."""


class _Line(NamedTuple):
    issue: Thread
    proposal: Proposal
    original: Evidence | None = None


class _Checklist(Question):
    template = "questions/triage"

    def offer(self, finding: Finding, access: RepoAccess) -> Offer:
        by_number = {evidence.number: evidence for evidence in finding.evidence}
        options = []
        for issue, line in zip(finding.evidence, TriageFacts.of(finding).lines, strict=False):
            if line.original:
                original = by_number[line.original]
                detail = f"{title_in_a_list(issue)} looks like {title_in_a_list(original)}. I post this"
                options.append(close_as_duplicate(issue, original, detail))
            else:
                options.append(label_it(issue, line.labels, title_in_a_list(issue)))
        question = f"Triage {count(len(options), 'issue')} as proposed, from {finding.evidence[0].label} on?"
        return Offer(question, options, recommended=0, is_checklist=True)

    def detail(self, finding: Finding) -> str:
        lines = TriageFacts.of(finding).lines
        proposed = Counter(name for line in lines for name in line.labels or ["a duplicate"])
        return f"I would mark {listing(f'{times} as {name}' for name, times in proposed.most_common())}."

    def why_withdrawn(self, decision: Decision, current: Finding | None, world: World) -> str:
        if decision.status == "waiting":
            return "" if current and current.ask else NO_LONGER_PRESSING
        issues = cited_threads(decision.finding, world)[: len(decision.options)]
        return "Maintainers have dealt with all of these" if all(issue.is_handled for issue in issues) else ""


class Triage(Rule):
    name = "triage"
    needs_every_comment = True
    line = NO_LINE
    log = Log(is_bookkeeping=True)
    question = _Checklist()
    matter = Matter(matches_only_itself=True, cannot_recur=True)
    feedback_kinds = (FeedbackKind("triage", "lists of labels and duplicates"),)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        asked = [each for each in given.decisions if each.finding.rule == self.name and each.issue_number]
        pause = _pause_after(asked)
        if any(each.settled_at is None or given.is_within(each.settled_at, pause) for each in asked):
            return
        lines = self._waiting(given, asked)[:_MOST]
        if len(lines) < _FEWEST:
            return
        first = lines[0].issue
        given.look_again_at(first.opened.at + SHOWN_FOR)
        facts = TriageFacts(lines=[line.proposal for line in lines])
        issues = [given.world.cite_thread(line.issue) for line in lines]
        yield Finding(
            id=self.finding_id(first.subject),
            rule=self.name,
            thread="librarian",
            repo=first.repo,
            summary=f"Labels or originals are known for {given.labels([line.issue for line in lines])}",
            reason="how the project has dealt with such issues before",
            importance=SEVERE,
            anchors=[f"{line.issue.subject}:triage" for line in lines],
            evidence=issues + [line.original for line in lines if line.original],
            since=first.opened.at,
            ask=True,
            facts=facts.as_stored(),
        )

    def _waiting(self, given: RuleInput, asked: list[Decision]) -> list[_Line]:
        """Returns a line for each recent issue that no maintainer has looked at, and that no earlier list had."""
        listed = {anchor for decision in asked for anchor in decision.finding.anchors}
        unwanted = self._unwanted(given, asked)
        lines = []
        originals: dict[str, Evidence] = {}
        for issue in given.issues_of_last(SHOWN_FOR):
            is_ours = issue.repo == given.writable and not issue.opened.background
            if not is_ours or issue.is_handled or f"{issue.subject}:triage" in listed:
                continue
            if severity_of(issue):
                continue  # It gets a question of its own, and is not to be settled in passing.
            original = living_original(given.world, issue)
            if original and original.subject in originals:
                original = originals[original.subject]  # An earlier line closes it.
            labels = [label for label in missing_labels(issue) if label not in unwanted]
            if original and _DUPLICATE not in unwanted:
                lines.append(_Line(issue, Proposal(original=original.number or 0), original))
                originals[issue.subject] = original
            elif labels:
                lines.append(_Line(issue, Proposal(labels=labels)))
        return lines

    def _unwanted(self, given: RuleInput, asked: list[Decision]) -> set[str]:
        """Returns the labels that maintainers have lately turned down at least two times more than they took them."""
        refusals: Counter[str] = Counter()
        for decision in asked:
            if decision.answer and decision.answer.lines and given.is_within(decision.answer.at, _ANSWERS_COUNT_FOR):
                for number, line in enumerate(TriageFacts.of(decision.finding).lines, 1):
                    labels = line.labels or [_DUPLICATE]
                    refusals.update(dict.fromkeys(labels, -1 if number in decision.answer.lines else 1))
        return {label for label, times in refusals.items() if times >= _REFUSALS_THAT_DROP_IT}


def _pause_after(asked: list[Decision]) -> timedelta:
    """Returns the time between two lists. It doubles from the second list in a row that nobody has answered."""
    newest_first = sorted(asked, key=lambda decision: decision.raised_at, reverse=True)
    ignored = list(takewhile(lambda decision: decision.status == "expired", newest_first))
    doublings = min(len(ignored[1:]), _MOST_DOUBLINGS)
    return timedelta(days=_PAUSE.days * 2**doublings)
