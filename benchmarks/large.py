"""Live runs on a tracker of 30,000 issues, of which 5,000 are open, beside one of a tenth that size."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import count, cycle, islice
from statistics import median
from typing import Any

from benchmarks.bench import SIX6, Bench, Row, Timed, timed
from tests.fakes.deployment import Deployment, git
from tests.fakes.github import STATUS, Clock, FakeGitHub

ISSUES = 30_000
_ONE_OPEN_IN = 6
_AGE = timedelta(days=3650)
_MOST_COMMENTS = 2
_MOST_RUNS = 60
_ROUNDS = 3
_NEW_ISSUES = 5

Issue = dict[str, Any]


def measure(bench: Bench) -> Iterator[Row]:
    """Yields what it takes to read each tracker, and then the cost of an idle run and of a busy one."""
    texts = list(bench.issues(bench.busy).values())
    small, large = [_measure_tracker(bench, texts, size) for size in (ISSUES // 10, ISSUES)]
    for name, result in large.items():
        yield Row(f"{name}: {ISSUES:,} issues", f"A tenth of them: {small[name]}", result)


def _measure_tracker(bench: Bench, texts: list[Issue], size: int) -> dict[str, str]:
    folder = bench.scratch / f"tracker-{size}"
    folder.mkdir()
    bot = Deployment(folder, FakeGitHub(Clock()))
    _fill(bot, texts, size)
    results = {"First reading": _read_it_all(bot, size)}
    git(bot.origin, "gc", "--quiet")
    results["Idle run"] = _medians([_run_after(bot, []) for _ in range(_ROUNDS)])
    batches = [texts[index * _NEW_ISSUES : (index + 1) * _NEW_ISSUES] for index in range(_ROUNDS)]
    results["Busy run"] = _medians([_run_after(bot, new_issues) for new_issues in batches])
    bot.github.stop()
    return results


def _fill(bot: Deployment, texts: list[Issue], size: int) -> None:
    """Opens issues evenly over ten years, with the busy project's titles, texts, labels and first comments."""
    repo = bot.repo
    repo.numbers = count(2 * STATUS)  # The fake gives status Issues their numbers by itself.
    bot.clock.now -= _AGE
    for index, issue in enumerate(islice(cycle(texts), size)):
        bot.clock.now += _AGE / size
        title = f"{issue['title']} ({index // len(texts)})"
        labels = [{"name": label["name"]} for label in issue["labels"]]
        number = repo.open(title, issue["body"] or "", f"user-{index % 5000}", labels=labels)
        for comment in issue["comment_data"][:_MOST_COMMENTS]:
            repo.comment(
                number, comment["body"] or "", "writer" if comment["author_association"] == "MEMBER" else "user"
            )
        if index % _ONE_OPEN_IN:
            repo.close(number)
    _index_by_thread(bot)


def _index_by_thread(bot: Deployment) -> None:
    """Spares the fake from going through all the old comments and events for each thread that is read."""
    repo = bot.repo
    comments = defaultdict(list)
    events = defaultdict(list)
    for comment in repo.comments:
        comments[comment["issue_url"]].append(comment)
    for event in repo.events:
        events[event["issue"]["number"]].append(event)
    old_comments = len(repo.comments)
    old_events = len(repo.events)

    def comments_on(number: int) -> list[Issue]:
        url = f"{repo.api}/issues/{number}"
        return comments[url] + [comment for comment in repo.comments[old_comments:] if comment["issue_url"] == url]

    def events_on(number: int) -> list[Issue]:
        return events[number] + [event for event in repo.events[old_events:] if event["issue"]["number"] == number]

    repo.comments_on = comments_on
    repo.events_on = events_on


def _read_it_all(bot: Deployment, size: int) -> str:
    """Runs until a run makes no commit. Says when the recent threads, the open ones and all had been read."""
    repo = bot.repo
    recently = f"{bot.clock.now - timedelta(days=90):%Y-%m-%dT%H:%M:%SZ}"
    wanted = {
        "the last 90 days": {number for number, issue in repo.threads.items() if issue["updated_at"] > recently},
        "the open ones": {number for number, issue in repo.threads.items() if issue["state"] == "open"},
        "all": set(repo.threads),
    }
    runs_until: dict[str, int] = {}
    runs = []
    head = None
    while head != bot.head:
        if len(runs) == _MOST_RUNS:
            sys.exit(f"A tracker of {size:,} issues was not read in {_MOST_RUNS} runs.")
        head = bot.head
        runs.append(_live_run(bot))
        read = set(bot.github.graphql.threads_read())
        runs_until = {name: len(runs) for name, numbers in wanted.items() if numbers <= read} | runs_until
    counts = ", ".join(f"{runs_until[name]} for {name}" for name in wanted)
    most = f"{max(run.seconds for run in runs):.0f} s and {max(run.megabytes for run in runs):.0f} MB"
    return f"Runs: {counts}. At most {most} in one"


def _run_after(bot: Deployment, new_issues: list[Issue]) -> Timed:
    """Opens the issues, each with a comment, and measures the run that reads them."""
    for issue in new_issues:
        number = bot.repo.open(issue["title"], issue["body"] or "", f"new-{len(bot.repo.threads)}")
        bot.repo.comment(number, "The same happens here, on the latest version.", "another")
    head = bot.head
    run = _live_run(bot)
    if (bot.head != head) != bool(new_issues):
        sys.exit("A run that was to be idle made a commit, or a busy one made none.")
    return run


def _live_run(bot: Deployment) -> Timed:
    return timed([*SIX6, "run", "--live"], bot.clone(), bot.variables | {"SIX6_NOW": bot.clock.tick()})


def _medians(runs: list[Timed]) -> str:
    return f"{median(run.seconds for run in runs):.1f} s, {median(run.megabytes for run in runs):.0f} MB"
