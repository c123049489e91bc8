"""Carries out what a maintainer has chosen: the changes, then a comment that says how they went, and then the close."""

from datetime import datetime, timedelta

from six6_bot.actions import verb_named
from six6_bot.modules.autoloop.commands.command import Command
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.decisions import Answer, Decision, Option
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import RESULT, Action, Choice
from six6_bot.rules import rule_of
from six6_bot.text.templates import render


def apply_option(
    queue: DecisionQueue, decision: Decision, command: Command, option: Option, number: int | None = None
) -> None:
    """Settles a question. An option with no number was not offered, and comes from the command itself.

    Raises `Invalid`, with nothing changed, if the option can no longer be carried out.
    """
    write_ids = _queue_choice(queue, decision, command, option, number or 0)
    verbs = [verb_named(action.verb) for action in option.actions]
    if option.effect == "mute":
        decision.muted = decision.finding.topics
    decision.answer = Answer(by=command.actor, at=command.at, url=command.url, option=number, why=command.why)
    may_stay_open = number is None or any(verb.most_refusals == 0 for verb in verbs)
    failure_template = "replies/still_open" if may_stay_open else "replies/not_done"
    values = {"decision": decision, "option": option, "number": number, "links": Links.for_issue(decision.repo)}
    result = RESULT if any(verb.has_result for verb in verbs) else ""
    comment = queue.comment_on_question(
        decision,
        command.id,
        render("replies/approved", result=result, **values),
        after=write_ids,
        body_on_failure=render(failure_template, **values),
    )
    queue.close_question(decision, comment, completed=True, needs=write_ids if may_stay_open else [])
    if not decision.skipped:
        queue.learn(decision.finding, "refused" if option.effect == "mute" else "accepted")
    for each in decision.options:
        each.skipped_at = None
    log_text = f'{command.actor} chose "{option.name}": {decision.question}'
    queue.settle(decision, "approved", option.name, log_text, command)


def apply_lines(queue: DecisionQueue, decision: Decision, command: Command, numbers: list[int]) -> None:
    """Settles a checklist with these of its lines, or carries out some that were skipped."""
    write_ids = []
    for number in numbers:
        write_ids += _queue_choice(queue, decision, command, decision.options[number - 1], number)
        decision.options[number - 1].skipped_at = None
    chosen = sorted({*numbers, *(decision.answer.lines if decision.answer else [])})
    by_hand = [number for number in numbers if not decision.options[number - 1].actions]
    reply = render("replies/lines_done", numbers=[each for each in numbers if each not in by_hand], by_hand=by_hand)
    comment = queue.comment_on_question(decision, command.id, reply, after=write_ids)
    if decision.pending:
        queue.close_question(decision, comment, completed=True)
        queue.learn(decision.finding, "accepted" if 2 * len(chosen) >= len(decision.options) else "disliked")
    decision.answer = Answer(by=command.actor, at=command.at, url=command.url, lines=chosen, why=command.why)
    outcome = f"{len(chosen)} of {len(decision.options)} lines"
    queue.settle(decision, "approved", outcome, f"{command.actor} chose {outcome}: {decision.question}", command)


def _queue_choice(queue: DecisionQueue, decision: Decision, command: Command, option: Option, number: int) -> list[str]:
    """Queues an option's writes with all that delivery needs to check it, and returns their ids."""
    if decision.stale:
        raise Invalid("I no longer hold the change as I showed it", "Ask for it again.")
    actions = [_as_approved(queue, decision, option, action, command) for action in option.actions]
    if not actions:
        return []
    thread = _thread_of(decision, actions[0])
    since = _shown_at(queue, decision, command, option) if number else command.at
    is_answered_there = thread == command.number and actions[0].repo == command.repo
    choice = Choice(
        decision=decision.id,
        number=number,
        name=Links.for_question(decision).text(option.name, decision.finding.evidence),
        is_line=decision.is_checklist,
        is_under_open_question=decision.pending,
        thread=thread,
        since=since,
        seen_until=command.at + timedelta(seconds=1) if is_answered_there else since,
        finding=decision.id if number and rule_of(decision.finding).question.acts_only_while_found else "",
    )
    return [
        queue.add_write(f"{command.id}:{action.number}", action, command.at, command=command.id, choice=choice)
        for action in actions
    ]


def _thread_of(decision: Decision, action: Action) -> int:
    """Returns the thread that the action names, or else the one for whose sake a rule has offered it."""
    if named := verb_named(action.verb).thread_of(action):
        return named
    finding = decision.finding
    subject = finding.evidence[0] if finding.evidence and finding.origin != "person" else None
    if subject is None or subject.repo != action.repo or subject.is_discussion:
        return 0
    return subject.number or 0


def _shown_at(queue: DecisionQueue, decision: Decision, command: Command, option: Option) -> datetime:
    """Returns when the bot last told of the option: in the question, or in saying why it skipped it."""
    if option.skipped_at and option.skipped_at < command.at:
        return option.skipped_at
    question = queue.context.outbox.question_of(decision.id)
    if question is None or question.receipt is None:
        return decision.raised_at
    # A rule's question is worked out again in the run that posts it. What a model proposed for a task is not.
    worked_out_at = decision.raised_at if decision.finding.origin == "person" else question.claimed_at
    return min(question.receipt.at, worked_out_at or question.receipt.at)


def _as_approved(queue: DecisionQueue, decision: Decision, option: Option, offered: Action, command: Command) -> Action:
    verb = verb_named(offered.verb)
    action = verb.as_approved(offered, decision, queue.context.settings)
    if verb.takes_assignees and not option.assigns_nobody and not action.assignees:
        action.assignees = [command.actor]
    return action
