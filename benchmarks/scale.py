"""The busy period once, and ten times over: the replay of each, and then live runs on the state that it left."""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

from benchmarks.baselines import Issues
from benchmarks.bench import SIX6, Bench, Replayed, Row, Timed, timed
from tests.fakes.deployment import BRANCH, Deployment, git
from tests.fakes.github import Clock, FakeGitHub

_TIMES, _ROUNDS, _NEW_ISSUES = 10, 5, 5
_TIME = re.compile(r'"(\d{4}-\d\d-\d\dT[\d:]{8}Z)"')
_NUMBER = re.compile(r'("number": |(?<![\w&])#|/issues/)(\d{3,6})\b')
_APART = 1_000_000


def _repeated(issues: Issues, times: int, length: timedelta, folder: Path) -> Path:
    """Each copy is a period later than the last, and has numbers and reporters of its own."""
    (folder / "issues").mkdir(parents=True)
    for copy in range(times):

        def later(found: re.Match[str], by: timedelta = length * (copy - times + 1)) -> str:
            return f'"{datetime.fromisoformat(found[1]) + by:%Y-%m-%dT%H:%M:%SZ}"'

        def renumbered(found: re.Match[str], by: int = copy * _APART) -> str:
            return f"{found[1]}{int(found[2]) + by}"

        for number, issue in issues.items():
            text = _NUMBER.sub(renumbered, _TIME.sub(later, json.dumps(issue)))
            text = text.replace('"login": "', f'"login": "copy{copy}-')
            (folder / f"issues/{number + copy * _APART}.json").write_text(text)
    return folder


def _deployed(mind: Path, folder: Path, end: datetime) -> Deployment:
    """The replay's state on the branch of the same project, on the fake GitHub."""
    folder.mkdir()
    clock = Clock()
    clock.now = end
    bot = Deployment(folder, FakeGitHub(clock))
    bot.repo = bot.github.repo(json.loads((mind / "data/findings.json").read_text())["project"])
    bot.variables["GITHUB_REPOSITORY"] = bot.repo.name
    state = shutil.copytree(mind, folder / "state", ignore=shutil.ignore_patterns(".*", "briefs", "tracker", "*.html"))
    git(state, "init", "--quiet", f"--initial-branch={BRANCH}")
    git(state, "add", "--all")
    git(state, "commit", "--quiet", "--message", "A replayed mind")
    git(state, "push", "--quiet", bot.origin, BRANCH)
    for _ in range(3):
        bot.run()
    git(bot.origin, "gc", "--quiet")
    return bot


def _run(bot: Deployment, new: list[dict]) -> Timed:
    for issue in new:
        number = bot.repo.open(issue["title"], issue["body"] or "", f"new-{len(bot.repo.threads)}")
        bot.repo.comment(number, "The same happens here, on the latest version.", "another")
    before = bot.head
    done = timed([*SIX6, "run", "--live"], bot.clone(), bot.variables | {"SIX6_NOW": bot.clock.tick()})
    if (bot.head != before) != bool(new):
        sys.exit("A run that was to be idle made a commit, or a busy one made none.")
    return done


def _ratio(name: str, once: Replayed, often: Replayed) -> Row:
    told = f"{often.seconds:.0f} s, or {often.seconds / once.seconds:.1f} times"
    return Row(f"Replay of ten times the events: {name}", f"Once: {once.seconds:.0f} s", told)


def _first(bench: Bench, issues: Issues, count: int) -> Replayed:
    """The history up to the opening of that many issues."""
    early = dict(list(issues.items())[:count])
    source = _repeated(early, 1, timedelta(), bench.scratch / f"first-{count}")
    return bench.replay(source, "--step", "6h", "--to", max(issue["created_at"] for issue in early.values())[:10])


def measure(bench: Bench) -> Iterator[Row]:
    everything = bench.issues(bench.busy)
    issues = {number: issue for number, issue in everything.items() if bench.in_period(issue)}
    start, end = (datetime.fromisoformat(f"{day}T00:00Z") for day in (bench.first, bench.last))
    end += timedelta(days=1)
    yield Row("Replay of the period, hourly", "", f"{bench.period().seconds:.0f} s")
    tenth = len(everything) // _TIMES
    yield _ratio("the whole history", _first(bench, everything, tenth), _first(bench, everything, tenth * _TIMES))

    sources = [_repeated(issues, times, end - start, bench.scratch / f"history-{times}") for times in (1, _TIMES)]
    once, often = (bench.replay(source, "--step", "6h", "--to", bench.last) for source in sources)
    yield _ratio("the period, copied", once, often)

    bots = [_deployed(done.mind, bench.scratch / f"live-{place}", end) for place, done in enumerate((once, often))]
    unseen = [issue for number, issue in everything.items() if number not in issues] or list(issues.values())
    for name, count in (("Idle", 0), ("Busy", _NEW_ISSUES)):
        rounds = [[_run(bot, unseen[turn * count :][:count]) for bot in bots] for turn in range(_ROUNDS)]
        seconds, memory = ([median(pair[side][part] for pair in rounds) for side in (0, 1)] for part in (0, 1))
        told = f"{seconds[1] / seconds[0]:.2f} times the time, {memory[1] / memory[0]:.2f} times the memory"
        yield Row(f"{name} run with ten times the history", f"Once: {seconds[0]:.1f} s, {memory[0]:.0f} MB", told)
    for bot in bots:
        bot.github.stop()
