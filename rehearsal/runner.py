"""Executes a workflow file with act, on this machine and with no container."""

import json
import os
import re
import socket
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.fakes.deployment import CLEAN
from tests.fakes.github import TOKEN

HEAD = Path(__file__).parents[1]
PIN = "owner/six6-bot@" + "5a" * 20
"""Where an installed workflow gets the action. act is told that this is `HEAD`."""
_STAND_INS = Path(__file__).parent / "stand-ins"
_TIMEOUT_SECONDS = 300


def kit():
    """Returns the folder in which rehearsal/run has installed its tools."""
    return Path(os.environ["REHEARSAL_KIT"])


def is_isolated():
    """Returns whether loopback is the only network."""
    return [name for _, name in socket.if_nameindex()] == ["lo"]


@dataclass
class WorkflowResult:
    """How a workflow ended, and what its steps printed."""

    code: int
    jobs: dict[str, str]
    """The result of each job, by its name."""
    log: str


class Runner:
    """Stands in for GitHub Actions, with a repository's variables and secrets."""

    def __init__(self, folder, origins, uv_cache):
        self.folder = folder
        self.origins = origins
        self.github = origins.github
        self._uv_cache = uv_cache
        self.artifacts = folder / "artifacts"
        self.artifacts.mkdir(parents=True)
        self.variables = {}
        self.secrets = {"GITHUB_TOKEN": TOKEN}

    def run(self, project, workflow, event="schedule", payload=None, *, code=0, job=""):
        """Executes one of a project's workflows, or only its job `job`, and checks act's exit code."""
        assert is_isolated(), "act probes an outside address when it starts. Use rehearsal/run."
        command = self._command(project, workflow, event, payload or {}, job)
        # act hands its own environment to every step, so it gets none of the user's.
        environment = CLEAN | {
            "HOME": str(self.folder),
            "PATH": f"{_STAND_INS / 'bin'}:{CLEAN['PATH']}",
            "ACT_DISABLE_VERSION_CHECK": "1",
        }
        process = subprocess.run(
            command, cwd=project.checkout, env=environment, capture_output=True, text=True, timeout=_TIMEOUT_SECONDS
        )
        result = _read_result(process)
        assert result.code == code, result.log
        return result

    def _command(self, project, workflow, event, payload, job):
        """Returns act's command line."""
        path = project.checkout / ".github" / "workflows" / workflow
        command = ["act", event, "--workflows", path, "--eventpath", self._write_event(project, payload)]
        command += ["--platform=ubuntu-latest=-self-hosted", "--container-daemon-socket=-", "--no-cache-server"]
        command += ["--no-skip-checkout", f"--job={job}", "--json", "--verbose"]  # A skip is logged only if verbose.
        values_by_flag = {
            "--local-repository": _replacements(path),
            "--env": self._environment(project, workflow),
            "--var": self.variables,
            "--secret": self.secrets,
        }
        for flag, values in values_by_flag.items():
            for name, value in values.items():
                command += [flag, f"{name}={value}"]
        return command

    def _write_event(self, project, payload):
        path = self.folder / "event.json"
        path.write_text(json.dumps({"repository": {"full_name": project.name, "default_branch": "main"}} | payload))
        return path

    def _environment(self, project, workflow):
        return {
            "GITHUB_REPOSITORY": project.name,
            "GITHUB_WORKFLOW_REF": f"{project.name}/.github/workflows/{workflow}@refs/heads/main",  # act sets none.
            "GITHUB_SERVER_URL": self.origins.url,
            "GITHUB_API_URL": self.github.url,
            "SIX6_NOW": self.github.clock.tick(),
            "UV_CACHE_DIR": self._uv_cache,
            "REHEARSAL_KIT": kit(),
            "REHEARSAL_ARTIFACTS": self.artifacts,
        }


def _replacements(workflow):
    """Returns the local folder for each action that a workflow uses.

    It reads the files, so a new pin needs no change here.
    """
    used = re.findall(r"uses: (\S+/(\S+)@\S+)", workflow.read_text() + (HEAD / "action.yml").read_text())
    folders = {pin: HEAD if pin == PIN else _STAND_INS / name for pin, name in used}
    missing = [pin for pin, folder in folders.items() if not folder.is_dir()]
    assert not missing, f"Add a folder to rehearsal/stand-ins for {missing}"
    return folders


def _read_result(process):
    """Reads the jobs' results, the steps' output and the errors from act's JSON log."""
    output = process.stdout + process.stderr
    entries = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    jobs = {}
    messages = []
    for entry in entries:
        if "jobResult" in entry:
            job_name = entry["job"].partition("/")[2].strip()
            jobs[job_name] = entry["jobResult"]
        if entry.get("raw_output") or entry["level"] in ("error", "fatal"):
            messages.append(entry["msg"].rstrip())
    # A carriage return marks a progress bar.
    log = "\n".join(message for message in messages if "\r" not in message)
    return WorkflowResult(process.returncode, jobs, log or process.stderr)
