"""A seeded story: people act, most runs never start, and faults strike the ones that do."""

import hashlib
import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta

from tests.fakes.model import completion, error
from tests.simulation.people import People
from tests.simulation.promises import broken
from tests.simulation.stage import Attempt, Stage

CRON_RUNS_KEPT = 0.1
QUEUED_RUNS_KEPT = 0.5
EVERY_STEP = ("push", "write", "model", "read", "git")


@dataclass
class Outcome:
    broken: list
    runs: int
    faults: Counter
    commands: int
    answers: int
    posts: int
    fingerprint: str


@dataclass
class Weather:
    """Each fault is a method. It counts only if it struck, so the figure is not padded with those that missed."""

    stage: Stage
    people: People
    chance: random.Random
    only: str = ""
    struck: Counter = field(default_factory=Counter)

    def strike(self, has_news):
        anytime = [self.kill_anywhere, self.read_error, self.rate_limit, self.hand_edit]
        on_news = [self.kill_at_a_write, self.second_run, self.error_before_a_write, self.error_after_a_write] * 2
        on_news += [self.lagging_lists, self.refused_push, self.model_outage, self.comment_edited, self.comment_deleted]
        on_news += [self.issue_deleted, self.issue_transferred] * (self.chance.random() < 0.5)
        fault = getattr(self, self.only) if self.only else self.chance.choice(anytime + on_news * has_news)
        self.struck[fault.__name__.replace("_", " ")] += bool(fault())

    def _interrupted(self, interruption, kinds, within):
        attempt = Attempt(self.chance.randrange(within), kinds, interruption)
        self.stage.run(attempt)
        return attempt.interrupted

    def kill_anywhere(self):
        return self._interrupted(self.stage.kill, EVERY_STEP, 50)

    def kill_at_a_write(self):
        return self._interrupted(self.stage.kill, self.chance.choice([("push", "write", "model"), ("write",)]), 4)

    def second_run(self):
        return self._interrupted(self.stage.run, self.chance.choice([("push", "model"), ("write",)]), 3)

    def _failing(self, method, *failure, **how):
        github = self.stage.github
        github.fail(method, self.chance.choice(["", "/issues", "/comments"]), *failure, **how)
        self.stage.run()
        return github.faults.pop().times < how.get("times", 1)

    def error_before_a_write(self):
        return self._failing(self.chance.choice(["POST", "POST", "PATCH"]), 502)

    def error_after_a_write(self):
        return self._failing(self.chance.choice(["POST", "POST", "PATCH"]), 502, after=True)

    def read_error(self):
        return self._failing("GET", 500, times=self.chance.choice([1, 3, 9]))

    def rate_limit(self):
        return self._failing(self.chance.choice(["GET", "POST"]), 403, "API rate limit exceeded", times=99)

    def lagging_lists(self):
        self.stage.github.lag = timedelta(minutes=self.chance.randrange(1, 9))
        self.stage.run()
        self.stage.clock.advance(minutes=2)
        self.stage.run()
        self.stage.github.lag = timedelta(0)
        return True

    def refused_push(self):
        bot, attempt = (
            self.stage.bot,
            Attempt(self.chance.choice([0, 2]), ("push",), lambda: self.stage.bot.hook("exit 1")),
        )
        self.stage.run(attempt)
        bot.hook("exit 0")
        return attempt.interrupted

    def model_outage(self):
        model, before = self.stage.model, len(self.stage.model.requests)
        scripts = model.scripts, model.default
        model.always(self.chance.choice([error(500, "Down"), error(401, "No"), error(429, "Busy"), completion("")]))
        self.stage.run(None, "tick")
        model.scripts, model.default = scripts
        return len(model.requests) > before

    def _around_a_run(self, act):
        """Before the bot has read what it touches, or between reading and replying."""
        if self.chance.random() < 0.5 and self._interrupted(act, ("push",), 2):
            return True
        act()
        self.stage.run()
        return True

    def hand_edit(self):
        return self._around_a_run(self.people.edit_state)

    def comment_edited(self):
        return self._around_a_run(self.people.edit_comment)

    def comment_deleted(self):
        return self._around_a_run(self.people.delete_comment)

    def issue_deleted(self):
        return self._around_a_run(lambda: self.people.remove_issue(transfer=False))

    def issue_transferred(self):
        return self._around_a_run(lambda: self.people.remove_issue(transfer=True))


def simulate(folder, seed, days, faults, acts_a_day, tell=lambda day: None, only=""):
    """Faults are spread evenly over the days. Dropped and cancelled runs come on top, and are not counted."""
    chance, hours = random.Random(seed), days * 24
    with Stage(folder) as stage:
        people = People(stage, chance)
        weather = Weather(stage, people, chance, only)
        stage.run()
        has_news, hour = False, 0
        while hour < hours or weather.struck.total() < faults:
            hour += 1
            stage.clock.advance(hours=1)
            acted = [people.act() for _ in range(int(acts_a_day / 24 + chance.random()))]
            has_news |= bool(acted)
            if (any(acted) and chance.random() < QUEUED_RUNS_KEPT) or chance.random() < CRON_RUNS_KEPT:
                due = min(faults, faults * hour / hours) - weather.struck.total()
                # A fault on an idle run shows little, so those wait for news unless they are falling behind.
                weather.strike(has_news) if due > (0 if has_news else 5) or hour > hours else stage.run()
                has_news = False
            tell(hour // 24)
        stage.settle()
        return _outcome(stage, people, weather.struck)


def kill_at(folder, step, kinds):
    """One busy run, killed at this step. Gives nothing once the run has no such step."""
    with Stage(folder) as stage:
        people = People(stage, random.Random(0))
        stage.repo.ci("failure", "failure")
        stage.run(Attempt(), "run")
        people.answer("2")
        people.command("remember")
        stage.repo.ci("failure", "failure", name="Docs")
        stage.run(attempt := Attempt(step, kinds, stage.kill))
        if not attempt.interrupted:
            return None
        for _ in range(2):
            stage.clock.advance(hours=1)
            stage.run()
        titles = [issue["title"].split()[0] for issue in stage.repo.bot_issues()]
        return broken(stage, people) + [f"The Issues are {titles}"] * (sorted(titles) != ["CI", "Docs", "Fix"])


def _outcome(stage, people, struck):
    repo = stage.repo
    posts = [post["body"] for post in [*repo.threads.values(), *repo.comments] if "<!-- six6:" in post["body"]]
    fingerprint = hashlib.sha256(str([posts, stage.github.requests, stage.bot.log()]).encode()).hexdigest()[:12]
    return Outcome(
        broken(stage, people), stage.runs, +struck, len(people.orders), len(people.answers), len(posts), fingerprint
    )
