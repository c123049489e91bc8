"""Makes a rule from its definition in the settings."""

from collections.abc import Iterator
from typing import Any

from six6_bot.protocol.findings import Finding
from six6_bot.protocol.own_rules import OwnOption, OwnQuestion, RuleDefinition
from six6_bot.rules.importance import MINOR, PRESSING, SEVERE
from six6_bot.rules.own.matching import matching_threads, waiting_since
from six6_bot.rules.own.stored import OwnFacts, StoredOwnRule
from six6_bot.rules.rule_input import RuleInput, fair_share_of_newest, short_title
from six6_bot.text.inert import markdown, one_line
from six6_bot.text.phrases import listing, sentence
from six6_bot.text.placeholders import fill
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import whose_turn

_IMPORTANCE = {"low": MINOR, "normal": PRESSING, "high": SEVERE}
_THREAD = "{thread}"


class OwnRule(StoredOwnRule):
    """A thread's finding keeps its id for good, so the rule asks about each thread only once, and a no holds."""

    def __init__(self, definition: RuleDefinition) -> None:
        super().__init__(definition.name)
        self._definition = definition

    def find(self, given: RuleInput) -> Iterator[Finding]:
        matching = matching_threads(self._definition.when, given)
        weighed = set(fair_share_of_newest(matching))
        # A flood must not end a finding whose question is out, since the thread does still match.
        asked_ids = {decision.id for decision in given.decisions if decision.pending}
        for thread in matching:
            if thread in weighed or self.finding_id(thread.subject) in asked_ids:
                yield self._finding(given, thread)

    def _finding(self, given: RuleInput, thread: Thread) -> Finding:
        definition = self._definition
        turn = whose_turn(thread, given.world)
        since = waiting_since(definition.when, thread, given.world)
        assignees = thread.assignees
        values = {
            "thread": given.name(thread),
            "title": short_title(thread),
            "author": thread.opened.actor,
            "assignees": listing(assignees) or "nobody",
            "labels": listing(thread.labels) or "no label",
            "reason": turn.why.words,
            "since": given.day(since),
        }
        next_step = sentence(_line(definition.next_step, values)) if definition.next_step else ""
        facts = OwnFacts(own_rule=True, next_step=next_step)
        if definition.ask and (choices := _choices(definition.ask, thread, given.writable, values)):
            question = definition.ask.question
            question = _line(question if _THREAD in question else f"{_THREAD}: {question}", values)
            facts = OwnFacts(own_rule=True, next_step=next_step, question=question, choices=choices)
        return Finding(
            id=self.finding_id(thread.subject),
            rule=self.name,
            thread="librarian",
            repo=thread.repo,
            summary=_summary(definition.say, values),
            reason=f"it matches this project's own rule `{self.name}`",
            importance=_IMPORTANCE[definition.priority],
            anchors=[f"{thread.subject}:own:{self.name}"],
            evidence=[given.world.cite_thread(thread)],
            since=since,
            waits_on=list(dict.fromkeys([*turn.awaited, *assignees])),
            ask=bool(facts.choices),
            facts=facts.as_stored(),
        )


def _line(text: str, values: dict[str, str]) -> str:
    return one_line(fill(text, values))


def _summary(say: str, values: dict[str, str]) -> str:
    """Returns the line, which names its thread first, as every line of the brief does."""
    line = _line(say, values)
    return line if say.startswith(_THREAD) else f"{sentence(values['thread'])} {line}"


def _choices(ask: OwnQuestion, thread: Thread, writable: str, values: dict[str, str]) -> list[dict[str, Any]]:
    """Returns the options that make sense for the thread. The bot only reads Discussions and a watched project."""
    can_be_changed = thread.repo == writable and (thread.is_issue or thread.is_pull)
    possible = [option for option in ask.options if can_be_changed or not option.changes_the_thread]
    return [_filled(option, values) for option in possible if not (option.close if thread.closed else option.reopen)]


def _filled(option: OwnOption, values: dict[str, str]) -> dict[str, Any]:
    """Returns the option's fields. A comment is posted as Markdown, so it takes no outside text but a login."""
    fields = option.model_dump(exclude_defaults=True)
    if option.name:
        fields["name"] = _line(option.name, values)
    if option.open_issue:
        fields["open_issue"] = _line(option.open_issue, values)
    if option.comment:
        fields["comment"] = fill(option.comment, {"author": markdown(values["author"])})
    return fields
