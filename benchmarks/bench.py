"""What the benchmarks share: the data, and the real command line in a process of its own."""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from tests.fakes.deployment import CLEAN

SIX6 = [sys.executable, "-m", "six6_bot"]
ROOT = Path(__file__).parents[1]


class Row(NamedTuple):
    """One row of the table of results."""

    measure: str
    baseline: str
    result: str


class Timed(NamedTuple):
    """How long a process took, its peak memory, and what it printed."""

    seconds: float
    cpu_seconds: float
    """With those of its children. Other work on the machine moves this less than the time on the clock."""
    megabytes: float
    out: str


class Replayed(NamedTuple):
    """A replay's JSON report, the state folder that it left, and its CPU time."""

    report: dict[str, Any]
    mind: Path
    seconds: float


def timed(command: list[Any], folder: Path, variables: dict[str, str]) -> Timed:
    """Runs and measures a command as a whole process, and exits if it fails.

    The memory is that of its largest process.
    """
    words = list(map(str, command))
    with tempfile.NamedTemporaryFile("r") as measurement:
        under_stopwatch = [sys.executable, "-I", ROOT / "benchmarks/stopwatch.py", measurement.name, *words]
        done = subprocess.run(
            under_stopwatch,
            cwd=folder,
            env=CLEAN | variables,
            input="",
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if done.returncode:
            sys.exit(f"{' '.join(words)} failed:\n{done.stderr[-2000:]}")
        seconds, cpu_seconds, megabytes = map(float, measurement.read().split())
    return Timed(seconds, cpu_seconds, megabytes, done.stdout)


@dataclass
class Bench:
    """The data to measure on, and the replays that have been made of it.

    `busy`, `quiet` and `reviewed` name projects' folders in `data`. `first` and `last` are the days of the busy
    project's period, and `dropped` is the reports of that period that should lead the brief.
    """

    data: Path
    scratch: Path
    busy: str
    quiet: str
    reviewed: str
    first: str
    last: str
    severe_labels: set[str]
    dropped: list[int]
    _replays: dict[tuple[Any, ...], Replayed] = field(default_factory=dict)

    def folder(self, name: str) -> Path:
        """Returns a folder of the data, and exits if it is missing."""
        if not (self.data / name).is_dir():
            sys.exit(f"{self.data} has no folder {name}. benchmarks/README.md says what it should hold.")
        return self.data / name

    def issues(self, name: str) -> dict[int, dict[str, Any]]:
        """Returns a project's issues as the backup has them, in the order of their numbers.

        The benchmarks score against these, and never against what the bot made of them.
        """
        issues = [json.loads(path.read_bytes()) for path in self.folder(name).glob("issues/*.json")]
        issues.sort(key=lambda issue: issue["number"])
        return {issue["number"]: issue for issue in issues}

    def in_period(self, issue: dict[str, Any]) -> bool:
        """Returns whether an issue was opened within the period."""
        return self.first <= issue["created_at"][:10] <= self.last

    def replay(self, source: Path, *flags: str, **variables: str) -> Replayed:
        """Replays a backup. The same replay is made only once, however many parts ask for it."""
        key = (source, *flags, *variables.items())
        if key not in self._replays:
            mind = self.scratch / f"replay-{len(self._replays)}"
            done = timed([*SIX6, "replay", source, *flags, "--json", "--base-dir", mind], self.scratch, variables)
            self._replays[key] = Replayed(json.loads(done.out), mind, done.cpu_seconds)
        return self._replays[key]

    def period(self, *flags: str, **variables: str) -> Replayed:
        """Replays the busy project's period."""
        return self.replay(self.folder(self.busy), "--from", self.first, "--to", self.last, *flags, **variables)
