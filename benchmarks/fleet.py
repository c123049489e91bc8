"""A fleet of 50 repositories on the fake GitHub, with real git: a first round and an idle one.

One repository in ten has red CI, and one has wrong settings.
"""

import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench, Row
from tests.fakes.fleet import Fleet
from tests.fakes.github import Clock, FakeGitHub

SIZE = 50


def measure(_: Bench) -> Iterator[Row]:
    """Yields the requests and the time that each round takes per repository."""
    github = FakeGitHub(Clock())
    with tempfile.TemporaryDirectory() as folder:
        fleet = Fleet(Path(folder), github)
        for number in range(SIZE):
            _add_member(fleet, number)
        yield _measure_round(fleet, "first")
        yield _measure_round(fleet, "idle")
    github.stop()


def _add_member(fleet: Fleet, number: int) -> None:
    settings = "wach: []" if number == 1 else ""
    member = fleet.member(f"org/r{number:02}", {".github/six6.yml": settings})
    member.private = True
    conclusion = "failure" if number % 10 == 0 else "success"
    member.ci(conclusion, conclusion)


def _measure_round(fleet: Fleet, name: str) -> Row:
    """Plans, runs each shard and writes the brief, as the fleet's workflow does."""
    github = fleet.github
    github.requests.clear()
    began = time.monotonic()
    shards = fleet.plan()
    for shard in shards:
        fleet.six6("fleet", "run", *shard["repos"].split(), "--live")
    brief = fleet.six6("fleet", "brief", SIX6_SHARDS=json.dumps(shards)).out
    seconds = time.monotonic() - began

    headline = brief.partition("\n")[0].lstrip("# ")
    each = f"{len(github.requests) / SIZE:.0f} requests and {seconds / SIZE:.1f} s each"
    questions = sum(len(repo.bot_issues()) for repo in github.repos.values())
    return Row(f"Fleet of {SIZE}, {name} round", "", f"{each}, {questions} questions open. {headline}")
