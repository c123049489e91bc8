"""Ends the failures that no passing run will ever end: those of a former default branch, or of a retired workflow."""

from dataclasses import dataclass
from datetime import timedelta

from six6_bot.ci.known_results import KnownResults, created_at, signal_id, workflow_subject
from six6_bot.ci.workflow_lookup import WorkflowLookup
from six6_bot.protocol.base import digest
from six6_bot.protocol.signals import Cursor, Signal
from six6_bot.reading.reading import Reading
from six6_bot.text.inert import one_line

_LONGEST_SILENCE = timedelta(days=7)
"""After this long without a result, a failing workflow is looked up in every run, and a 404 means that it is gone."""


@dataclass(frozen=True)
class RunEndings:
    """Adds the signal that says why a workflow's failures count no more."""

    repo: str
    lookup: WorkflowLookup

    def follow_default_branch(self, reading: Reading, branch: str) -> None:
        """Starts the reading anew if the default branch was renamed, or another has taken its place."""
        cursor = reading.cursor(self.repo, "runs")
        noted = reading.cursor(self.repo, "default branch").seen
        if noted.get("name") == branch:
            return
        failing = _failing(cursor)
        if "name" in noted:
            outdated = list(cursor.seen)
        else:
            outdated = [workflow for workflow in failing if self._failed_elsewhere(reading, failing[workflow], branch)]
        for workflow in outdated:
            if workflow in failing:
                self._end(reading, workflow, failing[workflow], "moved")
            del cursor.seen[workflow]
            cursor.since = None
        noted["name"] = branch

    def retire_workflows(self, reading: Reading) -> None:
        """Ends the failures of the workflows that were deleted or switched off.

        Of those that ran lately, each run looks at one, so that idling stays cheap.
        """
        cursor = reading.cursor(self.repo, "runs")
        failing = _failing(cursor)
        silences = {workflow: reading.now - created_at(keys[-1]) for workflow, keys in failing.items()}
        silent = [workflow for workflow in failing if silences[workflow] >= _LONGEST_SILENCE]
        needed = reading.settings.rules.ci_failures
        red = [workflow for workflow in failing if workflow not in silent and len(failing[workflow]) >= needed]
        red.sort(key=lambda workflow: digest(workflow, reading.now.isoformat()))
        for workflow in silent + red[:1]:
            details = self.lookup.get(reading, workflow)
            is_retired = details.is_retired if details else workflow in silent
            if is_retired:
                cursor.seen[workflow] = failing[workflow][-1]
                self._end(reading, workflow, failing[workflow], "retired")

    def _failed_elsewhere(self, reading: Reading, failures: list[str], branch: str) -> bool:
        """Says whether the last failure was on another branch. This is for a state that has not noted its branch."""
        last = self._last_stored(reading, failures)
        return last is not None and last.facts.get("branch") != one_line(branch)

    def _last_stored(self, reading: Reading, failures: list[str]) -> Signal | None:
        stored = (reading.journal.get(signal_id(self.repo, key)) for key in reversed(failures))
        return next((signal for signal in stored if signal), None)

    def _end(self, reading: Reading, workflow: str, failures: list[str], state: str) -> None:
        """Adds the ending, even if the signals of the failures are lost."""
        ending = Signal(
            id=f"{signal_id(self.repo, failures[-1])}:{state}",
            kind="run",
            at=reading.now,
            repo=self.repo,
            subject=workflow_subject(self.repo, workflow),
            trust="bot",
            state=state,
        )
        if last := self._last_stored(reading, failures):
            ending = ending.model_copy(update=last.model_dump(include={"number", "url", "title", "excerpt", "facts"}))
        reading.signals.append(ending)


def _failing(cursor: Cursor) -> dict[str, list[str]]:
    """Returns the failures of each workflow that has some."""
    failures = {workflow: KnownResults.of(cursor, workflow).failures for workflow in cursor.seen}
    return {workflow: keys for workflow, keys in failures.items() if keys}
