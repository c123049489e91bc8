"""The bot as people run it: a git checkout, the fake GitHub, and the real command line.

`Mind` runs without `--live`. `Deployment` runs live on real git. `InMemoryDeployment` runs live several times faster,
because its state branch is in memory.
"""

import contextlib
import io
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest import mock

from six6_bot.cli import main
from six6_bot.protocol.commands import COMMANDS
from tests.fakes.github import TOKEN
from tests.fakes.state_branch import Commit, InMemoryRemote, InMemoryStateBranch, files_of, history_of

BRANCH = "six6-state"
WITHOUT_MEANING = str(Path(__file__).parents[1] / "without_meaning")
CLEAN = {
    "PYTHONPATH": WITHOUT_MEANING,
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "NO_PROXY": "*",
}
"""The environment that every command starts from, so that nothing of the developer's own set-up reaches a test."""
WITH_MEANING = {"PYTHONPATH": ""} | {name: value for name, value in os.environ.items() if name.startswith("HF_")}
AS_A_PERSON = {f"GIT_{role}_{part}": "test" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
HAND_EDIT = "Edit by hand"


def git(folder, *arguments, **variables):
    """Runs git in a folder, and returns what it printed."""
    environment = CLEAN | AS_A_PERSON | variables
    done = subprocess.run(["git", *arguments], cwd=folder, env=environment, capture_output=True, text=True, check=True)
    return done.stdout.strip()


@dataclass
class Result:
    """A command's exit code, and what it printed."""

    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def six6(folder, variables, *arguments, typed=""):
    """Runs the command line in this process, with `typed` as its standard input."""
    out = io.StringIO()
    err = io.StringIO()
    code = 0
    with (
        mock.patch.dict(os.environ, CLEAN | variables, clear=True),
        mock.patch.object(sys, "argv", ["six6", *map(str, arguments)]),
        mock.patch.object(sys, "stdin", io.StringIO(typed)),
        contextlib.chdir(folder),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code
    return Result(code, out.getvalue(), err.getvalue())


def records(text):
    """Parses JSON Lines."""
    return [json.loads(line) for line in text.splitlines() if line.strip()]


def github_variables(github, repo):
    """Returns the variables that point the bot at a repository on the fake GitHub."""
    return {"GITHUB_REPOSITORY": repo.name, "GITHUB_TOKEN": TOKEN, "GITHUB_API_URL": github.url}


@cache
def _new_project(written_at, committed_at):
    """Returns the files of a checkout with one commit, and None for each folder. Git makes them only once."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "README.md").write_text("A project.\n")
        git(folder, "init", "--quiet", "--initial-branch=main")
        git(folder, "add", "--all")
        dates = {"GIT_AUTHOR_DATE": written_at, "GIT_COMMITTER_DATE": committed_at}
        git(folder, "commit", "--quiet", "--message", "Start the project", **dates)
        paths = sorted(folder.rglob("*"))
        return {path.relative_to(folder): path.read_bytes() if path.is_file() else None for path in paths}


class Mind:
    """A checkout in which the bot runs without `--live`, and so keeps its state in the folder `.six6`."""

    def __init__(self, folder, clock, variables=None):
        self.checkout = folder / "project"
        self.base = self.checkout / ".six6"
        self.clock = clock
        self.variables = variables or {}
        self.checkout.mkdir()
        for name, content in _new_project(clock.tick(), clock.tick()).items():
            if content is None:
                (self.checkout / name).mkdir()
            else:
                (self.checkout / name).write_bytes(content)

    def commit(self, message, files=None):
        """Writes files into the checkout, and commits them."""
        for name, text in (files or {}).items():
            path = self.checkout / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        git(self.checkout, "add", "--all")
        dates = {"GIT_AUTHOR_DATE": self.clock.tick(), "GIT_COMMITTER_DATE": self.clock.tick()}
        git(self.checkout, "commit", "--quiet", "--allow-empty", "--message", message, **dates)

    def settings(self, text):
        """Commits a settings file."""
        self.commit("Set six6 up", {".github/six6.yml": text})

    def _variables(self, extra):
        return {"SIX6_NOW": self.clock.tick()} | self.variables | extra

    def six6(self, *arguments, **variables):
        """Runs a command, one second after whatever happened last."""
        return six6(self.checkout, self._variables(variables), *arguments)

    def run(self, command="run", *, code=0, **variables):
        """Runs a command, and checks its exit code."""
        result = self.six6(command, **variables)
        assert result.code == code, result.err
        return result

    def read(self, name):
        """Returns the text of a state file, which is empty if there is no such file."""
        path = self.base / name
        return path.read_text() if path.exists() else ""

    def json(self, name):
        """Returns a JSON state file, parsed."""
        return json.loads(self.read(name))

    def lines(self, name):
        """Returns the records of a JSON Lines state file."""
        return records(self.read(name))

    def append(self, name, *lines):
        """Adds lines to a state file. What is not a string is written as JSON."""
        path = self.base / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:
            for line in lines:
                text = line if isinstance(line, str) else json.dumps(line)
                file.write(f"{text}\n")

    def write(self, name, content):
        """Replaces a state file with text or bytes."""
        path = self.base / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def note(self, day, *texts):
        """Writes in a daily log, as a person would."""
        self.append(f"memory/{day}.md", *(f"- **[10:00:00]** {text}" for text in texts))

    def remember(self, text):
        """Runs `six6 remember`, and returns the id of the new fact."""
        return re.search(r"fact-\w+", self.six6("remember", text).out)[0]

    def recall(self, query):
        """Runs `six6 recall`, and returns the text of each hit."""
        return [hit["text"] for hit in self.six6("recall", query, "--json").json]

    def facts(self):
        """Returns the lines of MEMORY.md that the bot wrote."""
        return [line for line in self.read("MEMORY.md").splitlines() if re.search(r"`fact-\w+`$", line)]

    def seeds(self):
        """Returns every seed."""
        return self.lines("data/topic-lab-seeds.jsonl")

    def findings(self, rule):
        """Returns a rule's open findings."""
        open_findings = self.json("data/findings.json").get("open", [])
        return [finding for finding in open_findings if finding["rule"] == rule]


class LiveMind(Mind):
    """The bot with `--live`: it posts to the fake GitHub, and keeps its state on a branch that a subclass provides."""

    def __init__(self, folder, github):
        self.folder = folder
        self.github = github
        self.repo = github.repo("owner/project")
        self.says_yes = True
        """Whether a command that would ask before it publishes is given `--yes`."""
        super().__init__(folder, github.clock, github_variables(github, self.repo) | {"SIX6_CAN_RERUN": "true"})

    def _live(self, arguments):
        may_ask = {"remember", "import", *(each.name for each in COMMANDS if each.on_command_line and each.arguments)}
        return [*arguments, "--live", *(["--yes"] if self.says_yes and arguments[0] in may_ask else [])]

    def edit_state(self, name, change):
        """Pushes a hand edit to the state branch. `change` turns the file's text into its new text."""
        raise NotImplementedError

    def append(self, name, *lines):
        """Pushes a hand edit that adds records to a JSON Lines file."""
        added = "".join(json.dumps(line) + "\n" for line in lines)
        self.edit_state(name, lambda text: text + added)

    def asked(self):
        """Makes CI red, runs, and returns the number of the question that opens."""
        self.repo.ci("failure", "failure")
        self.run()
        return self.repo.bot_issues()[-1]["number"]

    def decision(self):
        """Returns the latest decision."""
        return self.lines("data/decisions.jsonl")[-1]


class Deployment(LiveMind):
    """The live bot on real git. Each run is in a new shallow clone of `origin`, as on Actions."""

    def __init__(self, folder, github):
        self.origin = folder / "origin.git"
        self._clone_numbers = itertools.count()
        git(folder, "init", "--quiet", "--bare", "--initial-branch=main", self.origin)
        super().__init__(folder, github)
        self.repo.git_folder = self.origin
        git(self.checkout, "push", "--quiet", self.origin, "main")

    def commit(self, message, files=None):
        """Commits files, and pushes them."""
        super().commit(message, files)
        git(self.checkout, "push", "--quiet", self.origin, "main")

    def clone(self, *options):
        """Returns a new clone of `origin`, which is shallow unless options are given."""
        clone = self.folder / f"clone-{next(self._clone_numbers)}"
        git(self.folder, "clone", "--quiet", *(options or ["--depth=1"]), self.origin.as_uri(), clone)
        return clone

    def six6(self, *arguments, **variables):
        return six6(self.clone(), self._variables(variables), *self._live(arguments))

    def start(self, *arguments, **variables):
        """Starts a run in a process of its own, and returns the process."""
        command = [sys.executable, "-m", "six6_bot", *(arguments or ["run"]), "--live"]
        environment = CLEAN | self._variables(variables)
        return subprocess.Popen(
            command, cwd=self.clone(), env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )

    def read(self, name):
        try:
            return git(self.origin, "show", f"{BRANCH}:{name}")
        except subprocess.CalledProcessError:
            return ""

    @property
    def head(self):
        """The id of the state branch's last commit, which is empty if there is no branch."""
        return git(self.origin, "for-each-ref", "--format=%(objectname)", f"refs/heads/{BRANCH}")

    def log(self, log_format="%s"):
        """Returns the state branch's commits, oldest first: by default, each one's subject on a line."""
        return git(self.origin, "log", "--reverse", f"--format={log_format}", BRANCH)

    def everything(self):
        """Returns all the text that the state branch has ever held, commit messages included."""
        return git(self.origin, "log", "--patch", BRANCH)

    def edit_state(self, name, change):
        clone = self.clone("--depth=1", f"--branch={BRANCH}")
        path = clone / name
        text = path.read_text() if path.exists() else ""
        path.write_text(change(text))
        git(clone, "add", "--all")
        git(clone, "commit", "--quiet", "--message", HAND_EDIT)
        git(clone, "push", "--quiet")

    def roll_back(self, commit_id):
        """Resets the state branch to an earlier commit."""
        git(self.origin, "update-ref", f"refs/heads/{BRANCH}", commit_id)

    def delete_branch(self):
        """Deletes the state branch."""
        git(self.origin, "update-ref", "-d", f"refs/heads/{BRANCH}")

    def hook(self, script):
        """Makes `origin` run a shell script before it takes a push. A script that fails refuses the push."""
        path = self.origin / "hooks" / "pre-receive"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)


class InMemoryDeployment(LiveMind):
    """The live bot with its state branch in memory. Its methods do what those of `Deployment` do.

    Every run is in the same checkout, but starts from nothing except the branch. Runs cannot overlap.
    """

    def __init__(self, folder, github):
        self.remote = InMemoryRemote()
        super().__init__(folder, github)
        self.repo.git_folder = self.checkout

    def six6(self, *arguments, **variables):
        def open_branch(folder, *_git_settings, **_named_git_settings):
            return InMemoryStateBranch(folder, self.remote)

        try:
            with mock.patch("six6_bot.cli.environment.StateBranch", open_branch):
                return super().six6(*self._live(arguments), **variables)
        finally:
            shutil.rmtree(self.base, ignore_errors=True)

    def read(self, name):
        return self._text(name).strip()

    def _text(self, name):
        return files_of(self.remote.head).get(name, b"").decode()

    @property
    def head(self):
        return self.remote.head.id if self.remote.head else ""

    def log(self):
        subjects = [commit.message.partition("\n")[0] for commit in history_of(self.remote.head)]
        return "\n".join(reversed(subjects))

    def everything(self):
        texts = []
        for commit in history_of(self.remote.head):
            texts.append(commit.message)
            for name, content in commit.files.items():
                texts += [name, content.decode()]
        return "\n".join(texts)

    def files_with(self, words):
        """Returns the names of the files at the branch's tip that have these words, in any letter case."""
        return [name for name, content in self.remote.head.files.items() if words.lower() in content.decode().lower()]

    def edit_state(self, name, change):
        files = self.remote.head.files | {name: change(self._text(name)).encode()}
        self.remote.head = Commit(HAND_EDIT, files, parent=self.remote.head)

    def roll_back(self, commit_id):
        commits = {commit.id: commit for commit in history_of(self.remote.head)}
        self.remote.head = commits[commit_id]

    def delete_branch(self):
        self.remote.head = None
