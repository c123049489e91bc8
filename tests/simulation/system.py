"""The whole product on the fake GitHub and real git, with a way to interrupt each step that it takes outside itself."""

import itertools
import re
import shutil
import subprocess
import traceback
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from unittest import mock

from six6_bot.agent import client as model_adapter
from six6_bot.github.client import GitHubClient
from six6_bot.store.branch.git import Git
from tests.fakes.deployment import CLEAN, Deployment, git, six6
from tests.fakes.github import Clock, FakeGitHub
from tests.fakes.graphql import GraphQL
from tests.fakes.model import ScriptedModel, completion
from tests.simulation.remote import Protection

DAILY_CALLS = 8
SETTINGS = f"budget: {{daily_calls: {DAILY_CALLS}}}\nmemory: {{max_characters: 3000}}\n"
EVERY_STEP = ("push", "write", "model", "read", "git")
"""The kinds of step: a push, a write to GitHub, a model call, a read from GitHub, and any other git command."""
LASTING_STEPS = ("push", "write", "model")
"""A kill at any other step leaves the same behind as a kill at the next of these, since a run's folder is lost."""
_REPORTS_A_BUG = re.compile(r"(?im)^.*(?:rolled back:|as a bug|internal error|^Traceback \(most recent).*")
"""Matches a line in which the command line tells of an exception that it caught."""


class Killed(BaseException):
    """Stands for the death of the process. Nothing in the product catches it, and every later step raises it again."""


class LaggingGraphQL(GraphQL):
    """Lists no thread that has changed within its GitHub's lag."""

    def _resolve(self, source, info, **arguments):
        value = super()._resolve(source, info, **arguments)
        if "orderBy" in arguments:
            value["nodes"] = [node for node in value["nodes"] if node["updatedAt"] <= self.hub.listed_up_to]
        return value


class LaggingGitHub(FakeGitHub):
    """A GitHub whose listings leave out whatever is newer than `lag`."""

    def __init__(self, clock):
        super().__init__(clock)
        self.lag = timedelta(0)
        self.graphql = LaggingGraphQL(self)

    @property
    def listed_up_to(self):
        return f"{self.clock.now - self.lag:%Y-%m-%dT%H:%M:%SZ}"

    def _read(self, repo, subpath, query):
        result = super()._read(repo, subpath, query)
        if not isinstance(result, list):
            return result
        return [record for record in result if record["created_at"] <= self.listed_up_to]


@dataclass
class Attempt:
    """One run, and where to interrupt it.

    There is a point just before and just after each step of the given kinds. `interruption` is called at the point
    with the number `at`, counted from 0.
    """

    at: int | None = None
    kinds: tuple[str, ...] = ()
    interruption: Callable[[], object] | None = None
    points_passed: int = 0
    interrupted: bool = False
    killed: bool = False


