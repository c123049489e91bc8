"""Tells the runs that timed out from those that a newer run replaced or a person cancelled.

GitHub calls them all `cancelled`. A time limit shows in that it ends run after run at about the same age.

That takes three runs in a row, of four minutes or more. Where GitHub gives no times, it takes eight.
"""

from datetime import timedelta
from itertools import pairwise, takewhile, zip_longest

from six6_bot.github.ci import WorkflowRun

_FEWEST_TIME_OUTS = 3
_FEWEST_WITHOUT_TIMES = 8
_SHORTEST_TIME_OUT = timedelta(minutes=4)
_SHORTEST_KNOWN_DURATION = timedelta(seconds=1)
_CLOCK_SLACK = timedelta(minutes=1)
_DURATION_TOLERANCE = 0.1
_LONGEST_REPLACEMENT = timedelta(minutes=10)
"""A replaced run has ended by this long after the newer one was created. GitHub forces that after five minutes."""


def timed_out(runs: list[WorkflowRun]) -> set[int]:
    """Returns the ids of the runs that timed out since the last success. `runs` are one workflow's, oldest first."""
    candidates = suspects(runs)
    ids: set[int] = set()
    for start in range(len(candidates) - _FEWEST_TIME_OUTS + 1):
        row = candidates[start : start + _FEWEST_TIME_OUTS]
        if _share_a_time_limit(row):
            ids.update(run.id for run in row)
    # With no durations to compare, only a long row of cancelled runs, up to the very newest, shows a time limit.
    without_times = list(takewhile(_is_cancelled_without_times, reversed(runs)))
    if len(without_times) >= _FEWEST_WITHOUT_TIMES:
        ids.update(run.id for run in without_times)
    return ids


def suspects(runs: list[WorkflowRun]) -> list[WorkflowRun]:
    """Returns the cancelled runs since the last success that no newer run replaced."""
    cancelled: list[WorkflowRun] = []
    for run, following in zip_longest(runs, runs[1:]):
        if run.conclusion == "success":
            cancelled = []
        elif run.conclusion == "cancelled" and not _was_replaced(run, following):
            cancelled.append(run)
    return cancelled


def _duration(run: WorkflowRun) -> timedelta:
    """Returns how long the latest attempt took, or zero if that is not known."""
    if run.updated_at is None:
        return timedelta(0)
    return run.updated_at - (run.run_started_at or run.created_at)


def _is_cancelled_without_times(run: WorkflowRun) -> bool:
    return run.conclusion == "cancelled" and _duration(run) < _SHORTEST_KNOWN_DURATION


def _was_replaced(run: WorkflowRun, following: WorkflowRun | None) -> bool:
    if following is None or run.updated_at is None:
        return False
    return -_CLOCK_SLACK <= run.updated_at - following.created_at <= _LONGEST_REPLACEMENT


def _share_a_time_limit(row: list[WorkflowRun]) -> bool:
    durations = [_duration(run) for run in row]
    shortest = min(durations)
    is_about_equal = max(durations) - shortest <= max(_CLOCK_SLACK, shortest * _DURATION_TOLERANCE)
    return shortest >= _SHORTEST_TIME_OUT and is_about_equal and not _were_stopped_together(row)


def _were_stopped_together(row: list[WorkflowRun]) -> bool:
    """Says whether runs that began apart ended at once, as when a person clears the queue."""
    ends = [run.updated_at for run in row if run.updated_at]
    began_apart = row[-1].created_at - row[0].created_at > 2 * _CLOCK_SLACK
    return began_apart and all(abs(later - earlier) < _CLOCK_SLACK / 2 for earlier, later in pairwise(ends))
