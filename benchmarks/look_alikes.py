"""Prints each pair of issues of which a replay said "looks like", for a reader to judge.

Usage: python -m benchmarks.look_alikes BACKUP REPORT, where REPORT is a file with the output of `six6 replay --json`.
"""

import json
import sys
from pathlib import Path

_LONGEST_BODY = 900


def _described(backup: Path, number: int | str) -> str:
    issue = json.loads((backup / f"issues/{number}.json").read_bytes())
    body = " ".join((issue["body"] or "").split())
    return f"#{number} {issue['title']}\n    {body[:_LONGEST_BODY]}"


def main() -> None:
    backup, report = map(Path, sys.argv[1:])
    for number, earlier in json.loads(report.read_bytes())["looks_like"].items():
        print(f"New: {_described(backup, number)}\nEarlier: {_described(backup, earlier)}\n")


if __name__ == "__main__":
    main()
