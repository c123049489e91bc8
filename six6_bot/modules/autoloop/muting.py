"""Mutes and pauses. Each is a decision, so every module meets it where it checks for a "no"."""

import re

from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.policy.refusals import is_muted, pause_in_force
from six6_bot.protocol.base import digest
from six6_bot.protocol.decisions import EVERYTHING, WORDS, Answer, Decision
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.settings import duration
from six6_bot.protocol.signals import Signal, item_subject
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import listing
from six6_bot.text.terms import terms

_AN_ID = re.compile(r"[a-z]+-[0-9a-f]{8}(?:-\d+)?")
_A_THREAD = re.compile(r"(?:([\w.-]+/[\w.-]+)?#)?(\d{1,9})")


def mute(desk: DecisionQueue, command: Signal) -> None:
    name, topics, matter = _target(desk, command)
    order = _order(desk, command, name, topics)
    order.matter = matter
    hidden = sum(is_muted(finding, [order]) for finding in desk.findings.open)
    desk.reply(command, "muted", order=order, hidden=hidden)
    desk.thoughts.append(Thought(f"{command.actor} muted {name}", [desk.cite(command)], id=order.id))


def unmute(desk: DecisionQueue, command: Signal) -> None:
    mutes = [decision for decision in desk.decisions if decision.muted and EVERYTHING not in decision.muted]
    wanted = command.excerpt.strip("`[]\"'. ")
    lifted = [decision for decision in mutes if wanted.lower() in ("all", decision.id, decision.mute_name.lower())]
    if mutes and not lifted and not _AN_ID.fullmatch(wanted):
        topics = set(_target(desk, command)[1])
        lifted = [decision for decision in mutes if topics.intersection(decision.muted)]
    lifted = lifted or [decision for decision in mutes if wanted in decision.muted]
    if not lifted:
        known = listing(f"{decision.id} ({decision.mute_name})" for decision in mutes)
        raise Invalid("That is not muted", f"Give one of {known}, or all." if mutes else "Nothing is.")
    for decision in lifted:
        decision.muted = []
    names = listing(decision.mute_name for decision in lifted)
    desk.reply(command, "unmuted", names=names)
    desk.thoughts.append(Thought(f"{command.actor} unmuted {names}", [desk.cite(command)]))


def _target(desk: DecisionQueue, command: Signal) -> tuple[str, list[str], Finding | None]:
    """A name for what is meant, and its topics: this thread's matter, an id, an issue's number, or words."""
    wanted, context = command.excerpt.strip("`[]\"'. "), desk.context
    matters = [
        *desk.findings.open,
        *(d.finding for d in desk.decisions),
        *(s.as_finding(context.now) for s in desk.seeds),
    ]
    if finding := next((finding for finding in matters if finding.id == wanted), None):
        return _matter(finding)
    if _AN_ID.fullmatch(wanted):
        raise Invalid(f"Nothing open has the id {wanted}", "`/six6 status` shows what is open.")
    thread = _A_THREAD.fullmatch(wanted)
    if wanted and not thread:
        if not terms(wanted):
            raise Invalid("Those words are too common to mute", "Give words from a line of the brief.")
        return f'"{shorten(wanted, 100)}"', [WORDS + " ".join(wanted.lower().split()[:20])], None
    here = item_subject(thread[1] or command.repo, int(thread[2])) if thread else command.subject
    if asked := [d for d in desk.decisions if d.subject == here and d.on_own_issue]:
        return _matter(asked[-1].finding)
    if idea := desk.idea_at(here):
        return _matter(idea.as_finding(context.now))
    # The brief writes the watched project's threads without their repository.
    subject = item_subject(thread[1] or context.access.project, int(thread[2])) if thread else here
    return subject.removeprefix(context.access.project), [subject], None


def _matter(finding: Finding) -> tuple[str, list[str], Finding]:
    name = str(finding.facts.get("workflows") or f'"{shorten(finding.summary, 80)}"')
    return name, [finding.id, *(finding.topics or finding.anchors)], finding


def pause(desk: DecisionQueue, command: Signal) -> None:
    length = command.excerpt.rstrip(".").removeprefix("for ")
    try:
        until = command.at + duration(length) if length else None
    except ValueError as error:
        raise Invalid(str(error), "With no length, the pause lasts until `/six6 resume`.") from None
    _end_pauses(desk)
    _order(desk, command, "everything", [EVERYTHING]).expires_at = until
    told = f"until {desk.day(until)}" if until else "until further notice"
    desk.reply(command, "paused", until=told)
    desk.thoughts.append(Thought(f"{command.actor} paused the bot {told}", [desk.cite(command)]))


def resume(desk: DecisionQueue, command: Signal) -> None:
    if not pause_in_force(desk.decisions, desk.context.now):
        raise Invalid("I am not paused")
    _end_pauses(desk)
    desk.reply(command, "resumed")
    desk.thoughts.append(Thought(f"{command.actor} ended the pause", [desk.cite(command)]))


def _end_pauses(desk: DecisionQueue) -> None:
    for decision in desk.decisions:
        if EVERYTHING in decision.muted:
            decision.muted = []


def _order(desk: DecisionQueue, command: Signal, name: str, topics: list[str]) -> Decision:
    key = f"{command.state}-{digest(command.id, length=8)}"
    finding = Finding(id=key, rule="order", thread="autoloop", summary=name, importance=1, since=command.at)
    finding.origin, finding.evidence = "person", [desk.cite(command)]
    order = Decision(
        id=key,
        status="approved",
        question=f"{command.state.capitalize()} {name}",
        finding=finding,
        raised_at=command.at,
        repo=command.repo,
        answer=Answer(by=command.actor, at=command.at, url=command.url),
        settled_at=command.at,
        outcome="Done",
        muted=topics,
    )
    desk.decisions.append(order)
    return order
