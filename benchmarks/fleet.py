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
    github = FakeGitHub(Clock())
    with tempfile.TemporaryDirectory() as folder:
        fleet = Fleet(Path(folder), github)
        for number in range(SIZE):
            member = fleet.member(f"org/r{number:02}", {".github/six6.yml": "wach: []" * (number == 1)})
            member.private = True
            member.ci(*["failure" if number % 10 == 0 else "success"] * 2)
        for name in ("first", "idle"):
            github.requests.clear()
            began, shards = time.monotonic(), fleet.plan()
            for shard in shards:
                fleet.six6("fleet", "run", *shard["repos"].split(), "--live")
            headline = fleet.six6("fleet", "brief", SIX6_SHARDS=json.dumps(shards)).out.partition("\n")[0]
            each = f"{len(github.requests) / SIZE:.0f} requests and {(time.monotonic() - began) / SIZE:.1f} s each"
            asked = sum(len(repo.bot_issues()) for repo in github.repos.values())
            yield Row(f"Fleet of {SIZE}, {name} round", "", f"{each}, {asked} questions open. {headline.lstrip('# ')}")
    github.stop()
