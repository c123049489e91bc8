"""The busy period once, and ten times over: the replay of each, and then live runs on the state that it left."""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.baselines import Issues
from benchmarks.bench import SIX6, Bench, Replayed, Row, Timed, timed
from tests.fakes.deployment import BRANCH, Deployment, git
from tests.fakes.github import Clock, FakeGitHub

_TIMES = 10
_ROUNDS = 5
_MOST_RUNS_TO_SETTLE = 40
_NEW_ISSUES = 5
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


def _open_on_github(bot: Deployment, backup: Path, end: datetime) -> None:
    """Puts the issues that are open at the end on the fake GitHub, or the bot would find each of them deleted."""
    for path in backup.glob("issues/*.json"):
        issue = json.loads(path.read_bytes())
        if not issue["closed_at"] or datetime.fromisoformat(issue["closed_at"]) >= end:
            times = {"created_at": issue["created_at"], "updated_at": issue["created_at"]}
            bot.repo.open(issue["title"], issue["body"] or "", issue["user"]["login"], number=issue["number"], **times)


def _deploy(mind: Path, backup: Path, folder: Path, end: datetime) -> Deployment:
    """Puts a replay's state on the branch of the same project on the fake GitHub, and runs until the bot is idle."""
    folder.mkdir()
    clock = Clock()
    clock.now = end
    bot = Deployment(folder, FakeGitHub(clock))
    bot.repo = bot.github.repo(json.loads((mind / "data/findings.json").read_text())["project"])
    bot.variables["GITHUB_REPOSITORY"] = bot.repo.name
    _open_on_github(bot, backup, end)
    state = shutil.copytree(mind, folder / "state", ignore=shutil.ignore_patterns(".*", "briefs", "tracker", "*.html"))
    git(state, "init", "--quiet", f"--initial-branch={BRANCH}")
    git(state, "add", "--all")
    git(state, "commit", "--quiet", "--message", "A replayed mind")
    git(state, "push", "--quiet", bot.origin, BRANCH)
    for _ in range(_MOST_RUNS_TO_SETTLE):
        head_before = bot.head
        bot.run()
        if bot.head == head_before:
            break
    git(bot.origin, "gc", "--quiet")
    return bot


def _time_live_run(bot: Deployment, new_issues: list[dict[str, Any]]) -> Timed:
    """Opens the issues, each with a comment, and measures the run that reads them."""
    for issue in new_issues:
        number = bot.repo.open(issue["title"], issue["body"] or "", f"new-{len(bot.repo.threads)}")
        bot.repo.comment(number, "The same happens here, on the latest version.", "another")
    head_before = bot.head
    run = timed([*SIX6, "run", "--live"], bot.clone(), bot.variables | {"SIX6_NOW": bot.clock.tick()})
    has_committed = bot.head != head_before
    if has_committed != bool(new_issues):
        sys.exit("A run that was to be idle made a commit, or a busy one made none.")
    return run


def _compare_live_runs(name: str, small: Deployment, large: Deployment, issues: list[Any], per_run: int) -> Row:
    """Runs the two bots in turn, each time on the next `per_run` issues, and compares their medians."""
    small_runs = []
    large_runs = []
    for index in range(_ROUNDS):
        new_issues = issues[index * per_run : (index + 1) * per_run]
        small_runs.append(_time_live_run(small, new_issues))
        large_runs.append(_time_live_run(large, new_issues))
    seconds = median(run.seconds for run in small_runs)
    megabytes = median(run.megabytes for run in small_runs)
    time_ratio = median(run.seconds for run in large_runs) / seconds
    memory_ratio = median(run.megabytes for run in large_runs) / megabytes
    result = f"{time_ratio:.2f} times the time, {memory_ratio:.2f} times the memory"
    return Row(f"{name} run with ten times the history", f"Once: {seconds:.1f} s, {megabytes:.0f} MB", result)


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
    """Yields how the cost of a replay, and of a live run, grows with ten times the history."""
    everything = bench.issues(bench.busy)
    in_period = {number: issue for number, issue in everything.items() if bench.in_period(issue)}
    start = datetime.fromisoformat(f"{bench.first}T00:00Z")
    end = datetime.fromisoformat(f"{bench.last}T00:00Z") + timedelta(days=1)
    yield Row("Replay of the period, hourly", "", f"{bench.period().seconds:.0f} s")

    tenth = len(everything) // _TIMES
    first_tenth = _replay_first(bench, everything, tenth)
    whole = _replay_first(bench, everything, tenth * _TIMES)
    yield _compare_replays("the whole history", first_tenth, whole)

    one_copy = _write_copies(in_period, 1, end - start, bench.scratch / "history-1")
    many_copies = _write_copies(in_period, _TIMES, end - start, bench.scratch / f"history-{_TIMES}")
    small = bench.replay(one_copy, "--step", "6h", "--to", bench.last)
    large = bench.replay(many_copies, "--step", "6h", "--to", bench.last)
    yield _compare_replays("the period, copied", small, large)

    small_bot = _deploy(small.mind, one_copy, bench.scratch / "live-0", end)
    large_bot = _deploy(large.mind, many_copies, bench.scratch / "live-1", end)
    unseen = [issue for number, issue in everything.items() if number not in in_period]
    new_issues = unseen or list(in_period.values())
    yield _compare_live_runs("Idle", small_bot, large_bot, new_issues, per_run=0)
    yield _compare_live_runs("Busy", small_bot, large_bot, new_issues, per_run=_NEW_ISSUES)
    small_bot.github.stop()
    large_bot.github.stop()
