"""Recall over issues and comments, through `six6 recall`, beside plain FTS5.

A merged pull request that says it fixes an issue gives a query with a known answer. Its title is another person's
wording of the matter, and the issue is what a search for it should find.
"""

import json
import re
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks.bench import SIX6, Bench, Row

_LIMIT = 10
_FIXES = re.compile(r"(?i)\b(?:fix(?:es|ed)?|close[sd]?|resolve[sd]?):? (?:#|https://\S+/issues/)(\d+)")
_THREAD_IN_URL = re.compile(r"/(?:issues|pull)/(\d+)")


class Thread(NamedTuple):
    """An issue or pull request of a backup, in either form."""

    record: dict[str, Any]
    comments: list[str]
    is_pull: bool


class Query(NamedTuple):
    text: str
    pull: int
    issues: set[int]


def measure(bench: Bench) -> Iterator[Row]:
    """Yields, for each project, how often each search has the fixed issue among its first ten results."""
    for name in (bench.busy, bench.reviewed):
        threads = read_threads(bench.folder(name))
        queries = make_queries(threads)
        mind = bench.replay(bench.folder(name), "--step", "4w").mind
        baseline = share_found(queries, through_fts5(threads, queries))
        by_bot = share_found(queries, through_six6(mind, queries))
        yield Row(
            f"The fixed issue in the top 10, {name}, {len(queries)} queries", f"FTS5 {baseline:.2f}", f"{by_bot:.2f}"
        )


def read_threads(backup: Path) -> dict[int, Thread]:
    """Returns a backup's issues and pull requests by number."""
    threads = {}
    for path in [*backup.glob("issues/*.json"), *backup.glob("pulls/*.json")]:
        data = json.loads(path.read_bytes())
        record = data.get("pull") or data.get("issue") or data
        posts = [post for key in ("comment_data", "comment_regular_data", "events") for post in data.get(key) or []]
        comments = [post["body"] for post in posts if post.get("body")]
        threads[record["number"]] = Thread(record, comments, is_pull=path.parent.name == "pulls")
    return threads


def make_queries(threads: dict[int, Thread]) -> list[Query]:
    """Returns a query for each merged pull request that fixes an issue of the backup. Numbers are left out of it."""
    queries = []
    for number, thread in sorted(threads.items()):
        named = {int(issue) for issue in _FIXES.findall(thread.record.get("body") or "")}
        issues = {issue for issue in named if issue in threads and not threads[issue].is_pull}
        if issues and thread.record.get("merged_at"):
            words = re.sub(r"#?\b\d{3,}\b", "", thread.record["title"]).split()
            queries.append(Query(" ".join(words), number, issues))
    return queries


def through_six6(mind: Path, queries: list[Query]) -> list[list[int]]:
    """Returns the thread of each result of `six6 recall`, or 0 for a result that is on none."""
    command = [*SIX6, "recall", "-", "--json", f"--limit={4 * _LIMIT}", "--base-dir", str(mind)]
    asked = "\n".join(query.text for query in queries)
    answers = subprocess.run(command, input=asked, capture_output=True, encoding="utf-8", check=True).stdout
    return [[_thread_of(hit["source"]) for hit in json.loads(line)] for line in answers.splitlines()]


def _thread_of(source: str) -> int:
    match = _THREAD_IN_URL.search(source)
    return int(match[1]) if match else 0


def through_fts5(threads: dict[int, Thread], queries: list[Query]) -> list[list[int]]:
    """Returns the thread of each result of FTS5, which has the whole text of each opening and each comment."""
    rows = []
    for number, thread in threads.items():
        opening = f"{thread.record['title']} {thread.record.get('body') or ''}"
        rows += [(number, text) for text in (opening, *thread.comments)]
    search = f"SELECT thread FROM posts WHERE posts MATCH ? ORDER BY rank LIMIT {10 * _LIMIT}"
    any_words = [" OR ".join(f'"{word}"' for word in re.findall(r"\w+", query.text)) for query in queries]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE posts USING fts5(thread UNINDEXED, text, tokenize='porter unicode61')")
        database.executemany("INSERT INTO posts VALUES (?, ?)", rows)
        return [[row[0] for row in database.execute(search, (words,))] for words in any_words]


def share_found(queries: list[Query], results: list[list[int]]) -> float:
    """Returns the share of queries whose issue is in the first ten results, not counting the pull request's own."""
    found = []
    for query, threads in zip(queries, results, strict=True):
        others = [number for number in threads if number != query.pull]
        found.append(not query.issues.isdisjoint(others[:_LIMIT]))
    return fmean(found)
