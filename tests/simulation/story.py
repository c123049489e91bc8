"""A seeded story: people act, most runs never start, and faults strike the ones that do."""

import hashlib
import random
from collections import Counter
from dataclasses import dataclass

from tests.simulation.faults import Faults
from tests.simulation.happenings import Happenings
from tests.simulation.people import People
from tests.simulation.posts import by_bot
from tests.simulation.promises import broken_promises, broken_so_far
from tests.simulation.system import Attempt, System

CRON_RUNS_KEPT = 0.1
"""The share of the hourly runs that start."""
QUEUED_RUNS_KEPT = 0.5
"""The share of the runs that a comment triggers that start."""
HAPPENINGS_AN_ACT = 0.25
DAYS_BETWEEN_REPORTS = 10
MOST_FAULTS_BEHIND = 5
"""A fault on an idle run shows little, so faults wait for news until more than this many are overdue."""


@dataclass
class StoryResult:
    """What went wrong in a story, and how much happened in it."""

    broken: list[str]
    runs: int
    faults: Counter
    happened: Counter
    commands: int
    answers: int
    posts: int
    fingerprint: str
    """A digest of the bot's posts, requests and commits. It is the same whenever the story is."""


def simulate(folder, seed, days, faults, acts_a_day, report=None, only=""):
    """Plays a story hour by hour, until the days have passed and that many faults have struck.

    Faults are spread evenly over the days. Dropped and cancelled runs come on top, and are not counted.
    Every few days `report` is given the day and what has gone wrong so far.
    """
    rng = random.Random(seed)
    hours = days * 24
    with System(folder) as system:
        people = People(system, rng)
        fault_source = Faults(system, people, rng, only)
        happenings = Happenings(system, people, rng)
        system.run()
        has_news = False
        hour = 0
        next_report_day = DAYS_BETWEEN_REPORTS
        while hour < hours or fault_source.struck.total() < faults:
            hour += 1
            system.clock.advance(hours=1)
            # Adding a random fraction rounds up or down, so that the mean is right.
            act_count = int(acts_a_day / 24 + rng.random())
            triggers = [people.act() for _ in range(act_count)]
            for _ in range(int(act_count * HAPPENINGS_AN_ACT + rng.random())):
                happenings.happen()
            if act_count:
                has_news = True
            if _does_a_run_start(rng, is_triggered=any(triggers)):
                overdue = min(faults, faults * hour / hours) - fault_source.struck.total()
                allowed_overdue = 0 if has_news else MOST_FAULTS_BEHIND
                if overdue > allowed_overdue or hour > hours:
                    fault_source.strike(has_news)
                else:
                    system.run_without_fault()
                    day = system.day(system.clock.now)
                    if report and day >= next_report_day:
                        report(day, broken_so_far(system, people))
                        next_report_day = day + DAYS_BETWEEN_REPORTS
                has_news = False
        system.settle()
        return _result(system, people, fault_source.struck)


def _does_a_run_start(rng, *, is_triggered):
    if is_triggered and rng.random() < QUEUED_RUNS_KEPT:
        return True
    return rng.random() < CRON_RUNS_KEPT


def play(folder, script, seed=0):
    """Plays a story without faults in which `script`, given the system, its people and their happenings, does all."""
    rng = random.Random(seed)
    with System(folder) as system:
        people = People(system, rng)
        system.run()
        script(system, people, Happenings(system, people, rng))
        system.settle()
        return _result(system, people, Counter())


def kill_at(folder, point, kinds):
    """Kills one busy run at this point, lets the bot recover, and returns what went wrong.

    Returns None if the run has fewer points than that.
    """
    with System(folder) as system:
        people = People(system, random.Random(0))
        system.repo.ci("failure", "failure")
        system.run()
        people.answer("2", "typed")
        people.command("remember")
        system.repo.ci("failure", "failure", name="Docs")
        attempt = Attempt(at=point, kinds=kinds, interruption=system.kill)
        system.run(attempt)
        if not attempt.interrupted:
            return None
        for _ in range(2):
            system.clock.advance(hours=1)
            system.run_without_fault()
        first_words = [issue["title"].split()[0] for issue in system.repo.bot_issues()]
        problems = broken_promises(system, people)
        if sorted(first_words) != ["CI", "Docs", "Fix"]:
            problems.append(f"The Issues are {first_words}")
        return problems


def _result(system, people, struck):
    repo = system.repo
    posts = [post["body"] for post in by_bot([*repo.threads.values(), *repo.comments])]
    history = str([posts, system.github.requests, system.bot.log()])
    problems = broken_promises(system, people)
    return StoryResult(
        broken=problems,
        runs=system.runs,
        faults=struck,
        happened=people.happened + Counter({"push refused for a secret": system.protection.refusals}),
        commands=len(people.commands),
        answers=len(people.answers),
        posts=len(posts),
        fingerprint=hashlib.sha256(history.encode()).hexdigest()[:12],
    )
