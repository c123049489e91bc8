"""The inbox's tasks, and those that were given up, in the format of the earlier program six6."""

from typing import Annotated, Any

from pydantic import Field

from six6_bot.protocol.base import Epoch, Record, Shared, Time, Word, optional
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.jobs import JOBS
from six6_bot.protocol.seeds import Idea
from six6_bot.protocol.talk import Proposal
from six6_bot.protocol.work import Progress

CONSUMERS = {task_type: job.name for job in JOBS for task_type in job.tasks}
"""Each type of task has one consumer. Autoloop sets any other type aside."""


class Task(Shared):
    """One line of the inbox: a task or an event. Its `type` decides which module takes it."""

    type: Annotated[str, Word] = Field(min_length=1)
    ts: Epoch | None = optional("When it was added, in epoch seconds.")
    msg: str | None = optional("Its text.")
    reason: str | None = optional()
    source: str | None = optional()
    repo: str | None = optional()
    issue_number: int | None = optional()
    seed_id: Annotated[str, Field(coerce_numbers_to_str=True)] | None = optional()
    event: str | None = optional()
    topic: str | None = optional()
    status: str | None = optional()
    agent: str | None = optional("The other program that it is credited to, which is trusted less than a maintainer.")
    url: str | None = optional()
    finding: str | None = optional("The id of the finding that it escalates, or of the question that it revises.")
    cause: Evidence | None = optional("The comment or the close that it came from. A comment gets a reply.")
    idea: Idea | None = optional("A model's idea, in full.")
    proposal: Proposal | None = optional("A change that the assistant proposes.")
    due: Time | None = optional("When a reminder is due. Without it, `msg` starts with the time.")
    progress: Progress | None = optional("The work done before a run met its deadline.")
    resumes: int | None = optional("Set once it has had to wait for a model. It counts the deadlines that it has met.")
    tokens_left: int | None = optional("What the budget had left when it refused. The task waits until there is more.")
    attempts: int | None = optional("How often it has failed.")
    retry_at: Time | None = optional("It is not tried again before then.")


class DeadLetter(Record):
    """Something that could not be read or done, kept whole with the reason."""

    failed_at: str | int | float
    reason: str
    item: Any = Field(description="The line or record itself.")
