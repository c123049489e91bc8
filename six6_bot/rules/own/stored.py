"""Shows and asks about what a rule of one's own has found."""

from typing import Any

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.own_rules import OwnOption
from six6_bot.rules.offers import Offer
from six6_bot.rules.owed import OwedFacts, WaitingLine, WaitingLog
from six6_bot.rules.own.options import as_option, is_possible
from six6_bot.rules.parts import Matter, Question
from six6_bot.rules.rule import Rule
from six6_bot.rules.sections import YOUR_TURN, BriefClock
from six6_bot.threads.world import World

OWN_QUESTIONS_WAITING = 3
"""So many questions of each such rule may wait for the attention budget. They take no place from another rule's."""


class OwnFacts(OwedFacts):
    own_rule: bool
    """Marks the finding as that of a rule from the settings."""
    question: str = ""
    choices: list[dict[str, Any]] = []
    """The fields of each `OwnOption`, with their placeholders filled in."""


def is_by_own_rule(finding: Finding) -> bool:
    return "own_rule" in finding.facts


class _OwnLine(WaitingLine):
    def notes(self, finding: Finding, clock: BriefClock) -> list[str]:
        return [clock.wait(finding.since), f"rule {finding.rule}"]


class _OwnQuestion(Question):
    template = "questions/own"
    is_about_one_thread = True
    acts_only_while_found = True

    def offer(self, finding: Finding, access: RepoAccess) -> Offer:
        facts = OwnFacts.of(finding)
        # The texts were checked as settings, and what was filled in since may look like a mistake.
        written = [OwnOption.model_construct(**fields) for fields in facts.choices]
        is_ours = finding.repo == access.writable
        options = [as_option(option, finding, access) for option in written if is_possible(option, is_ours)]
        return Offer(facts.question, options) if options else super().offer(finding, access)

    def why_withdrawn(self, decision: Decision, current: Finding | None, world: World) -> str:
        if current:
            return "" if current.ask else f"The rule `{decision.finding.rule}` no longer has a question for it"
        thread = world.thread(decision.finding.evidence[0].subject)
        if thread and thread.closed and thread.last_state and thread.last_state.at >= decision.raised_at:
            return "It was merged" if thread.is_merged else "It was closed"
        return f"It no longer matches the rule `{decision.finding.rule}`, or that rule was removed"

    def notes(self, finding: Finding, clock: BriefClock) -> list[str]:
        return [f"rule {finding.rule}"]


class StoredOwnRule(Rule):
    """Every part of a rule of one's own but the search.

    It needs only the finding, so that a question can still be shown and withdrawn after its rule has left the settings.
    """

    needs_every_comment = True
    line = _OwnLine(YOUR_TURN)
    log = WaitingLog()
    question = _OwnQuestion()
    matter = Matter(matches_only_itself=True)

    def __init__(self, name: str) -> None:
        self.name = name