class System:
    """The bot, its repository and its model. Use it in a `with` block, which patches the bot's adapters."""

    def __init__(self, folder):
        self.folder = folder
        self.runs = 0
        self.calls_by_day = Counter()
        self.crashes = []
        """The day and the message of each run that ended in a traceback, printed or caught."""
        self.faultless_run_starts = []
        self._attempts = []
        """The runs in progress. There are two while one run interrupts another."""
        self._state_folder_numbers = itertools.count()
        self._cleanup = ExitStack()

    def __enter__(self):
        self._cleanup.enter_context(
            mock.patch.dict(CLEAN, GIT_CONFIG_GLOBAL=str(Path(__file__).with_name("gitconfig")))
        )
        self.clock = Clock()
        self._start = self.clock.now
        self.github = LaggingGitHub(self.clock)
        self.model = ScriptedModel()
        self.model.script("assistant", completion({"answer": "Which option do you mean?"}))
        self.bot = Deployment(self.folder, self.github)
        self.repo = self.bot.repo
        self.bot.variables |= self.model.variables
        self.bot.settings(SETTINGS)
        git(self.bot.checkout, "remote", "add", "origin", self.bot.origin.as_uri())
        self.protection = Protection(self.bot)

        self._watch(Git, "attempt", lambda _, *words: "push" if words[0] == "push" else "git")
        self._watch(GitHubClient, "request", lambda _, method, *rest: "read" if method == "GET" else "write")
        self._watch(GitHubClient, "query", lambda *_: "read")
        self._watch(model_adapter, "_post", lambda *_: "model")
        # Nothing runs in parallel and nothing waits, so that a seed gives the same story every time.
        self._patch("six6_bot.modules.tick.model_threads.ThreadPoolExecutor", lambda _: ThreadPoolExecutor(1))
        self._patch("six6_bot.agent.client.run_with_timeout", lambda _, work: work())
        self._patch("time.sleep", lambda _: None)
        # With a time limit, Python polls for a process's end, and without sleep that would take a core from git.
        wait = subprocess.Popen.wait
        self._patch("subprocess.Popen.wait", lambda process, timeout=None: wait(process))
        self._cleanup.callback(self.github.stop)
        self._cleanup.callback(self.model.stop)
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def _patch(self, target, replacement):
        self._cleanup.enter_context(mock.patch(target, replacement))

    def _watch(self, owner, name, kind_of):
        """Makes each call of a function a step. `kind_of` is given the call's arguments, and returns its kind."""
        real = getattr(owner, name)

        def step(*arguments, **named):
            kind = kind_of(*arguments)
            self._pass_point(kind)
            if kind == "model":
                self.calls_by_day[self.clock.now.date()] += 1
            try:
                return real(*arguments, **named)
            finally:
                self._pass_point(kind)

        self._cleanup.enter_context(mock.patch.object(owner, name, step))

    def _pass_point(self, kind):
        """Interrupts the current run if this is the chosen point, and stops it if it has been killed."""
        attempt = self._attempts[-1]
        if kind in attempt.kinds and not attempt.killed:
            is_chosen_point = attempt.points_passed == attempt.at
            attempt.points_passed += 1
            if is_chosen_point:
                attempt.interrupted = True
                attempt.interruption()
        if attempt.killed:
            raise Killed

    def kill(self):
        """Kills the current run. It takes no further step."""
        self._attempts[-1].killed = True

    def run(self, attempt=None, command="run"):
        """Runs a command from nothing but the checkout and the branch, as on Actions. Returns None if it died."""
        state_folder = self.folder / f"mind-{next(self._state_folder_numbers)}"
        variables = self.bot.variables | {"SIX6_NOW": self.clock.tick()}
        self._attempts.append(attempt or Attempt())
        self.runs += 1
        try:
            result = six6(self.bot.checkout, variables, command, "--live", "--base-dir", state_folder)
        except Killed:
            return None
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            self._note_crash(f"{error!r} at {Path(frame.filename).name}:{frame.lineno}")
            return None
        finally:
            self._attempts.pop()
            shutil.rmtree(state_folder, ignore_errors=True)
        if bug := _REPORTS_A_BUG.search(result.err):
            self._note_crash(bug[0])
        elif result.code not in (0, 1):
            self._note_crash(f"exit code {result.code}: {result.err}")
        return result

    def _note_crash(self, message):
        self.crashes.append((self.day(self.clock.now), message))

    def day(self, moment):
        """Returns the day of the story on which a moment falls, counted from 0."""
        return (moment - self._start).days

    def run_without_fault(self):
        """Makes a run that nothing disturbs, and which therefore has no excuse for missing an answer."""
        self.faultless_run_starts.append(self.clock.now)
        return self.run()

    def settle(self):
        """Runs without faults, for long enough that every claim and every pause after a failure has ended."""
        for hours in (1, 1, 25, 1):
            self.clock.advance(hours=hours)
            self.run_without_fault()
