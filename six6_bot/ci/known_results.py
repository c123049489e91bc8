"""Defines what the cursor keeps of each workflow's results."""

from datetime import UTC, datetime
from typing import NamedTuple, Self

from six6_bot.github.ci import WorkflowRun
from six6_bot.protocol.signals import Cursor


class KnownResults(NamedTuple):
    """What the cursor holds for one workflow. Each result is a key from `result_key`."""

    settled: str
    """The result up to which nothing matters any more, which is usually the last success."""
    failures: list[str]
    """The failures since then, oldest first."""

    @classmethod
    def of(cls, cursor: Cursor, workflow: str) -> Self:
        """Reads a workflow's entry. "0" sorts before every key, so all results of a new workflow are new."""
        stored = cursor.seen.get(workflow) or "0"
        settled, *failures = stored.split()
        return cls(settled, failures)

    def is_new(self, run: WorkflowRun) -> bool:
        key = result_key(run)
        return key > self.settled and key not in self.failures


def result_key(run: WorkflowRun) -> str:
    """Returns a text that sorts in the order in which results count: a re-run comes after its earlier attempts."""
    return f"{run.created_at:%Y%m%d%H%M%S}.{run.id:014}.{run.run_attempt:03}"


def created_at(key: str) -> datetime:
    """Returns when the run of a result was created."""
    return datetime.strptime(key.partition(".")[0], "%Y%m%d%H%M%S").replace(tzinfo=UTC)


def signal_id(repo: str, key: str) -> str:
    """Returns the id of a result's signal."""
    _created, run_id, attempt = key.split(".")
    return f"{repo}:run:{int(run_id)}:{int(attempt)}"


def workflow_subject(repo: str, workflow: str) -> str:
    """Returns the subject that all signals of a workflow share."""
    return f"{repo}:workflow:{workflow}"
