"""A year with 1,000 faults, by default. The same arguments tell the same story again."""

import argparse
import itertools
import sys
import tempfile
from pathlib import Path

from tests.simulation.story import EVERY_STEP, kill_at, simulate

parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--days", type=int, default=365)
parser.add_argument("--faults", type=int, default=1000)
parser.add_argument("--acts-a-day", type=float, default=6)
parser.add_argument(
    "--kills", action="store_true", help="Instead, kill one busy run before and after each of its steps."
)
given = parser.parse_args()


def sweep():
    for step in itertools.count():
        with tempfile.TemporaryDirectory() as folder:
            if (broken := kill_at(Path(folder), step, EVERY_STEP)) is None:
                print(f"Killed at each of {step} points.")
                return
        yield from (f"Killed at {step}: {fault}" for fault in broken)


def story():
    def tell(day):
        if sys.stderr.isatty():
            print(f"\rDay {day}", end=" ", file=sys.stderr)

    with tempfile.TemporaryDirectory() as folder:
        outcome = simulate(Path(folder), given.seed, given.days, given.faults, given.acts_a_day, tell)
    print(f"Seed {given.seed}, story {outcome.fingerprint}: {outcome.runs} runs, {outcome.faults.total()} faults")
    print(f"{outcome.commands} commands, {outcome.answers} answers, {outcome.posts} Issues and comments by the bot")
    print(", ".join(f"{name} {times}" for name, times in outcome.faults.most_common()))
    return outcome.broken


faults = list(sweep() if given.kills else story())
print("\n".join(faults) or "Nothing was lost, doubled or overspent, and the state is valid.")
sys.exit(bool(faults))
