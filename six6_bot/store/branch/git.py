"""Runs git, and reads the user's checkout with it."""

import base64
import re
import signal
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.ports import Commit, Diff, Ref
from six6_bot.store.disk_faults import disk_remedy
from six6_bot.text.redact import register_secret

_TIMEOUT_SECONDS = 120
_EXIT_NOT_FOUND = 127
_EXIT_TIMED_OUT = 124
# A hook that starts us sets these, and they would point every command at the user's repository.
_REPOSITORY_VARIABLES = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"}

_UNINFORMATIVE_LINES = ("hint:", "To ", "Done", "error: failed to push")
_LINE_PREFIX = re.compile(r"^(remote|fatal|error):|^!\t\S+")
_LONGEST_COMPLAINT = 500
_SERVER_LINES = ("remote:", "error: remote unpack failed", "!")
# Git gives no reason for these failed writes.
_FAILED_WRITE = re.compile(
    r"(?i)(?:unable to|failed to|couldn't|could not) write (?!.{0,200}(?:pipe|remote|connection))"
)
_FOLDER_FORBIDDEN = re.compile(r"insufficient permission for adding|\.git/.{0,300}: Permission denied")

_MOST_COMMITS_ON_FIRST_READ = 200
_MOST_PATCHES = 20
# These keep the user's git configuration from changing the output, or from running a program.
_SHOW_OPTIONS = (
    "--no-show-signature",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-renames",
    "--first-parent",
)
_COMMIT_FORMAT = "--format=%H%n%an%n%ct%n%s%n%b"
_REF_FORMAT = "--format=%(refname) %(creatordate:unix) %(subject)"


@dataclass(frozen=True)
class Git:
    """Runs git commands in one folder, with no prompts and with messages in English."""

    folder: Path
    environment: Mapping[str, str]

    def attempt(self, *arguments: str, stdin: str = "", **variables: str) -> subprocess.CompletedProcess[bytes]:
        """Runs a command and returns its result, whatever that is. `variables` are added to the environment."""
        environment = {name: value for name, value in self.environment.items() if name not in _REPOSITORY_VARIABLES}
        try:
            return subprocess.run(
                ["git", *arguments],
                cwd=self.folder,
                env=environment | {"GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"} | variables,
                input=stdin.encode(errors="surrogateescape"),
                capture_output=True,
                timeout=_TIMEOUT_SECONDS,
                check=False,
            )
        except FileNotFoundError:
            return subprocess.CompletedProcess(arguments, _EXIT_NOT_FOUND, b"", b"git is not installed")
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(arguments, _EXIT_TIMED_OUT, b"", b"git did not finish in time")

    def ask(self, *arguments: str) -> str | None:
        """Returns a command's output, stripped, or None if it fails."""
        result = self.attempt(*arguments)
        if result.returncode != 0:
            return None
        return result.stdout.decode(errors="replace").strip()

    def run(self, *arguments: str, stdin: str = "", errors: str = "replace", **variables: str) -> str:
        """Returns a command's output, or raises if it fails. `errors` says how to decode bytes that are not UTF-8."""
        result = self.attempt(*arguments, stdin=stdin, **variables)
        if result.returncode != 0:
            raise Six6Error(
                f"git {arguments[0]} failed in {self.folder}: {error_message(result)}", machine_remedy(result)
            )
        return result.stdout.decode(errors=errors)


def with_config(environment: Mapping[str, str], config: Mapping[str, str]) -> dict[str, str]:
    """Returns the environment with these git settings added to any that it already carries."""
    existing_count = int(environment.get("GIT_CONFIG_COUNT") or 0)
    variables = dict(environment)
    variables["GIT_CONFIG_COUNT"] = str(existing_count + len(config))
    for index, (key, value) in enumerate(config.items(), start=existing_count):
        variables[f"GIT_CONFIG_KEY_{index}"] = key
        variables[f"GIT_CONFIG_VALUE_{index}"] = value
    return variables


def with_token(environment: Mapping[str, str], token: str, server: str) -> dict[str, str]:
    """Returns the environment in which git sends the token to this server alone.

    Passed this way, the token is in no file and on no command line.
    """
    credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    register_secret(credentials)
    config = {}
    if token:
        config[f"http.{server}/.extraHeader"] = f"Authorization: Basic {credentials}"
    return with_config(environment, config)


def printed(result: subprocess.CompletedProcess[bytes]) -> str:
    """Returns all that a command printed, its complaints first."""
    return (result.stderr + result.stdout).decode(errors="replace")


def machine_remedy(result: subprocess.CompletedProcess[bytes]) -> str:
    """Returns the remedy if a command failed for a fault of a disk or of this machine, or else ""."""
    lines = result.stderr.decode(errors="replace").splitlines()
    from_server = "\n".join(line for line in lines if line.startswith(_SERVER_LINES))
    from_here = "\n".join(line for line in lines if not line.startswith(_SERVER_LINES))
    if remedy := disk_remedy(from_here):
        return remedy
    if disk_remedy(from_server):
        return "The disk or the memory of the server that holds `origin` is at fault: try later, or tell its owner."
    if _met_file_size_limit(result.returncode, from_here):
        return disk_remedy("File size limit exceeded")
    if _FOLDER_FORBIDDEN.search(from_here):
        return "Check that the folder can be read and written, or name another with --base-dir."
    if _FAILED_WRITE.search(from_here) and "Permission denied" not in from_here:
        return "Git could not write to the disk, which is most likely full: free some space on it."
    if result.returncode == _EXIT_NOT_FOUND:
        return "Install git."
    return ""


def _met_file_size_limit(returncode: int, complaints: str) -> bool:
    """Says whether git, or a program that it started, was killed for writing too large a file."""
    number = getattr(signal, "SIGXFSZ", None)  # Windows has no such signal.
    return number is not None and (returncode == -number or f"died of signal {number:d}" in complaints)


