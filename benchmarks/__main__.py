"""Measures the bot's judgement and cost, each beside its plain baseline. docs/benchmarks.md has the method."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import cost, fleet, judgement, learning, recall, scale, size, speed
from benchmarks.bench import Bench

PARTS = {
    part.__name__.rpartition(".")[2]: part.measure
    for part in (judgement, learning, cost, recall, speed, scale, size, fleet)
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("data", type=Path, help="The folder that holds the backups and locomo.")
parser.add_argument("parts", nargs="*", help=f"Default: all of {', '.join(PARTS)}.")
parser.add_argument("--busy", default="neovim", help="The busy project's folder.")
parser.add_argument("--quiet", default="nvim-lspconfig", help="The quiet project's folder.")
parser.add_argument("--from", dest="first", default="2025-01-01", help="The busy project's period.")
parser.add_argument("--to", dest="last", default="2025-06-30")
parser.add_argument("--severe-labels", default="bug-crash,bug-regression,security")
parser.add_argument("--dropped", default="32883,33067,33133,33353", help="Reports that should lead the brief.")
parser.add_argument("--keep", type=Path, help="A new folder in which to leave the replays, for reading.")
given = parser.parse_intermixed_args()
if unknown := set(given.parts) - PARTS.keys():
    parser.error(f"there is no part {unknown.pop()}. The parts are {', '.join(PARTS)}")

with tempfile.TemporaryDirectory() as temporary:
    scratch = (given.keep or Path(temporary)).resolve()
    scratch.mkdir(exist_ok=not given.keep)
    labels, dropped = set(given.severe_labels.split(",")), [int(n) for n in given.dropped.split(",") if n]
    bench = Bench(given.data.resolve(), scratch, given.busy, given.quiet, given.first, given.last, labels, dropped)
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Measure | Baseline | six6-bot |\n|---|---|---|")
    for name in given.parts or PARTS:
        for row in PARTS[name](bench):
            print(f"| {' | '.join(row)} |", flush=True)
