"""A seeded story: people act, most runs never start, and faults strike the ones that do."""

import hashlib
import random
from collections import Counter
from dataclasses import dataclass

from tests.fakes.repo import MARKER_START
from tests.simulation.faults import Faults
from tests.simulation.people import People
from tests.simulation.promises import broken_promises
from tests.simulation.system import Attempt, System

CRON_RUNS_KEPT = 0.1
"""The share of the hourly runs that start."""
QUEUED_RUNS_KEPT = 0.5
"""The share of the runs that a comment triggers that start."""
MOST_FAULTS_BEHIND = 5
"""A fault on an idle run shows little, so faults wait for news until more than this many are overdue."""


@dataclass
class StoryResult:
    """What went wrong in a story, and how much happened in it."""

    broken: list[str]
    runs: int
    faults: Counter
    commands: int
    answers: int
    posts: int
    fingerprint: str
    """A digest of the bot's posts, requests and commits. It is the same whenever the story is."""


def simulate(folder, seed, days, faults, acts_a_day, show_day=lambda day: None, only=""):
    """Plays a story hour by hour, until the days have passed and that many faults have struck.

    Faults are spread evenly over the days. Dropped and cancelled runs come on top, and are not counted.
    """
    rng = random.Random(seed)
    hours = days * 24
    with System(folder) as system:
        people = People(system, rng)
        fault_source = Faults(system, people, rng, only)
        system.run()
        has_news = False
        hour = 0
        while hour < hours or fault_source.struck.total() < faults:
            hour += 1
            system.clock.advance(hours=1)
            # Adding a random fraction rounds up or down, so that the mean is right.
            act_count = int(acts_a_day / 24 + rng.random())
            triggers = [people.act() for _ in range(act_count)]
            if act_count:
                has_news = True
            if _does_a_run_start(rng, is_triggered=any(triggers)):
                overdue = min(faults, faults * hour / hours) - fault_source.struck.total()
                allowed_overdue = 0 if has_news else MOST_FAULTS_BEHIND
                if overdue > allowed_overdue or hour > hours:
                    fault_source.strike(has_news)
                else:
                    system.run()
                has_news = False
            show_day(hour // 24)
        system.settle()
        return _result(system, people, fault_source.struck)


def _does_a_run_start(rng, *, is_triggered):
    if is_triggered and rng.random() < QUEUED_RUNS_KEPT:
        return True
    return rng.random() < CRON_RUNS_KEPT


def kill_at(folder, point, kinds):
    """Kills one busy run at this point, lets the bot recover, and returns what went wrong.

    Returns None if the run has fewer points than that.
    """
    with System(folder) as system:
        people = People(system, random.Random(0))
        system.repo.ci("failure", "failure")
        system.run()
        people.answer("2")
        people.command("remember")
        system.repo.ci("failure", "failure", name="Docs")
        attempt = Attempt(at=point, kinds=kinds, interruption=system.kill)
        system.run(attempt)
        if not attempt.interrupted:
            return None
        for _ in range(2):
            system.clock.advance(hours=1)
            system.run()
        first_words = [issue["title"].split()[0] for issue in system.repo.bot_issues()]
        problems = broken_promises(system, people)
        if sorted(first_words) != ["CI", "Docs", "Fix"]:
            problems.append(f"The Issues are {first_words}")
        return problems


def _result(system, people, struck):
    repo = system.repo
    posts = [post["body"] for post in [*repo.threads.values(), *repo.comments] if MARKER_START in post["body"]]
    history = str([posts, system.github.requests, system.bot.log()])
    problems = broken_promises(system, people)
    return StoryResult(
        broken=problems,
        runs=system.runs,
        faults=struck,
        commands=len(people.commands),
        answers=len(people.answers),
        posts=len(posts),
        fingerprint=hashlib.sha256(history.encode()).hexdigest()[:12],
    )
