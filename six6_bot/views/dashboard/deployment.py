"""What the dashboard needs to know that is not in the state: where the bot runs, and how its user reaches it."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path

from six6_bot.protocol.health import Check
from six6_bot.store.last_run import LastRun


@dataclass
class Deployment:
    """A live bot is reached by comments, and a local one by shell commands, which need the program and the folders."""

    project: str = ""
    """What to call a mind that has not read anything yet."""
    is_live: bool = False
    is_replay: bool = False
    repo_url: str = ""
    thoughts_url: str = ""
    """Where GitHub lists the commits that are thoughts."""
    program: str = "six6"
    working_folder: Path | None = None
    """Where commands must be typed, since the settings and the repository are found from there."""
    base_dir: str = ""
    """The value for `--base-dir`, unless the mind is in the default place."""
    home_folder: Path | None = None
    last_run: LastRun | None = None
    checks: list[Check] = field(default_factory=list)
    """What was found wrong while the page was being made."""

    def command(self, *words: object) -> str:
        """Returns the comment or the shell command that says these words to this bot, ready to be pasted."""
        arguments = [str(word) for word in words]
        if self.is_live:
            return " ".join(["/six6", *arguments])
        if self.base_dir:
            arguments += ["--base-dir", self.base_dir]
        command = f"{self.program} {shlex.join(arguments)}"
        if self.working_folder is None:
            return command
        return f"cd {self._for_a_shell(self.working_folder)} && {command}"

    def _for_a_shell(self, folder: Path) -> str:
        """Quotes a folder. `~` keeps it short, and keeps the account's name out of a page that may be passed on."""
        if folder == self.home_folder:
            return "~"
        if self.home_folder and folder.is_relative_to(self.home_folder):
            return "~/" + shlex.quote(folder.relative_to(self.home_folder).as_posix())
        return shlex.quote(str(folder))
