"""Runs a command that the owner listed: no shell, no input, a clean environment, and limits on time and output."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.ports import run_with_timeout

_MOST_OUTPUT = 65_536


@dataclass(frozen=True)
class Commands:
    folder: Path
    variables: Mapping[str, str]

    def __call__(self, arguments: Sequence[str], passed: Sequence[str], seconds: float) -> str:
        environment = {name: self.variables[name] for name in ("PATH", *passed) if name in self.variables}
        try:
            process = subprocess.Popen(
                arguments,
                cwd=self.folder,
                env={"LC_ALL": "C.UTF-8"} | environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise Six6Error(
                f"`{arguments[0]}` cannot be started ({cause})", "Check `run`, and that it is installed."
            ) from None
        try:
            output, status = run_with_timeout(seconds, lambda: _collect(process))
        except TimeoutError:
            raise Six6Error(f"`{arguments[0]}` did not end in {seconds:.0f} seconds", "Raise its `timeout`.") from None
        finally:
            _end(process)
        if status:
            raise Six6Error(f"`{arguments[0]}` ended with status {status}: {output.strip()[-200:]}".rstrip(": "))
        return output


def _collect(process: subprocess.Popen[bytes]) -> tuple[str, int]:
    assert process.stdout is not None
    with process.stdout as stream:
        output = stream.read(_MOST_OUTPUT + 1)
    if len(output) > _MOST_OUTPUT:
        raise Six6Error(f"It printed more than {_MOST_OUTPUT // 1024} kB", "Make it print less.")
    return output.decode(errors="replace"), process.wait()


def _end(process: subprocess.Popen[bytes]) -> None:
    """With whatever it started, which is why it has a process group of its own."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
    process.wait()
