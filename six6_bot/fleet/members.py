"""Gives each member of a fleet an ordinary run, in a process of its own that never sees the App's key."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from six6_bot.fleet.results import MemberBriefLine, MemberResult
from six6_bot.github.app import App
from six6_bot.github.connection import connect
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.ports import Deadline
from six6_bot.store.branch.backends import BRANCH
from six6_bot.store.branch.git import Git, error_message, with_token
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import outside_line

_JOB_SECONDS = 50 * 60
_GRACE_SECONDS = 120
"""How long after its own deadline a member's run is killed."""
_SECONDS_PER_HOUR = 3600
_MAX_FAILURE_LENGTH = 400
_HUB_ONLY_VARIABLES = (
    "SIX6_APP_ID",
    "SIX6_APP_KEY",
    "SIX6_SECRETS",
    "SIX6_WORKFLOW_TOKEN",
    "GITHUB_STEP_SUMMARY",
    "GITHUB_OUTPUT",
    "GITHUB_WORKFLOW_REF",
)


@dataclass(frozen=True)
class Hub:
    """The repository from which the members are run."""

    app: App
    api_url: str
    server: str
    root: Path
    """Its checkout, which holds the personas and the settings that members inherit."""
    variables: Mapping[str, str] = field(repr=False)
    is_public: bool
    live: bool
    seconds_per_run: float

    def run_members(self, repos: list[str], now: datetime) -> Iterator[MemberResult]:
        """Runs one repository after another, and yields each result. A failure stops no other run."""
        deadline = Deadline(_JOB_SECONDS)
        for repo in _rotated_by_hour(repos, now):
            try:
                if deadline.left < self.seconds_per_run / 2:
                    raise Six6Error("Its job ran out of time before its turn", "Lower `fleet.per_job`.")
                result = self._run_member(repo)
            except (Six6Error, OSError) as error:
                result = MemberResult(repo=repo, failure=outside_line(str(error)))
            yield result

    def _run_member(self, repo: str) -> MemberResult:
        grant = self.app.grant(repo)
        if self.is_public and connect(self.api_url, grant.token).repository(repo).private:
            raise Six6Error("It is private, and this hub's logs are public", "Make the hub private.")
        inherited = {name: value for name, value in self.variables.items() if name not in _HUB_ONLY_VARIABLES}
        member_variables = {
            "GITHUB_REPOSITORY": repo,
            "GITHUB_TOKEN": grant.token,
            "SIX6_HUB": str(self.root),
            "SIX6_CAN_RERUN": str(grant.permissions.get("actions") == "write"),
        }
        with tempfile.TemporaryDirectory() as folder:
            git = Git(Path(folder), with_token(inherited, grant.token, self.server))
            clone = git.attempt("clone", "--quiet", "--depth=50", "--", f"{self.server}/{repo}.git", "checkout")
            if clone.returncode:
                raise Six6Error(f"It cannot be cloned: {error_message(clone)}")
            process = self._run_six6(Path(folder, "checkout"), Path(folder, "mind"), inherited | member_variables)
        return _result_of(process, repo, f"{self.server}/{repo}/tree/{BRANCH}")

    def _run_six6(
        self, checkout: Path, base_dir: Path, variables: dict[str, str]
    ) -> subprocess.CompletedProcess[bytes]:
        # -P keeps the checkout off the import path, where its files could stand in for our libraries.
        command = [sys.executable, "-P", "-m", "six6_bot", "run", "--json", "--base-dir", str(base_dir)]
        if self.live:
            command.append("--live")
        timeout = self.seconds_per_run + _GRACE_SECONDS
        try:
            return subprocess.run(
                command, cwd=checkout, env=variables, capture_output=True, timeout=timeout, check=False
            )
        except subprocess.TimeoutExpired:
            raise Six6Error("Its run did not end in time", "The next run goes on from its last push.") from None


def _rotated_by_hour(repos: list[str], now: datetime) -> list[str]:
    """Starts the list at another repository each hour, so that it is not always the same ones that lack time."""
    hour = int(now.timestamp() // _SECONDS_PER_HOUR)
    first = hour % len(repos)
    return repos[first:] + repos[:first]


def _result_of(process: subprocess.CompletedProcess[bytes], repo: str, state_url: str) -> MemberResult:
    """Reads what `six6 run --json` printed. A run that failed may still have printed its brief."""
    result = MemberResult(repo=repo, page=state_url)
    if process.returncode:
        result.failure = _failure_of(process)
    if process.stdout.strip():
        brief = json.loads(process.stdout)
        result.tally = brief["headline"].partition(": ")[2]
        for heading, lines in brief["sections"].items():
            for line in lines:
                text = f"{line['text']} {line['next_step']}".strip()
                link = line["links"][0] if line["links"] else ""
                result.lines.append(MemberBriefLine(heading=heading, text=text, link=link))
    return result


def _failure_of(process: subprocess.CompletedProcess[bytes]) -> str:
    """Returns six6's own error message, or else the last line of a crash, or else the exit status."""
    stderr = process.stderr.decode(errors="replace")
    own_message = stderr.partition("six6: ")[2]
    last_line = stderr.strip().rpartition("\n")[2]
    failure = own_message or last_line or f"It ended with status {process.returncode}."
    return shorten(outside_line(failure), _MAX_FAILURE_LENGTH)
