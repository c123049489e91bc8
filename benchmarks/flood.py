"""Floods of labels, comments and markers, each once and at ten times the size, with a command posted after each.

Every run is a process of its own under a cap on memory and time. It needs no data: `python -m benchmarks . flood`.
"""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import SIX6, Bench, Row
from tests.fakes.deployment import CLEAN, Deployment
from tests.fakes.github import Clock, FakeGitHub

_TIMES = 10
_MOST_MEGABYTES = 1000
_MOST_SECONDS = 120
_MOST_RUNS = 150
_REQUESTS_AN_HOUR = 1000
_LONGEST_COMMENT = 65_536
_WATCHED = "other/library"
_UNDER_MEMORY_CAP = ["sh", "-c", f'ulimit -v {_MOST_MEGABYTES * 1000} && exec "$@"', "sh"]
_PARTS = ["lid", "spout", "handle", "timer", "sensor", "filter", "cord", "base", "switch", "scale", "valve"]
_WISHES = ["Rename", "Polish", "Document", "Translate", "Resize", "Recolour", "Simplify"]


class Flood(NamedTuple):
    """A kind of flood. `pour` is given the bot, which has had its first runs, and the size."""

    name: str
    size: int
    pour: Callable[[Deployment, int], None]
    has_old_issues: bool = False


@dataclass
class Cost:
    """The requests and the seconds of each run that a flood took, and how it went."""

    requests: list[int] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    is_answered_at_once: bool = False
    failure: str = ""


def _label_old_issues(bot: Deployment, size: int) -> None:
    for number in range(1, size + 1):
        bot.repo.label(number, "needs-decision")


def _comment(bot: Deployment, size: int) -> None:
    number = bot.repo.open("The lid rattles")
    for index in range(size):
        bot.repo.comment(number, f"Is there any news on this? I have now asked {index} times.", "stranger")


def _comment_slow_text(bot: Deployment, size: int) -> None:
    """Comments the longest texts that GitHub takes, each the start of some pattern again and again."""
    starts = ["eyJ-", "[", "<!--", "`a", "> "]
    number = bot.repo.open("The lid rattles")
    for index in range(size):
        start = starts[index % len(starts)]
        bot.repo.comment(number, start * (_LONGEST_COMMENT // len(start)), "stranger")


def _comment_markers(bot: Deployment, size: int) -> None:
    watched = bot.github.repo(_WATCHED)
    number = watched.open("The lid rattles")
    for index in range(size):
        watched.comment(number, f"Me too.\n\n<!-- six6:{index:016x} -->", "stranger")


FLOODS = [
    Flood("old issues labelled `needs-decision`", 100, _label_old_issues, has_old_issues=True),
    Flood("comments by one stranger", 500, _comment),
    Flood("comments of 64 KB of slow-pattern text", 10, _comment_slow_text),
    Flood("comments with markers in a watched repository", 110, _comment_markers),
]


def measure(_: Bench) -> Iterator[Row]:
    """Yields what each flood costs, once and at ten times the size."""
    for flood in FLOODS:
        small = _cost_of(flood, flood.size)
        large = _cost_of(flood, flood.size * _TIMES)
        result = _describe(large)
        if not small.failure and not large.failure:
            result += f". {sum(large.seconds) / sum(small.seconds):.1f} times the time"
        yield Row(f"{flood.size:,} and {flood.size * _TIMES:,} {flood.name}", _describe(small), result)


def _describe(cost: Cost) -> str:
    runs = "1 run" if len(cost.requests) == 1 else f"{len(cost.requests)} runs"
    text = f"{sum(cost.requests):,} requests and {sum(cost.seconds):.1f} s in {runs}"
    text += f", at most {max(cost.requests):,} and {max(cost.seconds):.1f} s in one"
    text += ". Command answered in the first" if cost.is_answered_at_once else ". Command NOT answered in the first"
    return f"{text}. {cost.failure}" if cost.failure else text


def _cost_of(flood: Flood, size: int) -> Cost:
    """Pours a flood on a bot that is idle, posts a command, and runs hourly until the bot is idle again."""
    github = FakeGitHub(Clock())
    with tempfile.TemporaryDirectory() as folder:
        bot = _idle_bot(Path(folder), github, old_issues=size if flood.has_old_issues else 0)
        flood.pour(bot, size)
        chat = bot.repo.order("status")
        cost = Cost()
        has_committed = _capped_run(bot, cost)
        cost.is_answered_at_once = bool(bot.repo.bot_comments(chat))
        while has_committed and not cost.failure:
            github.clock.advance(hours=1)
            has_committed = _capped_run(bot, cost)
    github.stop()
    return cost


def _idle_bot(folder: Path, github: FakeGitHub, old_issues: int) -> Deployment:
    """Returns a bot that watches a second repository, and has read all that there is."""
    bot = Deployment(folder, github)
    github.repo(_WATCHED)
    bot.settings(f"watch: [{bot.repo.name}, {_WATCHED}]\n")
    for index in range(old_issues):
        title = f"{_WISHES[index % len(_WISHES)]} the {_PARTS[index % len(_PARTS)]} of model T{index}"
        bot.repo.open(title, by=f"user-{index}")
    github.clock.advance(days=30)
    head = None
    while head != bot.head:
        head = bot.head
        bot.run()
        github.clock.advance(hours=1)
    return bot


def _capped_run(bot: Deployment, cost: Cost) -> bool:
    """Makes one run, and returns whether it made a commit. The idle run that ends a flood adds no cost."""
    github = bot.github
    github.requests.clear()
    github.requests_left = _REQUESTS_AN_HOUR
    head_before = bot.head
    clone = bot.clone()
    began = time.perf_counter()
    cost.failure = _run_process(clone, bot.variables | {"SIX6_NOW": github.clock.tick()})
    seconds = time.perf_counter() - began
    has_committed = bot.head != head_before
    if has_committed or cost.failure or not cost.requests:
        cost.requests.append(len(github.requests))
        cost.seconds.append(seconds)
    if len(cost.requests) == _MOST_RUNS:
        cost.failure = "It was still not idle"
    return has_committed


def _run_process(folder: Path, variables: dict[str, str]) -> str:
    """Runs the bot under the caps, and returns how it failed, or nothing."""
    command = [*_UNDER_MEMORY_CAP, *SIX6, "run", "--live"]
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=CLEAN | variables,
            capture_output=True,
            text=True,
            timeout=_MOST_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return f"A run was stopped after {_MOST_SECONDS} s"
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        return f"A run exited with {done.returncode}: {last_line}"
    return ""
