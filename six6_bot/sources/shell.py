"""Runs a command that the owner listed: no shell, no input, a clean environment, and limits on time and output."""

import os
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.ports import run_with_timeout
from six6_bot.protocol.settings import Command
from six6_bot.text.inert import outside_line

_MOST_OUTPUT_BYTES = 65_536
_LONGEST_OUTPUT_IN_ERROR = 200


@dataclass(frozen=True)
class CommandRunner:
    """Runs the owner's commands in one folder."""

    folder: Path
    variables: Mapping[str, str]

    def __call__(self, command: Command, seconds: float) -> str:
        """Returns what the command printed, or raises. Of the variables it gets PATH, and those in its `env`."""
        program = command.run[0]
        process = self._start(command)
        try:
            output, status = run_with_timeout(seconds, lambda: _output_and_status(process))
        except TimeoutError:
            raise Six6Error(f"`{program}` did not end in {seconds:.0f} seconds", "Raise its `timeout`.") from None
        finally:
            _kill_with_children(process)
        if status != 0:
            last_output = outside_line(output)[-_LONGEST_OUTPUT_IN_ERROR:]
            raise Six6Error(f"`{program}` ended with status {status}: {last_output}".rstrip(": "))
        return output

    def _start(self, command: Command) -> subprocess.Popen[bytes]:
        environment = {name: self.variables[name] for name in ("PATH", *command.env) if name in self.variables}
        try:
            return subprocess.Popen(
                command.run,
                cwd=self.folder,
                env={"LC_ALL": "C.UTF-8"} | environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            message = f"`{command.run[0]}` cannot be started ({cause})"
            raise Six6Error(message, "Check `run`, and that it is installed.") from None


def _output_and_status(process: subprocess.Popen[bytes]) -> tuple[str, int]:
    """Reads the process's output to its end, and waits for its exit status."""
    assert process.stdout is not None
    with process.stdout as stream:
        output = stream.read(_MOST_OUTPUT_BYTES + 1)
    if len(output) > _MOST_OUTPUT_BYTES:
        raise Six6Error(f"It printed more than {_MOST_OUTPUT_BYTES // 1024} kB", "Make it print less.")
    return output.decode(errors="replace"), process.wait()


def _kill_with_children(process: subprocess.Popen[bytes]) -> None:
    """Ends the process and whatever it started, which is why it has a process group of its own."""
    with suppress(ProcessLookupError, PermissionError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()
    process.wait()
