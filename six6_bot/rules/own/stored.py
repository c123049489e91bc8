"""Shows and asks about what a rule of one's own has found."""

import json

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.own_rules import OwnOption
from six6_bot.rules.importance import MINOR
from six6_bot.rules.offers import Offer
from six6_bot.rules.own.options import as_option, is_allowed
from six6_bot.rules.rule import Facts, Rule
from six6_bot.rules.sections import YOUR_TURN, BriefClock
from six6_bot.threads.world import World


class OwnFacts(Facts):
    own_rule: int
    """Always 1. It marks the finding as that of a rule from the settings."""
    next_step: str = ""
    question: str = ""
    options: str = ""
    """The options as JSON, with their placeholders filled in."""


def is_by_own_rule(finding: Finding) -> bool:
    return "own_rule" in finding.facts


class StoredOwnRule(Rule[OwnFacts]):
    """Every part of a rule of one's own but the search.

    It needs only the finding, so that a question can still be shown and withdrawn after its rule has left the settings.
    """

    facts_type = OwnFacts
    section = YOUR_TURN
    question_template = "questions/own"
    needs_every_comment = True
    acts_only_while_found = True
    matches_only_itself = True
    asks_at_any_importance = True
    most_waiting_apart = 3
    is_about_one_thread = True
    offers_workflows = False

    def __init__(self, name: str) -> None:
        self.name = name

    def next_step(self, finding: Finding) -> str:
        return self.facts(finding).next_step

    def line_notes(self, finding: Finding, clock: BriefClock) -> list[str]:
        return [clock.wait(finding.since), f"rule {self.name}"]

    def question_notes(self, finding: Finding, clock: BriefClock) -> list[str]:
        return [f"rule {self.name}"]

    def is_routine(self, finding: Finding) -> bool:
        return finding.importance <= MINOR

    def offer(self, finding: Finding, access: RepoAccess) -> Offer:
        facts = self.facts(finding)
        # The texts were checked as settings, and what was filled in since may look like a mistake.
        written = [OwnOption.model_construct(**fields) for fields in json.loads(facts.options or "[]")]
        options = [as_option(option, finding, access) for option in written if is_allowed(option, finding, access)]
        return Offer(facts.question, options) if options else super().offer(finding, access)

    def assigns_whoever_answers(self, finding: Finding, action: Action) -> bool:
        return not action.assignees

    def why_withdrawn(self, decision: Decision, current: Finding | None, world: World) -> str:
        if current:
            return "" if current.ask else f"The rule `{self.name}` no longer has a question for it"
        thread = decision.finding.evidence[0]
        item = world.thread(thread.subject)
        if item and item.closed and item.last_state and item.last_state.at >= decision.raised_at:
            return "It was merged" if item.is_merged else "It was closed"
        return f"It no longer matches the rule `{self.name}`, or that rule was removed"
