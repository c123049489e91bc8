"""Shows what a rule of one's own has found, and turns the options that the project wrote into those of a question."""

import re
from typing import Any

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Decision, Option
from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.protocol.own_rules import WHOEVER_ANSWERS, OwnOption
from six6_bot.rules.offers import Offer, action_on, track_it_at_home
from six6_bot.rules.owed import OwedFacts, WaitingLine, WaitingLog
from six6_bot.rules.parts import Matter, Question
from six6_bot.rules.rule import Rule
from six6_bot.rules.sections import YOUR_TURN, BriefClock
from six6_bot.text.inert import paragraphs
from six6_bot.text.phrases import listing
from six6_bot.threads.world import World

OWN_QUESTIONS_WAITING = 3
"""So many questions of each such rule may wait for the attention budget. They take no place from another rule's."""
_MENTION = re.compile(r"(?<![\w`/])@([A-Za-z0-9][\w/-]*)")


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
        possible = [option for option in written if finding.repo == access.writable or not option.changes_the_thread]
        options = [_as_option(option, finding, access) for option in possible]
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


def _as_option(option: OwnOption, finding: Finding, access: RepoAccess) -> Option:
    """Returns the option. Whatever the project has named it, its detail says all that it would do."""
    steps = _steps_on_thread(option, finding.evidence[0])
    if option.open_issue:
        opening = track_it_at_home(finding, access, option.open_issue)
        opening.name = opening.name.lower()
        opening.detail = opening.detail.removeprefix("I ")
        opening.done = opening.done.removeprefix("I ")
        steps.append(opening)
    detail = f"I {listing(step.detail for step in steps)}"
    if notified := dict.fromkeys(_MENTION.findall(option.comment or "")):
        detail += f". The comment notifies {listing(notified)}"
    return Option(
        effect="write",
        name=option.name or listing(step.name for step in steps).capitalize(),
        detail=detail,
        quote=paragraphs(option.comment or ""),  # It must notify nobody before the yes.
        done=f"I {listing(step.done for step in steps)}",
        actions=[action for step in steps for action in step.actions],
    )


def _steps_on_thread(option: OwnOption, thread: Evidence) -> list[Option]:
    """Returns each change to the thread as an option of its own, worded so that several can be joined."""
    steps: list[Option] = []

    def add(verb: str, name: str, detail: str, done: str, **fields: object) -> None:
        action = action_on(thread, verb, **fields)
        steps.append(Option(effect="write", name=name, detail=detail, done=done, actions=[action]))

    it = thread.label
    if option.comment:
        add("comment", "comment", f"post this on {it}", f"commented on {it}", body=option.comment)
    if option.label:
        labels = listing(f'"{label}"' for label in option.label)
        add("label", "label it", f"label {it} as {labels}", f"labelled {it}", labels=option.label)
    if option.unlabel:
        what = f'the label "{option.unlabel}" off {it}'
        add("unlabel", "take a label off", f"take {what}", f"took {what}", labels=[option.unlabel])
    if option.assign == [WHOEVER_ANSWERS]:
        add("assign", "take it", f"assign {it} to whoever answers", f"assigned {it} to you")
    elif option.assign:
        whom = f"{it} to {listing(option.assign)}"
        add("assign", "assign it", f"assign {whom}", f"assigned {whom}", assignees=option.assign)
    if option.close:
        how = option.close.replace("-", " ")
        add("close", "close it", f"close {it} as {how}", f"closed {it}", reason=option.close.replace("-", "_"))
    if option.reopen:
        add("reopen", "reopen it", f"reopen {it}", f"reopened {it}")
    return steps
