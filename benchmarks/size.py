"""The state branch after the busy project's last year: hourly runs with a model, and a real commit for each thought."""

import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from unittest import mock

from benchmarks.bench import Bench, Row
from benchmarks.cost import ordinary_reply
from six6_bot.replay.player import Replay
from six6_bot.store.branch.backends import StateBranch
from tests.fakes.deployment import BRANCH, CLEAN, git, six6
from tests.fakes.model import ScriptedModel

_NOT_STATE = (".cache", "tracker", "briefs", ".replay", ".gitignore", "dashboard.html")
"""What a replay writes into its folder that a live run would not commit."""
_MEGABYTE = 1e6


class _CommittingBackend(StateBranch):
    """Takes the place of the replay's state backend, and commits each thought. It fetches once, and never pushes."""

    def __init__(self, folder: Path, origin: Path) -> None:
        super().__init__(folder, str(origin), CLEAN, token="", server="")
        super().refresh()
        (folder / ".git/info/exclude").write_text("\n".join(_NOT_STATE))

    def refresh(self, *, whole: bool = True) -> None:
        """Does nothing, since nobody else writes to the branch."""

    def publish(self) -> None:
        """Does nothing. The benchmark pushes once, at the end."""


def measure(bench: Bench) -> Iterator[Row]:
    """Yields the size of the branch, and how much of it an idle run fetches."""
    origin = _replay_a_year(bench)
    sizes = _file_sizes(origin)
    largest = max(sizes, key=lambda name: sizes[name])
    commits = int(git(origin, "rev-list", "--count", BRANCH))
    result = f"{_packed_megabytes(origin):.1f} MB packed, in {commits:,} commits."
    result += f" The largest file: {sizes[largest] / _MEGABYTE:.2f} MB (`{largest}`)"
    yield Row("State branch after a busy year", "", result)

    idle = bench.scratch / "fetched"
    idle.mkdir()
    StateBranch(idle, str(origin), CLEAN, token="", server="").refresh(whole=False)
    fetched = f"{git(idle, 'rev-list', '--count', 'HEAD')} commit, {_packed_megabytes(idle / '.git'):.2f} MB"
    yield Row("What an idle run fetches of it", f"The tip holds {sum(sizes.values()) / _MEGABYTE:.1f} MB", fetched)


def _replay_a_year(bench: Bench) -> Path:
    """Replays the year up to the period's end, and returns a bare repository with the state branch, repacked."""
    origin = bench.scratch / "year.git"
    mind = bench.scratch / "year"
    model = ScriptedModel()
    model.always(ordinary_reply)
    git(bench.scratch, "init", "--quiet", "--bare", origin)

    first = f"{datetime.fromisoformat(bench.last) - timedelta(days=364):%Y-%m-%d}"
    flags = ["--from", first, "--to", bench.last, "--accept", "report,recurring,idea", "--base-dir", mind]
    backend = "six6_bot.cli.commands.replay.LocalFolderBackend"
    with (
        mock.patch(backend, lambda folder, **_: _CommittingBackend(folder, origin)),
        mock.patch.object(Replay, "writes_pages_in_every_run", new=True),
    ):
        result = six6(bench.scratch, model.variables, "replay", bench.folder(bench.busy), *flags)
    model.stop()
    if result.code:
        sys.exit(result.err)
    git(mind, "push", "--quiet", origin, BRANCH)
    git(origin, "repack", "-adfq")
    return origin


def _file_sizes(repository: Path) -> dict[str, int]:
    """Returns the bytes of each file at the tip of the state branch."""
    sizes = {}
    for line in git(repository, "ls-tree", "-rl", BRANCH).splitlines():
        details, _, name = line.partition("\t")
        _mode, _type, _hash, size = details.split()
        sizes[name] = int(size)
    return sizes


def _packed_megabytes(repository: Path) -> float:
    return sum(path.stat().st_size for path in repository.glob("objects/pack/*.pack")) / _MEGABYTE
