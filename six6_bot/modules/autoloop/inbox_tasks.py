"""Works through autoloop's share of the inbox: escalations, topic-lab's events, and the assistant's proposals."""

from six6_bot.modules.autoloop import seed_events
from six6_bot.modules.autoloop.asking import Unchecked, ask_on_labelled_issue, escalate
from six6_bot.modules.autoloop.commands.command import check_length
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.modules.autoloop.proposals import propose
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.inbox import CONSUMERS, Task
from six6_bot.protocol.outbox import NEEDS_DECISION, Action
from six6_bot.protocol.signals import LOCAL, Signal, thread_subject
from six6_bot.rules.importance import SEVERE
from six6_bot.rules.inbox_question import InboxQuestion
from six6_bot.store.inbox import Postponed
from six6_bot.text.inert import one_line


def process(queue: DecisionQueue, only_type: str = "") -> None:
    """Handles each of autoloop's tasks that is due."""
    thoughts = queue.context.process_inbox(lambda task: _handle(queue, task), only_type)
    queue.thoughts += thoughts


def _handle(queue: DecisionQueue, task: Task) -> list[Thought]:
    if task.type == "topic-lab-event":
        return seed_events.handle(queue, task)
    if task.type == "proposal":
        return propose(queue, task)
    if task.type == "escalation":
        thoughts_before = len(queue.thoughts)
        _handle_escalation(queue, task)
        # Without a thought the run would save nothing, and the task would stay in the inbox.
        if len(queue.thoughts) == thoughts_before:
            return [Thought(f"Nothing is left to do about: {_summary(task)}").as_bookkeeping()]
        return []
    known_types = ", ".join(sorted(CONSUMERS))
    raise Invalid(f"No module takes a task of type {one_line(task.type)}", f"The types are {known_types}.")


def _handle_escalation(queue: DecisionQueue, task: Task) -> None:
    """Asks about the finding that the task names, or labels the issue that it names, or asks its own text."""
    if task.finding:
        finding = queue.findings.get(task.finding)
        try:
            if finding and finding.ask:
                escalate(queue, finding)
        except Unchecked:  # During a short outage of the strong model, the task waits for the next run.
            if queue.context.agent.is_worth_waiting_for("judge"):
                raise Postponed(task) from None
            raise
    elif task.issue_number:
        _label_issue(queue, task, task.issue_number)
    elif task.msg or task.reason:
        escalate(queue, _as_finding(queue, task))
    else:
        raise Invalid("An escalation needs an `issue_number` to label, or a `msg` to ask about")


def _as_finding(queue: DecisionQueue, task: Task) -> Finding:
    summary = _summary(task)
    check_length(summary)
    return Finding(
        id=f"{InboxQuestion.name}-{digest(summary, task.ts, length=8)}",
        rule=InboxQuestion.name,
        thread=one_line(task.source or "inbox"),
        origin="person",
        summary=summary,
        reason="an escalation in the inbox",
        importance=SEVERE,
        since=queue.earliest_time_of(task),
    )


def _label_issue(queue: DecisionQueue, task: Task, number: int) -> None:
    """Puts `needs-decision` on an issue, and asks there if the issue is in the home repository."""
    context = queue.context
    repo = context.access.writable or context.access.home
    if task.repo and task.repo.lower() != repo.lower():
        raise Invalid(f"{task.repo} is not a repository that this bot may write to", "Remove `repo` from the task.")
    if context.access.home == LOCAL and not task.repo and any(each.issue_number == number for each in queue.decisions):
        repo = LOCAL
    subject = thread_subject(repo, number)
    action = Action(verb="label", repo=repo, number=number, labels=[NEEDS_DECISION])
    write_id = queue.add_write(f"{task.as_line()}:{context.now}", action, context.now)

    thread = context.world.thread(subject)
    evidence = [context.world.cite_thread(thread)] if thread else []
    label = f"#{number}" if repo == context.access.project else subject
    queue.thoughts.append(Thought(f"{label} needs a decision: {_summary(task)}", evidence))
    if repo == context.access.home:
        # The bot's own labelling is no news, so a signal for it is made up here.
        labelling = Signal(id=write_id, kind="labeled", at=context.now, repo=repo, subject=subject, number=number)
        ask_on_labelled_issue(queue, labelling, f"an escalation in the inbox says: {_summary(task).rstrip('.')}")


def _summary(task: Task) -> str:
    return one_line(task.reason or task.msg or f"a task of type {task.type}")
