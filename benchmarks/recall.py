"""Evidence recall@10 on LoCoMo, through `six6 recall`, beside plain FTS5.

The folder holds one JSON file per conversation: `turns` with `id`, `at` and `text`, and `questions` with `question` and
the ids of its `evidence`. Each turn becomes one daily-log entry.
"""

import json
import re
import sqlite3
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.bench import Bench, Row
from tests.fakes.deployment import CLEAN

LIMIT = 10
Search = Callable[[list[dict[str, str]], list[str]], list[set[str]]]
"""Takes the turns and the questions, and returns the ids of the turns that it finds for each question."""


def through_six6(turns: list[dict[str, str]], questions: list[str], variables: dict[str, str]) -> list[set[str]]:
    """Writes the turns as daily logs, and searches them with `six6 recall`."""
    logs: dict[str, list[str]] = defaultdict(list)
    turn_by_source = {}
    for turn in turns:
        day = turn["at"][:10]
        time_of_day = turn["at"][11:19]
        text = " ".join(turn["text"].split())
        name = f"memory/{day}.md"
        logs[name].append(f"- **[{time_of_day}]** {text}\n")
        turn_by_source[f"{name}:{len(logs[name])}"] = turn["id"]
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "memory").mkdir()
        for name, lines in logs.items():
            (Path(folder) / name).write_text("".join(lines), encoding="utf-8")
        command = [sys.executable, "-m", "six6_bot", "recall", "-", "--json", f"--limit={LIMIT}", "--base-dir", folder]
        asked = "\n".join(" ".join(question.split()) for question in questions)
        answers = subprocess.run(
            command, input=asked, env=CLEAN | variables, capture_output=True, encoding="utf-8", check=True
        ).stdout
    return [{turn_by_source[hit["source"]] for hit in json.loads(line)} for line in answers.splitlines()]


def through_fts5(turns: list[dict[str, str]], questions: list[str]) -> list[set[str]]:
    """Searches the turns with SQLite's FTS5, for any word of each question."""
    search = f"SELECT id FROM turns WHERE turns MATCH ? ORDER BY rank LIMIT {LIMIT}"
    queries = [" OR ".join(f'"{word}"' for word in re.findall(r"\w+", question)) for question in questions]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE turns USING fts5(id UNINDEXED, text, tokenize='porter unicode61')")
        database.executemany("INSERT INTO turns VALUES (:id, :text)", turns)
        return [{row[0] for row in database.execute(search, (query,))} for query in queries]


def shares_found(conversations: list[dict[str, Any]], search: Search) -> list[float]:
    """Returns, for each question that has evidence, the share of it that the search found."""
    shares = []
    for conversation in conversations:
        questions = [question for question in conversation["questions"] if question["evidence"]]
        results = search(conversation["turns"], [question["question"] for question in questions])
        for question, hits in zip(questions, results, strict=True):
            evidence = set(question["evidence"])
            shares.append(len(hits & evidence) / len(evidence))
    return shares


def conversations(bench: Bench) -> list[dict[str, Any]]:
    """Returns LoCoMo's conversations, in the order of their files."""
    return [json.loads(path.read_bytes()) for path in sorted(bench.folder("locomo").glob("*.json"))]


def measure(bench: Bench) -> Iterator[Row]:
    """Yields the mean share of the evidence that each search finds."""
    baseline = shares_found(conversations(bench), through_fts5)
    by_bot = shares_found(conversations(bench), partial(through_six6, variables={}))
    yield Row(f"Evidence in the top 10, {len(by_bot)} questions", f"FTS5 {fmean(baseline):.2f}", f"{fmean(by_bot):.2f}")
