"""Turns what another program reports through the inbox into a signal."""

from datetime import datetime

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.signals import Signal, SignalKind
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import link_target, one_line, outside_line

OBSERVATION = SignalKind(name="observation", noun="observation", seen_by=("watcher",))
KINDS = (OBSERVATION,)

_LONGEST_TITLE = 100
_LONGEST_EXCERPT = 1000


def observation_signal(task: Task, now: datetime) -> Signal:
    """Returns the signal for a task of type `observation`. Raises `Invalid` if the task has no text."""
    text = outside_line(task.msg or "")
    if not text:
        raise Invalid("An observation needs a `msg`")
    agent_name = one_line(task.agent or task.source or "unnamed")
    actor = f"agent {agent_name}"
    subject = f"{actor}:{digest(text, task.ts, length=12)}"
    fits_in_title = len(text) <= _LONGEST_TITLE
    return Signal(
        id=subject,
        kind=OBSERVATION.name,
        at=now,
        repo=actor,
        subject=subject,
        actor=actor,
        trust="agent",
        url=link_target(task.url or ""),
        title=shorten(text, _LONGEST_TITLE),
        excerpt="" if fits_in_title else shorten(text, _LONGEST_EXCERPT),
    )
