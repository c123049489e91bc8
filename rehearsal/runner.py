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
_SECONDS = 300


def kit():
    return Path(os.environ["REHEARSAL_KIT"])


def is_isolated():
    return [name for _, name in socket.if_nameindex()] == ["lo"]


@dataclass
class Outcome:
    code: int
    jobs: dict[str, str]
    """The result of each job, by its name."""
    log: str


class Runner:
    def __init__(self, folder, origins, uv_cache):
        self.folder, self.origins, self.github, self._uv_cache = folder, origins, origins.github, uv_cache
        self.artifacts = folder / "artifacts"
        self.artifacts.mkdir(parents=True)
        self.variables, self.secrets = {}, {"GITHUB_TOKEN": TOKEN}

    def run(self, project, workflow, event="schedule", payload=None, *, code=0, job=""):
        assert is_isolated(), "act probes an outside address when it starts. Use rehearsal/run."
        path = project.checkout / ".github" / "workflows" / workflow
        command = ["act", event, "--workflows", path, "--eventpath", self._event(project, payload or {})]
        command += ["--platform=ubuntu-latest=-self-hosted", "--container-daemon-socket=-", "--no-cache-server"]
        command += ["--no-skip-checkout", f"--job={job}", "--json", "--verbose"]  # A skip is logged only if verbose.
        for flag, values in {
            "--local-repository": _replacements(path),
            "--env": self._environment(project),
            "--var": self.variables,
            "--secret": self.secrets,
        }.items():
            command += [part for name, value in values.items() for part in (flag, f"{name}={value}")]
        # act hands its own environment to every step, so it gets none of the user's.
        own = {"HOME": str(self.folder), "PATH": f"{_STAND_INS / 'bin'}:{CLEAN['PATH']}"}
        own["ACT_DISABLE_VERSION_CHECK"] = "1"
        done = subprocess.run(
            command, cwd=project.checkout, env=CLEAN | own, capture_output=True, text=True, timeout=_SECONDS
        )
        outcome = _read(done)
        assert outcome.code == code, outcome.log
        return outcome

    def _event(self, project, payload):
        path = self.folder / "event.json"
        path.write_text(json.dumps({"repository": {"full_name": project.name, "default_branch": "main"}} | payload))
        return path

    def _environment(self, project):
        return {
            "GITHUB_REPOSITORY": project.name,
            "GITHUB_SERVER_URL": self.origins.url,
            "GITHUB_API_URL": self.github.url,
            "SIX6_NOW": self.github.clock.tick(),
            "UV_CACHE_DIR": self._uv_cache,
            "REHEARSAL_KIT": kit(),
            "REHEARSAL_ARTIFACTS": self.artifacts,
        }


def _replacements(workflow):
    """Read from the files, so that a new pin needs no change here."""
    used = re.findall(r"uses: (\S+/(\S+)@\S+)", workflow.read_text() + (HEAD / "action.yml").read_text())
    folders = {pin: HEAD if pin == PIN else _STAND_INS / name for pin, name in used}
    missing = [pin for pin, folder in folders.items() if not folder.is_dir()]
    assert not missing, f"Add a folder to rehearsal/stand-ins for {missing}"
    return folders


def _read(done):
    lines = [json.loads(line) for line in (done.stdout + done.stderr).splitlines() if line.startswith("{")]
    jobs = {line["job"].partition("/")[2].strip(): line["jobResult"] for line in lines if "jobResult" in line}
    told = [line["msg"].rstrip() for line in lines if line.get("raw_output") or line["level"] in ("error", "fatal")]
    log = "\n".join(text for text in told if "\r" not in text)
    return Outcome(done.returncode, jobs, log or done.stderr)
