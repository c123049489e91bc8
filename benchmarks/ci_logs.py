"""How often the lines that the bot quotes from a failed job's log hold the cause.

Each `NAME.log` has a `NAME.json` whose `cause_lines` are ranges of lines, counted from 1.
"""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean

from benchmarks.bench import Bench, Row
from six6_bot.ci.job_logs.download import end_of_log
from six6_bot.ci.job_logs.failure import failure_in
from six6_bot.ci.job_logs.steps import failed_step_output
from six6_bot.text.inert import printable

_LINES_BEFORE_THE_ERROR = 12
_SHORTEST_CAUSE = 12
_COMPARED_CHARACTERS = 80
_TIME_AND_MARK = re.compile(r"^\ufeff?(?:\d{4}-\S+Z ?)?(?:## ?\[\w+\])?")
_SPELLED_OUT_COLOUR = re.compile(r"\^\[\[[\d;]*[mK]")
_FOLDERS = re.compile(r"\S*[/\\]")
_EXIT_CODE = "Process completed with exit code"


def measure(bench: Bench) -> Iterator[Row]:
    """Scores every other log by name, which the code was tuned on, and then the rest."""
    logs = sorted((bench.data / "ci-logs").glob("*.log"))
    for half, paths in (("tuned on", logs[::2]), ("held out", logs[1::2])):
        label = f"The cause is among a log's quoted lines: {len(paths)} logs, {half}"
        yield Row(label, _score(paths, _up_to_first_error), _score(paths, _quoted_by_the_bot))


def _quoted_by_the_bot(log: bytes) -> list[str]:
    return failure_in(failed_step_output(end_of_log(log))).lines


def _up_to_first_error(log: bytes) -> list[str]:
    lines = _lines(log)
    error = next((index for index, line in enumerate(lines) if "##[error]" in line), len(lines) - 1)
    return lines[max(0, error - _LINES_BEFORE_THE_ERROR) : error + 1]


def _score(paths: list[Path], quote: Callable[[bytes], list[str]]) -> str:
    quotes = {path: quote(path.read_bytes()) for path in paths}
    right = sum(_holds_cause(path, lines) for path, lines in quotes.items())
    return f"{right}, in {mean(map(len, quotes.values())):.1f} lines"


def _holds_cause(path: Path, quoted: list[str]) -> bool:
    """Says whether a labelled line is quoted. The runner's line about the exit code is no cause."""
    lines = _lines(path.read_bytes())
    ranges = json.loads(path.with_suffix(".json").read_bytes())["cause_lines"]
    causes = [_compared(line) for first, last in ranges for line in lines[first - 1 : last]]
    telling = {cause for cause in causes if len(cause) >= _SHORTEST_CAUSE and not cause.startswith(_EXIT_CODE)}
    return not telling.isdisjoint(map(_compared, quoted))


def _lines(log: bytes) -> list[str]:
    return log.decode(errors="replace").split("\n")


def _compared(line: str) -> str:
    """Returns the start of a line, without its time, colours, folders and spacing."""
    text = _TIME_AND_MARK.sub("", printable(_SPELLED_OUT_COLOUR.sub("", line.strip())))
    return " ".join(_FOLDERS.sub("", text).strip("_ ").split())[:_COMPARED_CHARACTERS]
