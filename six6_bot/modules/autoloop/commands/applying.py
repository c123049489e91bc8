"""Carries out what a maintainer has chosen: the changes, then a comment that says how they went, and then the close."""

from six6_bot.actions import verb_named
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.decisions import Answer, Decision, Option
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import RESULT, Action
from six6_bot.protocol.signals import Signal
from six6_bot.rules import rule_of
from six6_bot.text.templates import render


def apply_option(
    queue: DecisionQueue, decision: Decision, command: Signal, option: Option, number: int | None = None
) -> None:
    """Settles a question. An option with no number was not offered, and comes from the command itself.

    Raises `Invalid`, with nothing changed, if the option can no longer be carried out.
    """
    actions = [_as_approved(queue, decision, action, command) for action in option.actions]
    write_ids = [queue.add_write(f"{command.id}:{action.number}", action, command.at) for action in actions]
    if option.effect == "mute":
        decision.muted = decision.finding.topics
    decision.answer = Answer(by=command.actor, at=command.at, url=command.url, option=number)
    may_stay_open = number is None or any(verb_named(action.verb).failure_keeps_question_open for action in actions)
    failure_template = "replies/still_open" if may_stay_open else "replies/not_done"
    values = {"decision": decision, "option": option, "number": number, "links": Links.for_issue(decision.repo)}
    result = RESULT if any(verb_named(action.verb).has_result for action in actions) else ""
    comment = queue.comment_on_question(
        decision,
        command.id,
        render("replies/approved", result=result, **values),
        after=write_ids,
        body_on_failure=render(failure_template, **values),
    )
    queue.close_question(decision, comment, completed=True, needs=write_ids if may_stay_open else [])
    queue.learn(decision.finding, "refused" if option.effect == "mute" else "accepted")
    log_text = f'{command.actor} chose "{option.name}": {decision.question}'
    options = decision.options
    queue.settle(decision, "approved", option.name, log_text, command)
    if may_stay_open:
        decision.options = options  # Settling drops their actions, which a second answer would need.


def apply_lines(queue: DecisionQueue, decision: Decision, command: Signal, numbers: list[int]) -> None:
    """Settles a checklist with these of its lines."""
    chosen = [decision.options[number - 1] for number in numbers]
    write_ids: list[str] = []
    for action in (action for option in chosen for action in option.actions):
        write_ids.append(queue.add_write(f"{command.id}:{action.number}", action, command.at, only_if_open=True))
    decision.answer = Answer(by=command.actor, at=command.at, url=command.url, lines=numbers)
    outcome = f"{len(chosen)} of {len(decision.options)} lines"
    comment = queue.comment_on_question(
        decision,
        command.id,
        render("replies/lines_done", numbers=numbers, failed=False),
        after=write_ids,
        body_on_failure=render("replies/lines_done", numbers=numbers, failed=True),
    )
    queue.close_question(decision, comment, completed=True)
    queue.learn(decision.finding, "accepted" if 2 * len(chosen) >= len(decision.options) else "disliked")
    queue.settle(decision, "approved", outcome, f"{command.actor} chose {outcome}: {decision.question}", command)


def _as_approved(queue: DecisionQueue, decision: Decision, offered: Action, command: Signal) -> Action:
    verb = verb_named(offered.verb)
    action = verb.as_approved(offered, decision, queue.context.settings)
    goes_to_whoever_answers = rule_of(decision.finding).assigns_whoever_answers(decision.finding, action)
    if verb.takes_assignees and goes_to_whoever_answers and not action.assignees:
        action.assignees = [command.actor]
    return action
