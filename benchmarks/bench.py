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
    measure: str
    baseline: str
    result: str


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    out: str


class Replayed(NamedTuple):
    report: dict[str, Any]
    mind: Path
    seconds: float


def timed(command: list[Any], folder: Path, variables: dict[str, str]) -> Timed:
    """The whole process, with the peak memory of the largest one in it."""
    words = list(map(str, command))
    with tempfile.NamedTemporaryFile("r") as reading:
        watched = [sys.executable, "-I", ROOT / "benchmarks/stopwatch.py", reading.name, *words]
        done = subprocess.run(
            watched, cwd=folder, env=CLEAN | variables, input="", capture_output=True, encoding="utf-8", check=False
        )
        if done.returncode:
            sys.exit(f"{' '.join(words)} failed:\n{done.stderr[-2000:]}")
        seconds, megabytes = map(float, reading.read().split())
    return Timed(seconds, megabytes, done.stdout)


@dataclass
class Bench:
    data: Path
    scratch: Path
    busy: str
    quiet: str
    first: str
    last: str
    severe_labels: set[str]
    dropped: list[int]
    _replays: dict[tuple[Any, ...], Replayed] = field(default_factory=dict)

    def folder(self, name: str) -> Path:
        if not (self.data / name).is_dir():
            sys.exit(f"{self.data} has no folder {name}. docs/benchmarks.md says what it should hold.")
        return self.data / name

    def issues(self, name: str) -> dict[int, dict[str, Any]]:
        """As the backup has them. The benchmarks score against these, and never against what the bot made of them."""
        read = (json.loads(path.read_bytes()) for path in self.folder(name).glob("issues/*.json"))
        return dict(sorted((issue["number"], issue) for issue in read))

    def in_period(self, issue: dict[str, Any]) -> bool:
        return self.first <= issue["created_at"][:10] <= self.last

    def replay(self, source: Path, *flags: str, **variables: str) -> Replayed:
        key = (source, *flags, *variables.items())
        if key not in self._replays:
            mind = self.scratch / f"replay-{len(self._replays)}"
            done = timed([*SIX6, "replay", source, *flags, "--json", "--base-dir", mind], self.scratch, variables)
            self._replays[key] = Replayed(json.loads(done.out), mind, done.seconds)
        return self._replays[key]

    def period(self, *flags: str, **variables: str) -> Replayed:
        return self.replay(self.folder(self.busy), "--from", self.first, "--to", self.last, *flags, **variables)
