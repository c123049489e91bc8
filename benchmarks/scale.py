"""How the time of a replay grows with ten times the events."""

import json
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.baselines import Issues
from benchmarks.bench import Bench, Replayed, Row

_TIMES = 10
_TIME = re.compile(r'"(\d{4}-\d\d-\d\dT[\d:]{8}Z)"')
_NUMBER = re.compile(r'("number": |(?<![\w&])#|/issues/)(\d{3,6})\b')
_NUMBERS_APART = 1_000_000
"""How far an issue's number in one copy is from its number in the next."""


def _write_copies(issues: Issues, times: int, length: timedelta, folder: Path) -> Path:
    """Writes a backup with that many copies of the issues, and returns its folder.

    Each copy is `length` later than the one before, and the last keeps the real times. Each has numbers and reporters
    of its own.
    """
    (folder / "issues").mkdir(parents=True)
    for copy in range(times):
        time_shift = length * (copy - times + 1)
        number_shift = copy * _NUMBERS_APART
        for number, issue in issues.items():
            text = _shifted(json.dumps(issue), time_shift, number_shift)
            text = text.replace('"login": "', f'"login": "copy{copy}-')
            (folder / f"issues/{number + number_shift}.json").write_text(text)
    return folder


def _shifted(text: str, time_shift: timedelta, number_shift: int) -> str:
    """Returns an issue's JSON with every time and every issue number moved."""
    text = _TIME.sub(lambda match: f'"{datetime.fromisoformat(match[1]) + time_shift:%Y-%m-%dT%H:%M:%SZ}"', text)
    return _NUMBER.sub(lambda match: f"{match[1]}{int(match[2]) + number_shift}", text)


def _compare_replays(name: str, small: Replayed, large: Replayed) -> Row:
    result = f"{large.seconds:.0f} s, or {large.seconds / small.seconds:.1f} times"
    return Row(f"Replay of ten times the events: {name}", f"Once: {small.seconds:.0f} s", result)


def _replay_first(bench: Bench, issues: Issues, count: int) -> Replayed:
    """Replays the history up to the opening of that many issues."""
    early = dict(list(issues.items())[:count])
    source = _write_copies(early, 1, timedelta(), bench.scratch / f"first-{count}")
    last_opened = max(issue["created_at"] for issue in early.values())
    return bench.replay(source, "--step", "6h", "--to", last_opened[:10])


def measure(bench: Bench) -> Iterator[Row]:
    """Yields a row for the whole history beside its first tenth, and one for ten copies of the period beside one."""
    everything = bench.issues(bench.busy)
    in_period = {number: issue for number, issue in everything.items() if bench.in_period(issue)}
    start = datetime.fromisoformat(f"{bench.first}T00:00Z")
    end = datetime.fromisoformat(f"{bench.last}T00:00Z") + timedelta(days=1)

    tenth = len(everything) // _TIMES
    first_tenth = _replay_first(bench, everything, tenth)
    whole = _replay_first(bench, everything, tenth * _TIMES)
    yield _compare_replays("the whole history", first_tenth, whole)

    one_copy = _write_copies(in_period, 1, end - start, bench.scratch / "history-1")
    many_copies = _write_copies(in_period, _TIMES, end - start, bench.scratch / f"history-{_TIMES}")
    small = bench.replay(one_copy, "--step", "6h", "--to", bench.last)
    large = bench.replay(many_copies, "--step", "6h", "--to", bench.last)
    yield _compare_replays("the period, copied", small, large)
