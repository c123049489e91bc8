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
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.bench import Bench, Row

LIMIT = 10


def through_six6(turns: list[dict[str, str]], questions: list[str]) -> list[set[str]]:
    logs: dict[str, list[str]] = defaultdict(list)
    turn_at = {}
    for turn in turns:
        name = f"memory/{turn['at'][:10]}.md"
        logs[name].append(f"- **[{turn['at'][11:19]}]** {' '.join(turn['text'].split())}\n")
        turn_at[f"{name}:{len(logs[name])}"] = turn["id"]
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "memory").mkdir()
        for name, lines in logs.items():
            (Path(folder) / name).write_text("".join(lines), encoding="utf-8")
        command = [sys.executable, "-m", "six6_bot", "recall", "-", "--json", f"--limit={LIMIT}", "--base-dir", folder]
        asked = "\n".join(" ".join(question.split()) for question in questions)
        answers = subprocess.run(command, input=asked, capture_output=True, encoding="utf-8", check=True).stdout
    return [{turn_at[hit["source"]] for hit in json.loads(line)} for line in answers.splitlines()]


def through_fts5(turns: list[dict[str, str]], questions: list[str]) -> list[set[str]]:
    search = f"SELECT id FROM turns WHERE turns MATCH ? ORDER BY rank LIMIT {LIMIT}"
    queries = [" OR ".join(f'"{word}"' for word in re.findall(r"\w+", question)) for question in questions]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE turns USING fts5(id UNINDEXED, text, tokenize='porter unicode61')")
        database.executemany("INSERT INTO turns VALUES (:id, :text)", turns)
        return [{row[0] for row in database.execute(search, (query,))} for query in queries]


def shares(conversation: dict[str, Any], search: Any) -> list[float]:
    """For each question, the share of its evidence that was found."""
    questions = [question for question in conversation["questions"] if question["evidence"]]
    found = search(conversation["turns"], [question["question"] for question in questions])
    wanted = [set(question["evidence"]) for question in questions]
    return [len(hits & evidence) / len(evidence) for hits, evidence in zip(found, wanted, strict=True)]


def measure(bench: Bench) -> Iterator[Row]:
    conversations = [json.loads(path.read_bytes()) for path in sorted(bench.folder("locomo").glob("*.json"))]
    plain, ours = (
        [s for talk in conversations for s in shares(talk, search)] for search in (through_fts5, through_six6)
    )
    yield Row(f"Evidence in the top 10, {len(ours)} questions", f"FTS5 {fmean(plain):.2f}", f"{fmean(ours):.2f}")
