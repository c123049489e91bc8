"""Takes a job's log apart: the runner's timestamps and groups go, and the output of the step that failed stays."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from six6_bot.text.inert import outside_text

ANNOTATION = "## [error]"
"""How the runner's mark for an error reads once it is printable."""
WARNING = "## [warning]"

_RAW_ANNOTATION = "##[error]"
_STEP_HEADER = "##[group]Run "
_END_OF_GROUP = "##[endgroup]"
_CLEAN_UP = ("Post job cleanup.", "Cleaning up orphan processes")
_RUNNERS_OWN = ("##[group]", _END_OF_GROUP, "##[debug]", "##[notice]", "[command]")
_TIMESTAMP = re.compile(r"\ufeff?(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?)Z ?")
_ESCAPE = re.compile(r"\x1b\]8;[^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|\x1b\(B|\^\[\[[\d;]{0,40}[mK]")
"""What `printable` would leave of a terminal's codes: links, character sets, and colours that were spelled out."""
_HALF_A_SECOND = timedelta(seconds=0.5)
"""The API cuts a step's end down to a whole second."""
_MOST_LINES_OF_AN_ERROR = 12
_EXIT_CODE = "##[error]Process completed with exit code"
_MOST_LINES = 20_000
_LONGEST_LINE = 400


@dataclass
class _Step:
    lines: list[str] = field(default_factory=list)
    length_at_error: int = 0
    """How many lines it had printed with its last error, or 0 if it reported none."""
    error_at: datetime | None = None


def failed_step_output(log: str, ended_at: datetime | None = None) -> list[str]:
    """Returns what the failed step printed, as printable lines. Its header, which lists its variables, is left out.

    Other steps can report errors too, such as one with `continue-on-error`. `ended_at` is when the step ended by
    GitHub's API, and tells them apart. Without it the last one counts, and if there is none, the whole log does.
    """
    steps = _steps(log)
    failed = [step for step in steps if step.length_at_error]
    if failed:
        step = min(reversed(failed), key=lambda step: _distance(step.error_at, ended_at))
        # An action's error can go on for several lines. After a command's exit code, the step is over.
        is_over = step.lines[step.length_at_error - 1].startswith(_EXIT_CODE)
        lines = step.lines[: step.length_at_error + (0 if is_over else _MOST_LINES_OF_AN_ERROR)]
    else:
        lines = [line for step in steps for line in step.lines]
    # Secrets go before anything is cut, since half of one no longer looks like one.
    text = outside_text(_ESCAPE.sub("", "\n".join(lines)))
    return [line[:_LONGEST_LINE].rstrip() for line in text.split("\n")[-_MOST_LINES:]]


def _steps(log: str) -> list[_Step]:
    steps = [_Step()]
    is_in_header = False
    for raw_line in log.split("\n"):
        timestamp = _TIMESTAMP.match(raw_line)
        line = _as_last_drawn(raw_line[timestamp.end() :] if timestamp else raw_line)
        if line.startswith((_STEP_HEADER, *_CLEAN_UP)):
            steps.append(_Step())
            is_in_header = line.startswith(_STEP_HEADER)
        elif line.startswith(_RAW_ANNOTATION):
            step = steps[-1]
            step.lines.append(line)
            step.length_at_error = len(step.lines)
            step.error_at = _time(timestamp[1]) if timestamp else None
        elif line.startswith(_END_OF_GROUP):
            is_in_header = False
        elif not is_in_header and not line.startswith(_RUNNERS_OWN):
            steps[-1].lines.append(line)
    return steps


def _as_last_drawn(line: str) -> str:
    """Returns the last state of a line that a progress bar drew again and again."""
    return line.rstrip("\r").rpartition("\r")[2]


def _time(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text).replace(tzinfo=UTC)
    except ValueError:
        return None


def _distance(error_at: datetime | None, ended_at: datetime | None) -> timedelta:
    if error_at is None or ended_at is None:
        return timedelta.max
    return abs(error_at - ended_at - _HALF_A_SECOND)
