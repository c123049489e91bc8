"""Live runs on a tracker of 30,000 issues, of which 5,000 are open."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import count, cycle, islice
from statistics import median
from typing import Any

from benchmarks.bench import SIX6, Bench, Row, Timed, timed
from six6_bot.protocol import forge
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.store.files import CURSORS
from six6_bot.threads.slimming import slim
from six6_bot.threads.storage import ThreadStorage
from six6_bot.threads.thread import Thread
from six6_bot.threads.timeline import Timeline
from six6_bot.threads.world import World
from tests.fakes.deployment import BRANCH, Deployment, git
from tests.fakes.github import STATUS, Clock, FakeGitHub

ISSUES = 30_000
_ONE_OPEN_IN = 6
_AGE = timedelta(days=3650)
_MOST_COMMENTS = 2
_MOST_RUNS = 10
_ROUNDS = 3
_NEW_ISSUES = 5

Issue = dict[str, Any]


def measure(bench: Bench) -> Iterator[Row]:
    """Yields what the first run reads, and then the cost of an idle run and of a busy one."""
    texts = list(bench.issues(bench.busy).values())
    folder = bench.scratch / "tracker"
    folder.mkdir()
    bot = Deployment(folder, FakeGitHub(Clock()))
    _fill(bot, texts, ISSUES)
    yield Row(f"First run: {ISSUES:,} issues", "", _first_run(bot))
    _store_the_rest(bot, len(texts))
    _run_until_idle(bot)
    git(bot.origin, "gc", "--quiet")
    yield Row("Idle run", "", _medians([_run_after(bot, []) for _ in range(_ROUNDS)]))
    batches = [texts[index * _NEW_ISSUES : (index + 1) * _NEW_ISSUES] for index in range(_ROUNDS)]
    yield Row("Busy run", "", _medians([_run_after(bot, new_issues) for new_issues in batches]))
    bot.github.stop()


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


def _first_run(bot: Deployment) -> str:
    recently = f"{bot.clock.now - timedelta(days=90):%Y-%m-%dT%H:%M:%SZ}"
    recent = {number for number, issue in bot.repo.threads.items() if issue["updated_at"] > recently}
    run = _live_run(bot)
    read = set(bot.github.graphql.threads_read())
    return f"{len(read):,} threads, with {len(read & recent)} of the last 90 days' {len(recent)}. {_medians([run])}"


def _store_the_rest(bot: Deployment, distinct_texts: int) -> None:
    """Pushes the unread threads as later runs would store them. The fake would take many minutes to serve them."""
    repo = bot.repo
    clone = bot.clone("--depth=1", f"--branch={BRANCH}")
    store = Store(clone, durable=False)
    storage = ThreadStorage(store)
    first_with_text: dict[int, Thread] = {}
    unread = []
    for index, number in enumerate(number for number in repo.threads if number >= 2 * STATUS):
        if storage.get(repo.name, number) is None:
            unread.append(_as_thread(bot, number, like=first_with_text.get(index % distinct_texts)))
            first_with_text.setdefault(index % distinct_texts, unread[-1])
    storage.save(unread)
    world = World(store, repo.name, Settings())
    slim(world.threads(), world, bot.clock.now)
    cursors = CURSORS.load(store)
    cursors.threads[repo.name].listings = []
    cursors.threads[repo.name].queue = []
    CURSORS.save(store, cursors)
    store.commit()
    git(clone, "add", "data")
    git(clone, "commit", "--quiet", "--message", "Store the rest")
    git(clone, "push", "--quiet")


def _as_thread(bot: Deployment, number: int, like: Thread | None) -> Thread:
    """Returns one of the fake's issues. Its texts are worked out only if no thread `like` it has them already."""
    issue = forge.Issue.model_validate(bot.repo.threads[number])
    comments = list(map(forge.Post.model_validate, bot.repo.comments_on(number)))
    if like:
        opening = replace(like.opened, at=issue.created_at, actor=issue.user.login)
        pairs = zip(like.of_kind("comment"), comments, strict=True)
        posts = [replace(event, key=f":comment:{post.id}", at=post.created_at) for event, post in pairs]
        like = replace(like, events=[opening, *posts])
    timeline = Timeline(repo=bot.repo.name, number=number, kind="issue", opening=issue, earlier=like)
    for comment in comments:
        timeline.add_post("comment", comment)
    if issue.closed_at:
        timeline.add_step("closed", issue.closed_at, forge.User(login="owner"), issue.state_reason)
    thread = timeline.finish(issue.title, updated_at=issue.updated_at, labels=[label.name for label in issue.labels])
    for event in thread.events:
        event.background = True
    return thread


def _run_until_idle(bot: Deployment) -> None:
    for _ in range(_MOST_RUNS):
        head = bot.head
        _live_run(bot)
        if bot.head == head:
            return
    sys.exit(f"The bot was not idle after {_MOST_RUNS} runs.")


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
    return f"{median(run.cpu_seconds for run in runs):.1f} s, {median(run.megabytes for run in runs):.0f} MB"
