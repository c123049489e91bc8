"""Autoloop's share of the inbox: escalations, events and errands."""

from six6_bot.modules.autoloop import errands, ideas
from six6_bot.modules.autoloop.asking import brief_on_label, escalate
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.inbox import CONSUMERS, Task
from six6_bot.protocol.outbox import NEEDS_DECISION, Action
from six6_bot.protocol.signals import LOCAL, Signal, item_subject
from six6_bot.store.files import INBOX
from six6_bot.text.inert import one_line


def work(desk: DecisionQueue, only: str = "") -> None:
    def handle(task: Task) -> list[Thought]:
        if task.type == "topic-lab-event":
            return ideas.react(desk, task)
        if task.type in ("ask", "x-todo"):
            return errands.work_on(desk, task)
        if task.type != "escalation":
            known = ", ".join(sorted(CONSUMERS))
            raise Invalid(f"No module takes a task of type {one_line(task.type)}", f"The types are {known}.")
        told = len(desk.thoughts)
        _escalation(desk, task)
        return [Thought(f"Nothing is left to do about: {_gist(task)}")] * (len(desk.thoughts) == told)

    store = desk.context.store
    if not store.read(INBOX.name).strip():
        return
    handled = desk.context.process_inbox("autoloop", handle, only)
    desk.thoughts += handled


def _escalation(desk: DecisionQueue, task: Task) -> None:
    if task.finding:
        if (finding := desk.findings.get(task.finding)) and finding.ask:
            escalate(desk, finding)
    elif task.issue_number:
        _label(desk, task, task.issue_number)
    elif task.msg or task.reason:
        summary = _gist(task)
        finding = Finding(
            id=f"task-{digest(summary, task.ts, length=8)}",
            rule="task",
            thread=one_line(task.source or "inbox"),
            origin="person",
            summary=summary,
            reason="an escalation in the inbox",
            importance=7,
            since=desk.set_at(task),
        )
        escalate(desk, finding)
    else:
        raise Invalid("An escalation needs an `issue_number` to label, or a `msg` to ask about")


def _label(desk: DecisionQueue, task: Task, number: int) -> None:
    """A task can name a repository, but only the bot's own."""
    context, access = desk.context, desk.context.access
    in_local_tracker = access.home == LOCAL and any(d.issue_number == number for d in desk.decisions)
    repo = access.home if in_local_tracker and not task.repo else access.writable or access.home
    if task.repo and task.repo.lower() != repo.lower():
        raise Invalid(f"{task.repo} is not a repository that this bot may write to", "Remove `repo` from the task.")
    action = Action(verb="label", repo=repo, number=number, labels=[NEEDS_DECISION])
    write = desk.queue(f"{task.as_line()}:{context.now}", action, context.now)
    item = context.world.item(item_subject(repo, number))
    evidence = [context.world.cite_item(item)] if item and item.opening else []
    name = f"{'' if repo == access.project else repo}#{number}"
    desk.thoughts.append(Thought(f"{name} needs a decision: {_gist(task)}", evidence))
    if repo == access.home:
        subject = item_subject(repo, number)
        label = Signal(id=write.id, kind="labeled", at=context.now, repo=repo, subject=subject, number=number)
        brief_on_label(desk, label, f"an escalation in the inbox says: {_gist(task).rstrip('.')}")


def _gist(task: Task) -> str:
    return one_line(task.reason or task.msg or f"a task of type {task.type}")[:1000]
