"""Applies what maintainers answer, each answer once."""

from six6_bot.actions import verb_named
from six6_bot.modules.autoloop import orders
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.commands import ANSWERS, option_number
from six6_bot.protocol.decisions import Answer, Decision
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.settings import duration
from six6_bot.protocol.signals import Signal
from six6_bot.text.excerpt import shorten
from six6_bot.text.templates import render

_DEFAULT_SNOOZE = "3d"


def hear(desk: DecisionQueue, decision: Decision) -> None:
    """Works from the thread and not from a position, so answers are found even if they were read before the receipt."""
    item = desk.context.world.item(decision.subject)
    unheard = [signal for signal in (item.signals if item else []) if signal.id not in decision.heard]
    # A comment and a close in the same second are "Close with comment", and the comment says more.
    for signal in sorted(unheard, key=lambda signal: (signal.at, signal.kind != "command", signal.seq)):
        is_new = decision.on_own_issue or (signal.at >= decision.finding.since and not signal.background)
        if not decision.pending or not is_new:
            continue
        if signal.kind == "command" and signal.state in ANSWERS:
            decision.heard.append(signal.id)
            _obey(desk, decision, signal)
        elif signal.kind == "closed" and item and item.closed:
            decision.heard.append(signal.id)
            _closed(desk, decision, signal)
        elif signal.kind == "unlabeled" and item and signal is item.last_change_of(NEEDS_DECISION):
            desk.settle(decision, "withdrawn", "The label was removed", f"No longer asked: {decision.question}")


def count_thumbs(desk: DecisionQueue, thumbs: Signal) -> None:
    """They are no answer, and only teach. To take a thumb back counts as the other thumb."""
    idea, swing = desk.idea_at(thumbs.subject), int(thumbs.facts.get("swing", 0))
    asked = (decision.finding for decision in desk.decisions if decision.subject == thumbs.subject)
    if swing and (finding := idea.as_finding(thumbs.at) if idea else next(asked, None)):
        for _ in range(abs(swing)):
            desk.learn(finding, "liked" if swing > 0 else "disliked")
        desk.thoughts.append(
            Thought.about(finding, f"Maintainers' thumbs went {'up' if swing > 0 else 'down'}: {finding.summary}")
        )


def stray(desk: DecisionQueue, command: Signal) -> None:
    """A `/six6` command that no open question took. A bare "yes" anywhere else is just talk."""
    asked = [decision for decision in desk.decisions if decision.subject == command.subject]
    if command.facts.get("bare") or any(command.id in decision.heard for decision in asked):
        return
    if orders.obey(desk, command) or _may_answer_unposted(desk, command):
        return
    desk.reply(command, "no_question", settled=asked[-1] if asked else None)
    text = f"Replied to {command.actor}'s /six6 {command.state}, which changes nothing"
    desk.thoughts.append(Thought(text, [Evidence.of(command, "the comment")]))


def _may_answer_unposted(desk: DecisionQueue, command: Signal) -> bool:
    """After a rollback, the bot's own Issue can be answered before the bot has found it again."""
    item = desk.context.world.item(command.subject)
    waiting = [decision for decision in desk.decisions if decision.status == "waiting"]
    unknown = (
        item is not None and item.opening is None and not any(d.subject == command.subject for d in desk.decisions)
    )
    return any(decision.subject == command.subject or (unknown and decision.on_own_issue) for decision in waiting)


def _obey(desk: DecisionQueue, decision: Decision, command: Signal) -> None:
    if command.facts.get("bare") and not decision.on_own_issue and command.at < decision.raised_at:
        return  # It was said to someone else, before the options were there.
    if command.state == "reject":
        _refuse(desk, decision, command, command.excerpt)
    elif command.state == "snooze":
        _snooze(desk, decision, command)
    elif (number := _chosen(decision, command.excerpt)) is None:
        _unclear(desk, decision, command)
    elif decision.options[number - 1].effect == "nothing":
        _refuse(desk, decision, command, "")
    elif decision.options[number - 1].effect == "delegate":
        _investigate(desk, decision, command)
    else:
        _approve(desk, decision, command, number)


