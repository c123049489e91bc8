"""The state branch after the busy project's last year: hourly runs with a model, and a real commit for each thought."""

import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from unittest import mock

from benchmarks.bench import Bench, Row
from benchmarks.cost import ordinary
from six6_bot.adapters.state_backends import StateBranch
from tests.fakes.deployment import BRANCH, CLEAN, git, six6
from tests.fakes.model import ScriptedModel

_REPLAYS_OWN = ("tracker", "briefs", ".replay", ".gitignore", "dashboard.html")


def measure(bench: Bench) -> Iterator[Row]:
    origin, mind, model = bench.scratch / "year.git", bench.scratch / "year", ScriptedModel()
    model.always(ordinary)
    git(bench.scratch, "init", "--quiet", "--bare", origin)

    class Committing(StateBranch):
        """Takes the place of the replay's keeper. It starts once, and the one push comes at the end."""

        def __init__(self, folder: Path, **_: object) -> None:
            super().__init__(folder, str(origin), CLEAN, "", "")
            super().refresh()
            (folder / ".git/info/exclude").write_text("\n".join([".cache", *_REPLAYS_OWN]))

        def refresh(self, *, whole: bool = True) -> None: ...

        def publish(self) -> None: ...

    first = f"{datetime.fromisoformat(bench.last) - timedelta(days=364):%Y-%m-%d}"
    flags = ["--from", first, "--to", bench.last, "--accept", "report,recurring,idea", "--base-dir", mind]
    with mock.patch("six6_bot.cli.commands.replay.SpareCopy", Committing):
        done = six6(bench.scratch, model.variables, "replay", bench.folder(bench.busy), *flags)
    model.stop()
    if done.code:
        sys.exit(done.err)
    git(mind, "push", "--quiet", origin, BRANCH)
    git(origin, "repack", "-adfq")

    sizes = {line.split("\t")[1]: int(line.split()[3]) for line in git(origin, "ls-tree", "-rl", BRANCH).splitlines()}
    largest, commits = max(sizes, key=sizes.__getitem__), int(git(origin, "rev-list", "--count", BRANCH))
    told = f"{_packed(origin):.1f} MB packed, in {commits:,} commits. The largest file: {sizes[largest] / 1e6:.2f} MB"
    yield Row("State branch after a busy year", "", f"{told} (`{largest}`)")

    (idle := bench.scratch / "fetched").mkdir()
    StateBranch(idle, str(origin), CLEAN, "", "").refresh(whole=False)
    fetched = f"{git(idle, 'rev-list', '--count', 'HEAD')} commit, {_packed(idle / '.git'):.2f} MB"
    yield Row("What an idle run fetches of it", f"The tip holds {sum(sizes.values()) / 1e6:.1f} MB", fetched)


def _packed(repository: Path) -> float:
    return sum(path.stat().st_size for path in repository.glob("objects/pack/*.pack")) / 1e6
