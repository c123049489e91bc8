"""Is the suggested person the one who took the issue? Each source is scored beside the most active maintainer.

An issue was taken by the first maintainer who answered it, and by the author of a merged pull request that fixes it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from benchmarks.baselines import Issues
from benchmarks.bench import Bench, Row
from benchmarks.thread_recall import Thread, make_queries, read_threads
from benchmarks.triage import Trial, trials
from six6_bot.protocol.forge import MEMBER_ASSOCIATIONS
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.threads.learning.handlers import handled_by_one_person, handler_of
from six6_bot.threads.learning.past_issues import PastIssues
from six6_bot.threads.posts.blame import blame_in
from six6_bot.threads.world import World

_LATELY = timedelta(days=180)
_REFERENCE = r"(?:#|/pull/)(\d+)\b"

Guesses = dict[int, str]
"""A login for each issue about which a source has something to say."""


class FirstAnswer(NamedTuple):
    at: datetime
    number: int
    login: str


def measure(bench: Bench) -> Iterator[Row]:
    """Yields a row for each source that has something to say in a project."""
    for trial in trials(bench):
        issues = bench.issues(trial.project)
        threads = read_threads(bench.folder(trial.project))
        answers = sorted(filter(None, map(_first_answer, issues.values())))
        takers = _takers(answers, threads)
        scored = {number: issue for number, issue in issues.items() if trial.scores(issue) and takers[number]}
        sources = {
            "who handled similar issues": _by_similar_issues(bench, trial, scored),
            "who wrote what is blamed": _by_blame(scored, threads),
        }
        for source, guesses in sources.items():
            if guesses:
                baseline = {number: _most_active(answers, scored[number]) for number in guesses}
                name = f"Right person, by {source}: {trial}, {len(guesses)} of {len(scored):,}"
                yield Row(name, f"Most active: {_share_right(baseline, takers)}", _share_right(guesses, takers))


def _first_answer(issue: dict[str, Any]) -> FirstAnswer | None:
    for comment in issue["comment_data"]:
        login = comment["user"]["login"]
        if comment["author_association"] in MEMBER_ASSOCIATIONS and login != issue["user"]["login"]:
            return FirstAnswer(datetime.fromisoformat(comment["created_at"]), issue["number"], login)
    return None


def _takers(answers: list[FirstAnswer], threads: dict[int, Thread]) -> dict[int, set[str]]:
    """Leaves out a reporter who fixed their own issue, since the bot never suggests the reporter."""
    takers = defaultdict(set)
    for answer in answers:
        takers[answer.number].add(answer.login)
    for fix in make_queries(threads):
        for number in fix.issues:
            takers[number] |= {_author(threads[fix.pull])} - {_author(threads[number])}
    return takers


def _author(thread: Thread) -> str:
    return str(thread.record["user"]["login"])


def _by_similar_issues(bench: Bench, trial: Trial, scored: Issues) -> Guesses:
    """Goes through the issues in order, and indexes each earlier one as it stood at the time."""
    store = Store(bench.replay(bench.folder(trial.project), "--step", "1d").mind)
    past = PastIssues([])
    unhandled = []
    guesses = {}
    for issue in World(store, "", Settings()).issues():
        unhandled = [other for other in [*unhandled, issue] if issue.opened.at - other.opened.at < _LATELY]
        for other in unhandled:
            as_it_stood = other.as_of(issue.opened.at)
            as_it_stood.project = other.project
            past.note(as_it_stood)
        unhandled = [other for other in unhandled if handler_of(other) and not handler_of(past.issues[other.number])]
        handled = handled_by_one_person(past, issue) if issue.number in scored else []
        if handled and handler_of(handled[0]) != issue.opened.actor:
            guesses[issue.number] = handler_of(handled[0])
    return guesses


def _by_blame(scored: Issues, threads: dict[int, Thread]) -> Guesses:
    """A backup has no commits, so a hash is known only if it is that of a pull request's merge."""
    authors = {}
    for number, thread in threads.items():
        if thread.record.get("merged_at"):
            authors[f"#{number}"] = authors[thread.record["merge_commit_sha"][:7]] = _author(thread)
    guesses = {}
    for number, issue in scored.items():
        blame = blame_in(issue["body"] or "", _REFERENCE)
        for suspect in blame.suspects if blame else []:
            author = authors.get(suspect if suspect.startswith("#") else suspect[:7])
            if author and author != issue["user"]["login"]:
                guesses.setdefault(number, author)
    return guesses


def _most_active(answers: list[FirstAnswer], issue: dict[str, Any]) -> str:
    opened = datetime.fromisoformat(issue["created_at"])
    counts = Counter(answer.login for answer in answers if opened - _LATELY < answer.at < opened)
    del counts[issue["user"]["login"]]
    return max(counts, key=counts.__getitem__, default="")


def _share_right(guesses: Guesses, takers: dict[int, set[str]]) -> str:
    right = [number for number, login in guesses.items() if login in takers[number]]
    return f"{len(right) / len(guesses):.2f}"