def error_message(result: subprocess.CompletedProcess[bytes]) -> str:
    """Returns what a failed command printed, on one line and without git's hints and prefixes."""
    lines = [line for line in printed(result).splitlines() if not line.startswith(_UNINFORMATIVE_LINES)]
    message = " ".join(_LINE_PREFIX.sub("", line).strip() for line in lines)
    return message.strip()[:_LONGEST_COMPLAINT]


class GitCheckout:
    """The user's working tree, which is only ever read."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self.folder = git.folder

    def tracked(self) -> list[str]:
        """Returns the paths of all tracked files."""
        return _null_terminated(self._git.run("ls-files", "-z"))

    def diff(self, sha: str) -> Diff | None:
        """Returns a commit's message and patches, or None if it is not in the history of HEAD or cannot be read."""
        # Any other object could be a stash, which holds files that were never committed.
        if not self.has(sha) or not self._is_ancestor_of_head(sha):
            return None
        try:
            return self._read_diff(sha)
        except Six6Error:
            return None  # A partial clone lacks the old files, and may have no credentials to fetch them.

    def _is_ancestor_of_head(self, sha: str) -> bool:
        return self._git.ask("merge-base", "--is-ancestor", sha, "HEAD") is not None

    def _read_diff(self, sha: str) -> Diff:
        paths = _null_terminated(self._show("--format=", "--name-only", "-z", sha, "--"))
        patches = {}
        for path in paths[:_MOST_PATCHES]:
            patch = self._show("--format=", sha, "--", f":(literal){path}")
            _header, hunk_marker, hunks = patch.partition("@@")
            patches[path] = hunk_marker + hunks
        message = self._show("--no-patch", "--format=%B", sha, "--")
        return Diff(message, patches)

    def _show(self, *arguments: str) -> str:
        return self._git.run("show", *_SHOW_OPTIONS, *arguments)

    def head(self) -> str | None:
        """Returns the commit that is checked out, or None if there is none."""
        return self._git.ask("rev-parse", "--verify", "--quiet", "HEAD")

    def head_time(self) -> datetime | None:
        """Returns when the commit that is checked out was made, or None if there is none."""
        seconds = self._git.ask("log", "-1", "--no-show-signature", "--format=%ct", "HEAD", "--")
        return datetime.fromtimestamp(int(seconds), UTC) if seconds else None

    def has(self, sha: str) -> bool:
        """Returns whether the repository has an object with this hash."""
        if not re.fullmatch(r"[0-9a-f]+", sha):
            return False
        return self._git.ask("cat-file", "-e", sha) is not None

    def is_shallow(self) -> bool:
        """Returns whether the clone lacks the older history."""
        return self._git.ask("rev-parse", "--is-shallow-repository") == "true"

    def commits(self, after: str | None, since: datetime) -> list[Commit]:
        """Returns the commits after a given one, or else the latest since a time: oldest first, without merges."""
        if after:
            selection = [f"{after}..HEAD"]
        else:
            selection = [f"--since={since.isoformat()}", f"-{_MOST_COMMITS_ON_FIRST_READ}", "HEAD"]
        options = ["-z", "--reverse", "--no-merges", "--no-show-signature", _COMMIT_FORMAT]
        log = self._git.run("log", *options, *selection, "--")
        return [_parse_commit(record) for record in log.split("\0") if record]

    def changed_files(self, shas: list[str]) -> dict[str, list[str]]:
        """Returns the paths that each of these commits changes, as far as its parent is in the clone."""
        options = ["--stdin", "-r", "-z", "--name-only", "--no-renames"]
        output = self._git.run("diff-tree", *options, stdin="".join(f"{sha}\n" for sha in shas)) if shas else ""
        paths_by_sha: dict[str, list[str]] = {sha: [] for sha in shas}
        paths: list[str] = []
        for entry in _null_terminated(output):
            if entry in paths_by_sha:
                paths = paths_by_sha[entry]
            else:
                paths.append(entry)
        return paths_by_sha

    def refs(self, not_merged_into: str = "") -> list[Ref]:
        """Returns the branches and tags, or only those that have commits which another ref lacks."""
        selection = [f"--no-merged={not_merged_into}"] if not_merged_into else []
        output = self._git.run(
            "for-each-ref", _REF_FORMAT, *selection, "refs/heads", "refs/remotes/origin", "refs/tags"
        )
        fields = re.findall(r"(?m)^(\S+) (\d+) (.*)$", output)
        return [Ref(name, datetime.fromtimestamp(int(seconds), UTC), subject) for name, seconds, subject in fields]

    def grep(self, pattern: str) -> list[tuple[str, int, str]]:
        """Returns the path, line number and text of each line at HEAD that matches the pattern."""
        result = self._git.attempt("grep", "-z", "-n", "-I", "--no-color", "--no-column", "-E", pattern, "HEAD", "--")
        if result.returncode > 1:  # 1 only means that nothing matched.
            raise Six6Error(f"git grep failed: {error_message(result)}")
        matches = re.findall(r"(?m)^HEAD:([^\0\n]*)\0(\d+)\0(.*)", result.stdout.decode(errors="replace"))
        return [(path, int(line), text) for path, line, text in matches]


def _null_terminated(output: str) -> list[str]:
    """Returns the entries that git printed with `-z`."""
    return output.split("\0")[:-1]


def _parse_commit(record: str) -> Commit:
    """Returns the commit that git printed in `_COMMIT_FORMAT`."""
    sha, author, timestamp, subject, body = record.split("\n", 4)
    return Commit(sha=sha, author=author, at=datetime.fromtimestamp(int(timestamp), UTC), subject=subject, body=body)
