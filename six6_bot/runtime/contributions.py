"""Puts what another agent contributes over MCP into the inbox."""

from datetime import datetime

from six6_bot.modules import Context
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.store.files import INBOX
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import link_target, one_line, outside_line

_MAX_TEXT_LENGTH = 1000
_MAX_NAME_LENGTH = 40
_MAX_URL_LENGTH = 500
_MAX_WAITING = 100


def contribution_task(kind: str, text: str, *, agent_name: str, url: str, now: datetime) -> Task:
    """Returns the inbox task for a contribution. Raises Invalid if its text is empty or too long."""
    message = outside_line(text)
    if not 0 < len(message) <= _MAX_TEXT_LENGTH:
        raise Invalid(f"The text must have 1 to {_MAX_TEXT_LENGTH:,} characters")
    name = shorten(one_line(agent_name or "unnamed"), _MAX_NAME_LENGTH)
    task = Task(type=kind, ts=int(now.timestamp()), msg=message, source="mcp", agent=name)
    task.url = link_target(outside_line(url)[:_MAX_URL_LENGTH]) or None
    return task


def add_to_inbox(context: Context, task: Task) -> tuple[list[Thought], str]:
    """Appends a contribution unless the same one is waiting already, and returns the reply for its agent."""
    reply = f"It is in the inbox, credited to the agent {task.agent}. The next run takes it up."
    waiting = [other for other in INBOX.load(context.store) if other.agent]
    if any(_is_same(task, other) for other in waiting):
        return [], reply
    if len(waiting) >= _MAX_WAITING:
        raise Invalid(f"{_MAX_WAITING} contributions are waiting already", "Try again after the next run.")
    INBOX.append(context.store, task)
    return [Thought(f"The agent {task.agent} left something in the inbox")], reply


def _is_same(task: Task, other: Task) -> bool:
    return task.type == other.type and task.msg == other.msg and task.agent == other.agent
