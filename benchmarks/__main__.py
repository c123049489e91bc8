"""Measures the bot's judgement and cost, each beside its plain baseline. docs/benchmarks.md has the method."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import (
    ci_logs,
    cost,
    fleet,
    flood,
    judgement,
    large,
    learning,
    meaning,
    people,
    recall,
    reviews,
    scale,
    size,
    speed,
    thread_recall,
    triage,
    turns,
)
from benchmarks.bench import Bench

PARTS = {
    "triage": triage.measure,
    "people": people.measure,
    "judgement": judgement.measure,
    "turns": turns.measure,
    "reviews": reviews.measure,
    "learning": learning.measure,
    "cost": cost.measure,
    "recall": recall.measure,
    "meaning": meaning.measure,
    "thread-recall": thread_recall.measure,
    "ci-logs": ci_logs.measure,
    "speed": speed.measure,
    "scale": scale.measure,
    "large": large.measure,
    "size": size.measure,
    "fleet": fleet.measure,
    "flood": flood.measure,
}


def parse_arguments() -> argparse.Namespace:
    """Returns the command line's options."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that holds the backups, locomo and ci-logs.")
    parser.add_argument("parts", nargs="*", help=f"Default: all of {', '.join(PARTS)}.")
    parser.add_argument("--busy", default="neovim", help="The busy project's folder.")
    parser.add_argument("--quiet", default="nvim-lspconfig", help="The quiet project's folder.")
    parser.add_argument("--reviewed", default="bitcoin", help="The folder of a project with reviews and pushes.")
    parser.add_argument("--from", dest="first", default="2025-01-01", help="The busy project's period.")
    parser.add_argument("--to", dest="last", default="2025-06-30")
    parser.add_argument("--severe-labels", default="bug-crash,bug-regression,security")
    parser.add_argument("--dropped", default="32883,33067,33133,33353", help="Reports that should lead the brief.")
    parser.add_argument("--keep", type=Path, help="A new folder in which to leave the replays, for reading.")
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part {unknown.pop()}. The parts are {', '.join(PARTS)}")
    return options


def main() -> None:
    """Runs the chosen parts, and prints their rows as one Markdown table."""
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        if options.keep:
            scratch = options.keep
            scratch.mkdir()
        bench = Bench(
            data=options.data.resolve(),
            scratch=scratch.resolve(),
            busy=options.busy,
            quiet=options.quiet,
            reviewed=options.reviewed,
            first=options.first,
            last=options.last,
            severe_labels=set(options.severe_labels.split(",")),
            dropped=[int(number) for number in options.dropped.split(",") if number],
        )
        print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
        print("| Measure | Baseline | six6-bot |\n|---|---|---|")
        for name in options.parts or PARTS:
            for row in PARTS[name](bench):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
