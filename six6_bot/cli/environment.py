"""Where the command finds itself: the one reader of the environment."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from six6_bot.adapters.git import Git
from six6_bot.adapters.state_backends import BRANCH, SpareCopy, StateBranch
from six6_bot.protocol.base import time_of
from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.ports import StateBackend
from six6_bot.protocol.settings import Settings, repository
from six6_bot.store.disk import Store, write_atomically
from six6_bot.store.migrations import migrate
from six6_bot.store.settings_file import load_settings
from six6_bot.text.inert import one_line
from six6_bot.text.redact import keep_secret

if TYPE_CHECKING:
    from six6_bot.adapters.app import App, Grant

_SECRET_NAME = re.compile(r"(?:^|_)(?:TOKEN|SECRET|PASSWORD|API_KEY|PRIVATE_KEY|APP_KEY)$")


class Environment:
    def __init__(self, base_dir: Path | None, *, live: bool = False) -> None:
        self.variables = dict(os.environ)
        for name, value in re.findall(r"(?m)^\s*([A-Z][A-Z0-9_]*)=(.*)$", self.variables.get("SIX6_SECRETS", "")):
            keep_secret(self.variables.setdefault(name, value.strip()))
        for name, value in self.variables.items():
            if _SECRET_NAME.search(name):
                keep_secret(value.strip())
        self._app_key = self.variables.pop("SIX6_APP_KEY", "").strip()
        self.live = live
        self._flag = base_dir
        top = Git(Path.cwd(), self.variables).ask("rev-parse", "--show-toplevel")
        self.in_checkout = bool(top)
        self.root = Path(top) if top else Path.cwd()
        self.git = Git(self.root, self.variables)
        chosen = base_dir or self.variable("SIX6_BASE_DIR")
        self.chose_base_dir = bool(chosen)
        self.base_dir = Path(chosen).expanduser().absolute() if chosen else self.root / ".six6"
        if self.base_dir.exists() and not self.base_dir.is_dir():
            raise UsageError(f"{self.base_dir} is not a folder", "Name a folder with --base-dir.")
        self.store = Store(self.base_dir / "live" if live else self.base_dir)
        self.api_url = self.variable("GITHUB_API_URL") or "https://api.github.com"
        self.server = (self.variable("GITHUB_SERVER_URL") or "https://github.com").rstrip("/")

    def variable(self, name: str) -> str:
        return self.variables.get(name, "").strip()

    @cached_property
    def settings(self) -> Settings:
        own = load_settings(self.root)
        return own if self.hub == self.root else own.under(load_settings(self.hub))

    @property
    def hub(self) -> Path:
        """The checkout that holds the personas. In a fleet it is not the repository's own."""
        return Path(self.variable("SIX6_HUB") or self.root)

    @cached_property
    def app(self) -> "App | None":
        app_id = self.variable("SIX6_APP_ID")
        if bool(app_id) != bool(self._app_key):
            missing = "SIX6_APP_KEY" if app_id else "SIX6_APP_ID"
            raise UsageError(f"The GitHub App is only partly set up: {missing} is missing", "Set both, or neither.")
        if not app_id:
            return None
        from six6_bot.adapters.app import App  # Half a second that a run with no App need not pay.

        return App(self.api_url, app_id, self._app_key)

    @cached_property
    def grant(self) -> "Grant | None":
        return self.app.grant(self.repo) if self.app and self.repo else None

    @property
    def has_credentials(self) -> bool:
        return bool(self.variable("GITHUB_TOKEN") or (self.app and self.repo))

    @property
    def token(self) -> str:
        return self.grant.token if self.grant else self.variable("GITHUB_TOKEN")

    def summarise(self, markdown: str) -> None:
        """Adds to the job's summary, on Actions."""
        self._add_to("GITHUB_STEP_SUMMARY", markdown)

    def output(self, name: str, value: str) -> None:
        self._add_to("GITHUB_OUTPUT", f"{name}={value}\n")

    def _add_to(self, variable: str, text: str) -> None:
        if path := self.variable(variable):
            with Path(path).open("a", encoding="utf-8") as file:
                file.write(text)

    @cached_property
    def now(self) -> datetime:
        given = self.variable("SIX6_NOW")
        moment = time_of(given) if given else datetime.now(UTC)
        if moment is None:
            raise UsageError(f"SIX6_NOW is not a time: {given}", "Write it like 2026-01-31T09:00:00Z, or unset it.")
        return moment.replace(microsecond=0)

    @cached_property
    def origin(self) -> str:
        url = (self.in_checkout and self.git.ask("remote", "get-url", "origin")) or ""
        return str(self.root / url) if url and ":" not in url else url

    @cached_property
    def repo(self) -> str:
        """The home repository on GitHub, if there is one."""
        if named := self.variable("GITHUB_REPOSITORY"):
            try:
                return repository(named)
            except ValueError as error:
                raise UsageError(f"GITHUB_REPOSITORY: {error}") from None
        host = re.escape(urlsplit(self.server).hostname or "")
        found = re.search(rf"(?:@|//){host}(?::\d+)?[:/]([\w-]+/[\w.-]+?)(?:\.git)?/?$", self.origin)
        return found[1] if found else ""

    @cached_property
    def backend(self) -> StateBackend:
        if not self.live:
            return SpareCopy(self.store.root)
        if not self.origin and not self.repo:
            raise UsageError(
                "--live needs the repository that holds the state", "Run it in a clone of that repository."
            )
        remote = self.origin or f"{self.server}/{self.repo}.git"
        self.store.lazy_files = branch = StateBranch(self.store.root, remote, self.variables, self.token, self.server)
        return branch

    @contextmanager
    def locked(self) -> Iterator[Store]:
        if not self.base_dir.exists() or not (self.chose_base_dir or (self.base_dir / ".gitignore").exists()):
            # A folder that ignores itself stays out of `git status` without a change to the user's files.
            write_atomically(self.base_dir / ".gitignore", b"*\n")
        with self.store.locked(self.settings.deadline.total_seconds()):
            yield self.store

    @contextmanager
    def looking(self) -> Iterator[Store]:
        """The latest state, for a command that only reads. It creates no local mind."""
        if not self.live and not self.base_dir.exists():
            yield self.store
            return
        with self.locked() as store:
            self.backend.refresh()
            migrate(store)  # Only in memory, since nothing here commits.
            yield store

    @property
    def page(self) -> str:
        """Where the home repository is on the web."""
        return self.repo and f"{self.server}/{self.repo}"

    @property
    def state_page(self) -> str:
        """Where the live mind's files are on the web."""
        return f"{self.page}/blob/{BRANCH}" if self.live and self.repo else ""

    @property
    def person(self) -> str:
        """Who is typing, as far as that can be known."""
        return one_line(self.variable("GITHUB_ACTOR") or self.git.ask("config", "user.name") or "the owner")

    @property
    def command(self) -> str:
        """How this user can call the program again."""
        called, on_path = Path(sys.argv[0]), shutil.which("six6")
        if called.name != "six6" or (on_path and called.exists() and called.samefile(on_path)):
            return "six6"
        return shlex.quote(shown(called))

    @property
    def flag(self) -> str:
        return f" --base-dir {shlex.quote(shown(self.base_dir))}" if self._flag else ""


def shown(path: Path) -> str:
    path = path.absolute()
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
