"""A year with 1,000 faults, by default. The same arguments tell the same story again."""

import argparse
import itertools
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests import shortcuts
from tests.simulation.handing_over import kill_handing_over
from tests.simulation.story import kill_at, simulate
from tests.simulation.system import LASTING_STEPS

FOLDER_IN_MEMORY = Path("/dev/shm")


def parse_arguments():
    """Returns the command line's options."""
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--faults", type=int, default=1000)
    parser.add_argument("--acts-a-day", type=float, default=6)
    parser.add_argument(
        "--kills", action="store_true", help="Instead, kill two busy runs after each step that leaves a trace."
    )
    return parser.parse_args()


def temporary_folder():
    """Returns a temporary folder, which is in memory where the system offers that."""
    return tempfile.TemporaryDirectory(dir=FOLDER_IN_MEMORY if FOLDER_IN_MEMORY.is_dir() else None)


def kill_at_every_point(name, kill):
    """Kills the same run just after each of its steps in turn, and returns what went wrong.

    A kill just before a step leaves the same behind as one just after the step before it.
    """
    problems = []
    for point in itertools.count(1, 2):
        with temporary_folder() as folder:
            broken = kill(Path(folder), point)
        if broken is None:
            break
        problems += [f"{name}, killed at {point}: {problem}" for problem in broken]
    print(f"{name}: killed after each of {point // 2} steps.", *problems, sep="\n  ", flush=True)
    return problems


def kill_both_runs():
    problems = kill_at_every_point("A run that asks and replies", partial(kill_at, kinds=LASTING_STEPS))
    return problems + kill_at_every_point("A run that hands work on", kill_handing_over)


def play_story(options):
    """Plays one story, prints its figures, and returns what went wrong."""
    shown = set()

    def report(day, problems):
        """Shows the progress, and each problem as soon as it is known, since a year takes long."""
        new_problems = [problem for problem in problems if problem not in shown]
        shown.update(new_problems)
        print(f"Played {day} days", *new_problems, sep="\n  ", file=sys.stderr, flush=True)

    with temporary_folder() as folder:
        result = simulate(Path(folder), options.seed, options.days, options.faults, options.acts_a_day, report)
    print(f"Seed {options.seed}, story {result.fingerprint}: {result.runs} runs, {result.faults.total()} faults")
    print(f"{result.commands} commands, {result.answers} answers, {result.posts} Issues and comments by the bot")
    for heading, counts in (("Faults", result.faults), ("Happenings", result.happened)):
        print(f"{heading}:", ", ".join(f"{name} {times}" for name, times in counts.most_common()))
    return result.broken


def main():
    """Runs the simulation, and exits 1 if anything went wrong."""
    options = parse_arguments()
    with shortcuts.applied():
        problems = kill_both_runs() if options.kills else play_story(options)
    if problems:
        print("\n".join(problems))
        sys.exit(1)
    print("No run crashed, no answer went unheard, nothing was lost, doubled or overspent, and the state is valid.")


if __name__ == "__main__":
    main()
