"""The bot as it is deployed: real git repositories, the fake GitHub, and the real command line."""

import contextlib
import io
import itertools
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from unittest import mock

from six6_bot.cli import main
from tests.fakes.github import TOKEN

BRANCH = "six6-state"
CLEAN = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "NO_PROXY": "*",
}
AS_A_PERSON = {f"GIT_{role}_{part}": "test" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}


def git(folder, *arguments, **variables):
    environment = CLEAN | AS_A_PERSON | variables
    done = subprocess.run(["git", *arguments], cwd=folder, env=environment, capture_output=True, text=True, check=True)
    return done.stdout.strip()


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def six6(folder, variables, *arguments, typed=""):
    out, err, code = io.StringIO(), io.StringIO(), 0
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
    return [json.loads(line) for line in text.splitlines() if line.strip()]


class Mind:
    """A checkout with its local mind."""

    def __init__(self, folder, clock, variables=None):
        self.checkout, self.clock, self.variables = folder / "project", clock, variables or {}
        self.base = self.checkout / ".six6"
        self.checkout.mkdir()
        git(self.checkout, "init", "--quiet", "--initial-branch=main")
        self.commit("Start the project", {"README.md": "A project.\n"})

    def commit(self, message, files=None):
        for name, text in (files or {}).items():
            (self.checkout / name).parent.mkdir(parents=True, exist_ok=True)
            (self.checkout / name).write_text(text)
        git(self.checkout, "add", "--all")
        when = {f"GIT_{role}_DATE": self.clock.tick() for role in ("AUTHOR", "COMMITTER")}
        git(self.checkout, "commit", "--quiet", "--allow-empty", "--message", message, **when)

    def settings(self, text):
        self.commit("Set six6 up", {".github/six6.yml": text})

    def _variables(self, more):
        return {"SIX6_NOW": self.clock.tick()} | self.variables | more

    def six6(self, *arguments, **variables):
        return six6(self.checkout, self._variables(variables), *arguments)

    def run(self, command="run", *, code=0, **variables):
        result = self.six6(command, **variables)
        assert result.code == code, result.err
        return result

    def read(self, name):
        return (self.base / name).read_text() if (self.base / name).exists() else ""

    def json(self, name):
        return json.loads(self.read(name))

    def lines(self, name):
        return records(self.read(name))

    def append(self, name, *lines):
        (self.base / name).parent.mkdir(parents=True, exist_ok=True)
        with (self.base / name).open("a") as file:
            file.writelines((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)

    def write(self, name, content):
        (self.base / name).parent.mkdir(parents=True, exist_ok=True)
        (self.base / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def note(self, day, *texts):
        """A person writes in a daily log."""
        self.append(f"memory/{day}.md", *(f"- **[10:00:00]** {text}" for text in texts))

    def remember(self, text):
        return re.search(r"fact-\w+", self.six6("remember", text).out)[0]

    def recall(self, query):
        return [hit["text"] for hit in self.six6("recall", query, "--json").json]

    def facts(self):
        """The lines of MEMORY.md that the bot wrote."""
        return [line for line in self.read("MEMORY.md").splitlines() if re.search(r"`fact-\w+`$", line)]

    def seeds(self):
        return self.lines("data/topic-lab-seeds.jsonl")

    def findings(self, rule):
        return [finding for finding in self.json("data/findings.json").get("open", []) if finding["rule"] == rule]


class Deployment(Mind):
    """Each run is live, in a new shallow clone, as on Actions."""

    def __init__(self, folder, github):
        self.folder, self.github, self.repo = folder, github, github.repo("owner/project")
        self.origin, self._clones = folder / "origin.git", itertools.count()
        git(folder, "init", "--quiet", "--bare", "--initial-branch=main", self.origin)
        variables = {"GITHUB_REPOSITORY": self.repo.name, "GITHUB_TOKEN": TOKEN, "GITHUB_API_URL": github.url}
        super().__init__(folder, github.clock, variables | {"SIX6_CAN_RERUN": "true"})

    def commit(self, message, files=None):
        super().commit(message, files)
        git(self.checkout, "push", "--quiet", self.origin, "main")

    def clone(self, *options):
        clone = self.folder / f"clone-{next(self._clones)}"
        git(self.folder, "clone", "--quiet", *(options or ["--depth=1"]), self.origin.as_uri(), clone)
        return clone

    def six6(self, *arguments, **variables):
        return six6(self.clone(), self._variables(variables), *arguments, "--live")

    def start(self, *arguments, **variables):
        """A run in a process of its own."""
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
        return git(self.origin, "for-each-ref", "--format=%(objectname)", f"refs/heads/{BRANCH}")

    def log(self, shape="%s"):
        return git(self.origin, "log", "--reverse", f"--format={shape}", BRANCH)

    def everything(self):
        return git(self.origin, "log", "--patch", BRANCH)

    def edit_state(self, name, change):
        """A person edits a file on the state branch."""
        clone = self.clone("--depth=1", f"--branch={BRANCH}")
        path = clone / name
        path.write_text(change(path.read_text() if path.exists() else ""))
        git(clone, "add", "--all")
        git(clone, "commit", "--quiet", "--message", "Edit by hand")
        git(clone, "push", "--quiet")

    def append(self, name, *lines):
        self.edit_state(name, lambda text: text + "".join(json.dumps(line) + "\n" for line in lines))

    def roll_back(self, commit):
        git(self.origin, "update-ref", f"refs/heads/{BRANCH}", commit)

    def hook(self, script):
        path = self.origin / "hooks" / "pre-receive"
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def asked(self):
        """Makes CI red, runs, and gives the number of the question that opens."""
        self.repo.ci("failure", "failure")
        self.run()
        return self.repo.bot_issues()[-1]["number"]

    def decision(self):
        return self.lines("data/decisions.jsonl")[-1]
