"""Runs git, and says why a command has failed."""

import base64
import re
import signal
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from six6_bot.protocol.errors import Six6Error
from six6_bot.store.disk_faults import FOLDER_REMEDY, disk_remedy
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
        return FOLDER_REMEDY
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
