"""Finds what maintainers have said and done under the open questions, and applies each answer once."""

from datetime import timedelta
from functools import partial

from six6_bot.modules.autoloop.commands import answer
from six6_bot.modules.autoloop.commands.answering import refuse, reply_no_question, reply_unclear
from six6_bot.modules.autoloop.commands.command import Command, carry_out
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.commands import command_named
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.signals import GONE, TALK, Signal
from six6_bot.threads.event import Event, News

_LATE = timedelta(days=1)
"""On a person's issue, a bare "yes" that comes later than this after a question has ended is for somebody else."""


def apply_answers(queue: DecisionQueue, decision: Decision) -> None:
    """Goes through the question's issue in order, until something settles it.

    It looks at the whole issue and not only at the new signals, since an answer can be read before the receipt that
    tells the decision which Issue is its own.
    """
    decision.reread = False
    happened = queue.context.world.happened_on(decision.subject)
    unheard = [news for news in happened if news.id not in decision.heard]
    if not decision.on_own_issue:  # On a person's issue, nothing from before the labelling is an answer.
        unheard = [news for news in unheard if news.at >= decision.finding.since and not news.background]
    # A comment and a close in the same second are "Close with comment", and the comment says more.
    for signal in sorted(unheard, key=lambda signal: (signal.at, signal.kind != "command", signal.seq)):
        if not decision.pending:
            return
        _apply(queue, decision, signal)
    if decision.pending and decision.on_own_issue:
        _hint_once(queue, decision, happened)


def reply_if_late(queue: DecisionQueue, bare: Command) -> None:
    """Replies to a bare answer that no question took, if it was meant for one that has ended."""
    asked = queue.asked_on(bare.subject)
    ended_at = asked[-1].settled_at if asked else None
    if ended_at and (asked[-1].on_own_issue or asked[-1].raised_at <= bare.at <= ended_at + _LATE):
        reply_no_question(queue, bare)


def count_thumbs(queue: DecisionQueue, thumbs: Signal) -> None:
    """Learns from maintainers' thumbs on one of the bot's Issues. To take a thumb back counts as the other thumb."""
    swing = int(thumbs.facts.get("swing", 0))
    seed = queue.seed_planted_as(thumbs.subject)
    asked = queue.asked_on(thumbs.subject)
    if not swing or not (seed or asked):
        return
    finding = seed.as_finding(thumbs.at) if seed else asked[0].finding
    for _ in range(abs(swing)):
        queue.learn(finding, "liked" if swing > 0 else "disliked")
    direction = "up" if swing > 0 else "down"
    queue.thoughts.append(Thought.about(finding, f"Maintainers' thumbs went {direction}: {finding.summary}"))


def _hint_once(queue: DecisionQueue, decision: Decision, happened: list[News]) -> None:
    """Says how to answer, after the first of writers' replies that could not be read."""
    commented = {signal.id.replace(":command:", ":comment:") for signal in happened if signal.kind in ("command", TALK)}
    unreadable = [news for news in happened if isinstance(news, Event) and news.may_be_answer and not news.background]
    if any(signal.id in decision.heard for signal in unreadable):
        return
    # Talk, and a comment that was edited into a command, have had their reply.
    reply = next((signal for signal in unreadable if signal.id not in commented), None)
    if reply:
        decision.heard.append(reply.id)
        reply_unclear(queue, decision, reply)


def _apply(queue: DecisionQueue, decision: Decision, news: News) -> None:
    if isinstance(news, Signal):
        if news.kind == "command":
            _apply_command(queue, decision, Command.of(news))
    elif news.kind == "closed" and news.thread.closed:
        decision.heard.append(news.id)
        _apply_close(queue, decision, news)
    elif news.kind == "unlabeled" and news is news.thread.last_change_of(NEEDS_DECISION):
        queue.settle(decision, "withdrawn", "The label was removed", f"No longer asked: {decision.question}")


def _apply_command(queue: DecisionQueue, decision: Decision, command: Command) -> None:
    if not command_named(command.name).answer:
        return
    decision.heard.append(command.id)
    if command.is_bare and not decision.on_own_issue and command.at < decision.raised_at:
        return  # This "yes" was said to someone else, before the options were there.
    if command.is_taken_back:
        reply_unclear(queue, decision, command)
        return
    carry_out(queue, command, "apply", partial(answer, queue, decision, command))


def _apply_close(queue: DecisionQueue, decision: Decision, closing: Event) -> None:
    if closing.trust == "writer" and closing.state == "not_planned":
        refuse(queue, decision, closing, "closed as not planned")
    elif closing.state == GONE:
        queue.settle(decision, "withdrawn", "It was moved or deleted", f"Moved or deleted: {decision.question}")
    else:
        queue.settle(decision, "withdrawn", "It was closed by hand", f"Closed by hand: {decision.question}", closing)
