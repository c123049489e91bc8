"""Runs git, and reads the user's checkout with it."""

import base64
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.ports import Commit, Diff
from six6_bot.text.redact import keep_secret

_SECONDS = 120
_BACKGROUND_COMMITS = 200
_MOST_PATCHES = 20
# A hook that starts us sets these, and they would point every command at the user's repository.
_LOCATING = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"}


@dataclass(frozen=True)
class Git:
    folder: Path
    environment: Mapping[str, str]

    def attempt(self, *arguments: str, stdin: str = "", **variables: str) -> subprocess.CompletedProcess[bytes]:
        environment = {name: value for name, value in self.environment.items() if name not in _LOCATING}
        try:
            return subprocess.run(
                ["git", *arguments],
                cwd=self.folder,
                env=environment | {"GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"} | variables,
                input=stdin.encode(errors="surrogateescape"),
                capture_output=True,
                timeout=_SECONDS,
                check=False,
            )
        except FileNotFoundError:
            return subprocess.CompletedProcess(arguments, 127, b"", b"git is not installed")
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(arguments, 124, b"", b"git did not finish in time")

    def ask(self, *arguments: str) -> str | None:
        """The output, or nothing if git says no."""
        result = self.attempt(*arguments)
        return result.stdout.decode(errors="replace").strip() if result.returncode == 0 else None

    def run(self, *arguments: str, stdin: str = "", errors: str = "replace", **variables: str) -> str:
        result = self.attempt(*arguments, stdin=stdin, **variables)
        if result.returncode:
            raise Six6Error(f"git {arguments[0]} failed in {self.folder}: {complaint(result)}")
        return result.stdout.decode(errors=errors)


def configured(environment: Mapping[str, str], config: Mapping[str, str]) -> dict[str, str]:
    first = int(environment.get("GIT_CONFIG_COUNT") or 0)
    variables = {**environment, "GIT_CONFIG_COUNT": str(first + len(config))}
    for index, (key, value) in enumerate(config.items(), first):
        variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return variables


def with_token(environment: Mapping[str, str], token: str, server: str) -> dict[str, str]:
    """By environment and for this server alone, so the token is in no file and on no command line."""
    credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    keep_secret(credentials)
    return configured(
        environment, {f"http.{server}/.extraHeader": f"Authorization: Basic {credentials}"} if token else {}
    )


def complaint(result: subprocess.CompletedProcess[bytes]) -> str:
    lines = (result.stderr + result.stdout).decode(errors="replace").splitlines()
    said = [line for line in lines if not line.startswith(("hint:", "To ", "Done", "error: failed to push"))]
    return " ".join(re.sub(r"^(remote|fatal|error):|^!\t\S+", "", line).strip() for line in said).strip()[:500]


class GitCheckout:
    def __init__(self, git: Git) -> None:
        self._git = git
        self.folder = git.folder

    def tracked(self) -> list[str]:
        return self._git.run("ls-files", "-z").split("\0")[:-1]

    def diff(self, sha: str) -> Diff | None:
        # Any other object could be a stash, which holds files that were never committed.
        if not self.has(sha) or self._git.ask("merge-base", "--is-ancestor", sha, "HEAD") is None:
            return None
        try:
            return self._diff(sha)
        except Six6Error:
            return None  # A partial clone lacks the old files, and may have no credentials to fetch them.

    def _diff(self, sha: str) -> Diff:
        show = (
            "show",
            "--no-show-signature",
            "--no-color",
            "--no-ext-diff",
            "--no-textconv",
            "--no-renames",
            "--first-parent",
        )
        paths = self._git.run(*show, "--format=", "--name-only", "-z", sha, "--").split("\0")[:-1][:_MOST_PATCHES]
        patches = {path: self._git.run(*show, "--format=", sha, "--", f":(literal){path}") for path in paths}
        message = self._git.run(*show, "--no-patch", "--format=%B", sha, "--")
        return Diff(message, {path: "".join(patch.partition("@@")[1:]) for path, patch in patches.items()})

    def head(self) -> str | None:
        return self._git.ask("rev-parse", "--verify", "--quiet", "HEAD")

    def has(self, sha: str) -> bool:
        return bool(re.fullmatch(r"[0-9a-f]+", sha)) and self._git.ask("cat-file", "-e", sha) is not None

    def is_shallow(self) -> bool:
        return self._git.ask("rev-parse", "--is-shallow-repository") == "true"

    def commits(self, after: str | None, since: datetime) -> list[Commit]:
        span = [f"{after}..HEAD"] if after else [f"--since={since.isoformat()}", f"-{_BACKGROUND_COMMITS}", "HEAD"]
        log = self._git.run(
            "log", "-z", "--reverse", "--no-merges", "--no-show-signature", "--format=%H%n%an%n%ct%n%s%n%b", *span, "--"
        )
        fields = (record.split("\n", 4) for record in log.split("\0") if record)
        return [Commit(sha, who, datetime.fromtimestamp(int(at), UTC), what, why) for sha, who, at, what, why in fields]

    def grep(self, pattern: str) -> list[tuple[str, int, str]]:
        result = self._git.attempt("grep", "-z", "-n", "-I", "--no-color", "--no-column", "-E", pattern, "HEAD", "--")
        if result.returncode > 1:
            raise Six6Error(f"git grep failed: {complaint(result)}")
        found = re.findall(r"HEAD:([^\0]*)\0(\d+)\0(.*)", result.stdout.decode(errors="replace"))
        return [(path, int(line), text) for path, line, text in found]
