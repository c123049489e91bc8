"""A change that a task needs. The model describes it, code writes it out, and a maintainer decides."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

from six6_bot.agent.replies import Line, Listed
from six6_bot.modules.autoloop.asking import put
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.modules.autoloop.options import NOTHING
from six6_bot.protocol.base import digest
from six6_bot.protocol.decisions import Decision, Option
from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.outbox import NEEDS_DECISION, Action
from six6_bot.protocol.signals import item_subject
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline, paragraphs
from six6_bot.text.phrases import listing

_LONGEST_TEXT = 3000


class Proposal(BaseModel):
    change: Literal["comment", "label", "assign", "close", "reopen", "open_issue"]
    number: Annotated[int, BeforeValidator(lambda value: str(value or 0).lstrip("#"))] = 0
    title: Line = ""
    text: Annotated[str, BeforeValidator(lambda value: str(value or ""))] = ""
    labels: Annotated[list[Line], Listed] = []


def propose(
    desk: DecisionQueue, task: Task, goal: str, proposal: Proposal, answer: str, sources: list[Evidence]
) -> str:
    """Raises the question, and gives what to tell whoever set the task."""
    context = desk.context
    repo = context.access.writable or context.access.home
    item = context.world.item(item_subject(repo, proposal.number))
    target = context.world.cite_item(item) if item and item.opening else None
    target = target or next((s for s in sources if s.subject == item_subject(repo, proposal.number)), None)
    option = _option(proposal, repo, target)
    if option is None:
        return (
            f"It proposed a change that is incomplete, or is not to a thread of {repo} that I know, so I dropped that"
        )
    cause = task.cause
    finding = Finding(
        id=f"proposal-{digest(cause.id if cause else (goal, task.ts), length=8)}",
        rule="proposal",
        thread="assistant",
        origin="person",
        summary=f"{cause.by if cause else 'The inbox'} set me this task: {shorten(goal, 300)}",
        importance=7,
        evidence=list({e.label: e for e in [target, cause, *sources] if e}.values()),
        since=desk.set_at(task),
    )
    decision = Decision(
        id=finding.id,
        status="waiting",
        question=f"{option.name}?",
        finding=finding,
        options=[option, NOTHING],
        # A bare "yes" takes the recommendation, so a model must not make it close anything.
        recommended=2 if proposal.change == "close" else 1,
        assessment=shorten(answer, 600),
        raised_at=context.now,
        repo=context.access.home,
    )
    if all(other.id != decision.id for other in desk.decisions):
        desk.decisions.append(decision)
        put(desk, decision)
    return f'That needs a change, so I am asking in a `{NEEDS_DECISION}` Issue: "{decision.question}"'


def _option(proposal: Proposal, repo: str, target: Evidence | None) -> Option | None:
    """Says exactly what would be done, with every word that would be posted."""
    text, title = paragraphs(shorten(proposal.text, _LONGEST_TEXT)), headline(shorten(proposal.title, 120))
    labels = [label for label in proposal.labels if 0 < len(label) <= 50 and label.lower() != NEEDS_DECISION][:3]
    thread = target.label if target else ""
    action = Action(verb=proposal.change, repo=repo, number=proposal.number if target else 0)
    match proposal.change:
        case "open_issue" if title and text:
            action.number, action.title, action.body = 0, title, text
            name, detail, done = (
                f'Open the Issue "{title}"',
                "assigned to whoever answers, with this text",
                "I opened it",
            )
        case "comment" if target and text:
            action.body = text
            name, detail, done = f"Comment on {thread}", "I post this", f"I commented on {thread}"
        case "label" if target and labels:
            action.labels = labels
            name, detail, done = f"Label {thread} as {listing(labels)}", "", f"I labelled {thread}"
        case "assign" if target:
            name, detail, done = f"Assign {thread}", "to whoever answers", f"I assigned {thread} to you"
        case "close" | "reopen" if target:
            verb = proposal.change
            name, detail, done = f"{verb.capitalize()} {thread}", "", f"I {verb.removesuffix('e')}ed {thread}"
        case _:
            return None
    return Option(effect="write", name=name, detail=detail, quote=action.body, done=done, actions=[action])
