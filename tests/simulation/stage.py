"""The whole product on the fake GitHub and real git, with a hand on every step that it takes outside itself."""

import itertools
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import timedelta
from unittest import mock

from six6_bot.adapters import model as model_adapter
from six6_bot.adapters.git import Git
from six6_bot.adapters.github_client import GitHubClient
from tests.fakes.deployment import Deployment, git, six6
from tests.fakes.github import Clock, FakeGitHub
from tests.fakes.model import ScriptedModel

DAILY_CALLS = 8
SETTINGS = f"budget: {{daily_calls: {DAILY_CALLS}}}\nmemory: {{max_characters: 3000}}\n"


class Killed(BaseException):
    """Nothing in the product catches it, and every later step raises it again."""


class LaggingGitHub(FakeGitHub):
    lag = timedelta(0)

    def _read(self, repo, rest, query):
        found = super()._read(repo, rest, query)
        listed_up_to = f"{self.clock.now - self.lag:%Y-%m-%dT%H:%M:%SZ}"
        return [item for item in found if item["created_at"] <= listed_up_to] if isinstance(found, list) else found


@dataclass
class Attempt:
    """One run. `interruption` is called just before or after its step number `at`, among steps of the given kinds."""

    at: int = -1
    kinds: tuple = ("push", "write", "model")
    interruption: object = None
    steps: int = 0
    interrupted: bool = False
    dead: bool = False


@dataclass
class Stage:
    folder: object
    runs: int = 0
    calls_by_day: Counter = field(default_factory=Counter)
    crashes: list = field(default_factory=list)

    def __enter__(self):
        self.clock = Clock()
        self.github, self.model = LaggingGitHub(self.clock), ScriptedModel()
        self.bot = Deployment(self.folder, self.github)
        self.repo, self._attempts, self._minds = self.bot.repo, [], itertools.count()
        self.bot.variables |= self.model.variables
        self.bot.settings(SETTINGS)
        git(self.bot.checkout, "remote", "add", "origin", self.bot.origin.as_uri())
        self._stack = ExitStack()
        for owner, name, kind_of in (
            (Git, "attempt", lambda _, *words: "push" if words[0] == "push" else "git"),
            (GitHubClient, "request", lambda _, verb, *rest: "read" if verb == "GET" else "write"),
            (model_adapter, "_post", lambda *_: "model"),
        ):
            self._stack.enter_context(mock.patch.object(owner, name, self._watched(getattr(owner, name), kind_of)))
        # One thread at a time and no waiting, so that a seed gives the same story every time.
        self._stack.enter_context(
            mock.patch("six6_bot.modules.tick.model_threads.ThreadPoolExecutor", lambda _: ThreadPoolExecutor(1))
        )
        self._stack.enter_context(mock.patch("six6_bot.adapters.model.run_with_timeout", lambda _, work: work()))
        self._stack.enter_context(mock.patch("time.sleep", lambda _: None))
        self._stack.callback(self.github.stop)
        self._stack.callback(self.model.stop)
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _watched(self, real, kind_of):
        def step(*arguments, **named):
            kind = kind_of(*arguments)
            self._pass(kind)
            self.calls_by_day[self.clock.now.date()] += kind == "model"
            try:
                return real(*arguments, **named)
            finally:
                self._pass(kind)

        return step

    def _pass(self, kind):
        attempt = self._attempts[-1]
        if kind in attempt.kinds and not attempt.dead:
            attempt.steps += 1
            if attempt.steps - 1 == attempt.at:
                attempt.interrupted = True
                attempt.interruption()
        if attempt.dead:
            raise Killed

    def kill(self):
        self._attempts[-1].dead = True

    def run(self, attempt=None, *arguments):
        """From nothing but the checkout and the branch, as on Actions. Gives nothing if it was killed."""
        mind = self.folder / f"mind-{next(self._minds)}"
        variables = self.bot.variables | {"SIX6_NOW": self.clock.tick()}
        self._attempts.append(attempt or Attempt())
        self.runs += 1
        try:
            result = six6(self.bot.checkout, variables, *(arguments or ["run"]), "--live", "--base-dir", mind)
        except Killed:
            return None
        finally:
            self._attempts.pop()
            shutil.rmtree(mind, ignore_errors=True)
        if result.code not in (0, 1) or "rolled back:" in result.err or "as a bug" in result.err:
            self.crashes.append(result.err)
        return result

    def settle(self):
        """Good weather, for long enough that every claim and rest has ended."""
        for hours in (1, 1, 25, 1):
            self.clock.advance(hours=hours)
            self.run()