def _chosen(decision: Decision, argument: str) -> int | None:
    words = argument.replace(",", " ").split()
    if not words:
        return decision.recommended
    numbers = [number for word in words if (number := option_number(word.lstrip("#"))) is not None]
    leads = words[0].lower() == "option" or option_number(words[0].lstrip("#")) is not None
    return numbers[0] if leads and len(numbers) == 1 and 1 <= numbers[0] <= len(decision.options) else None


def _investigate(desk: DecisionQueue, decision: Decision, command: Signal) -> None:
    cited = ", ".join(item.label for item in decision.finding.evidence)
    goal = f"What is the likely cause of this, and what would mend it? {decision.finding.summary} ({cited})"
    orders.hand_over(desk, command, Task(type="ask", msg=goal))


def _unclear(desk: DecisionQueue, decision: Decision, command: Signal) -> None:
    desk.reply(command, "unclear", options=len(decision.options))
    desk.think(decision, f"{command.actor}'s reply is unclear, so nothing changes: {decision.question}", command)


def _approve(desk: DecisionQueue, decision: Decision, command: Signal, number: int) -> None:
    option = decision.options[number - 1]
    if decision.finding.rule == "ci" and option.effect == "write" and not desk.findings.get(decision.id):
        return  # It has recovered meanwhile, and the withdrawal says so.
    writes = []
    for action in option.actions:
        action = action.model_copy()
        if verb_named(action.verb).takes_assignees and decision.finding.rule != "recurring":
            action.assignees = [command.actor]
        writes.append(desk.queue(f"{command.id}:{action.number}", action, command.at).id)
    if option.effect == "mute":
        decision.muted = decision.finding.topics
    decision.answer = Answer(by=command.actor, at=command.at, url=command.url, option=number)
    values = {"decision": decision, "option": option, "number": number, "links": Links.for_issue(decision.repo)}
    said = desk.say(
        decision,
        command.id,
        render("replies/approved", **values),
        after=writes,
        body_on_failure=render("replies/not_done", **values),
    )
    desk.close(decision, said, done=True)
    desk.learn(decision.finding, "refused" if option.effect == "mute" else "accepted")
    desk.settle(
        decision, "approved", option.name, f'{command.actor} chose "{option.name}": {decision.question}', command
    )


def _refuse(desk: DecisionQueue, decision: Decision, signal: Signal, why: str) -> None:
    why = shorten(why, 300)
    decision.answer = Answer(by=signal.actor, at=signal.at, url=signal.url, why=why)
    if signal.kind == "command":
        desk.close(decision, desk.say(decision, signal.id, render("replies/rejected")), done=False)
    desk.learn(decision.finding, "refused")
    because = f" ({why})" if why else ""
    desk.settle(decision, "rejected", f"No{because}", f"{signal.actor} said no{because}: {decision.question}", signal)


def _snooze(desk: DecisionQueue, decision: Decision, command: Signal) -> None:
    try:
        until = command.at + duration(command.excerpt.rstrip(".").removeprefix("for ") or _DEFAULT_SNOOZE)
    except ValueError:
        _unclear(desk, decision, command)
        return
    decision.snoozed_until = until
    decision.expires_at = max(until, desk.context.now) + desk.context.settings.questions.expire_after
    desk.reply(command, "snoozed", until=desk.day(until))
    desk.think(decision, f"{command.actor} snoozed this until {desk.day(until)}: {decision.question}", command)


def _closed(desk: DecisionQueue, decision: Decision, closing: Signal) -> None:
    if closing.trust == "writer" and closing.state == "not_planned":
        _refuse(desk, decision, closing, "closed as not planned")
    else:
        desk.settle(decision, "withdrawn", "It was closed by hand", f"Closed by hand: {decision.question}", closing)
