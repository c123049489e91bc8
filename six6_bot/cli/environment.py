"""What a command finds around it: the variables, the checkout, the credentials and the mind's folder."""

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

from six6_bot.cli.local_page import kept_current
from six6_bot.cli.output import display_path, print_message
from six6_bot.protocol.base import time_of
from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.ports import StateBackend
from six6_bot.protocol.settings import Settings, repository
from six6_bot.recall.meaning import Meaning
from six6_bot.replay.folder import end_of_replay, holds_replay
from six6_bot.rules import built_in_names, names_that_can_be_disabled
from six6_bot.runtime.migrations import migrate
from six6_bot.store.branch.backends import BRANCH, LocalFolderBackend, StateBranch
from six6_bot.store.branch.git import Git
from six6_bot.store.config_files import read_config
from six6_bot.store.disk import Store, write_atomically
from six6_bot.store.files import HEALTH, THOUGHTS_FOLDER
from six6_bot.store.settings_file import SETTINGS_FILE, load_settings, parse_settings
from six6_bot.store.unreadable import unreadable_notices
from six6_bot.text.inert import one_line
from six6_bot.text.redact import register_secret
from six6_bot.text.redact.secret_values import is_scrambled

if TYPE_CHECKING:
    from six6_bot.github.app import App, Grant

_SECRET_NAME = re.compile(r"(?:^|_)(?:TOKEN|SECRET|PASSWORD|API_KEY|PRIVATE_KEY|APP_KEY)$")
_ASSIGNMENT_LINE = re.compile(r"(?m)^[^\S\n]*([A-Z][A-Z0-9_]*)=(.*)$")


class Environment:
    """The one reader of environment variables. Whatever takes time or can fail is worked out when first needed."""

    def __init__(self, base_dir: Path | None, *, live: bool = False, settings_file: Path | None = None) -> None:
        self.live = live
        self._settings_file = settings_file
        self.variables = _read_variables()
        # Taken out of the variables, so that no child process gets it.
        self._app_key = self.variables.pop("SIX6_APP_KEY", "").strip()
        self.api_url = self.variable("GITHUB_API_URL") or "https://api.github.com"
        self.server = (self.variable("GITHUB_SERVER_URL") or "https://github.com").rstrip("/")

        checkout_root = Git(Path.cwd(), self.variables).ask("rev-parse", "--show-toplevel")
        self.in_checkout = bool(checkout_root)
        self.root = Path(checkout_root) if checkout_root else Path.cwd()
        self.git = Git(self.root, self.variables)

        self._has_base_dir_option = base_dir is not None
        named_dir = base_dir or self.variable("SIX6_BASE_DIR")
        self.user_named_base_dir = bool(named_dir)
        self.base_dir = Path(named_dir).expanduser().absolute() if named_dir else self.root / ".six6"
        if self.base_dir.exists() and not self.base_dir.is_dir():
            raise UsageError(f"{self.base_dir} is not a folder", "Name a folder with --base-dir.")
        self.store = Store(self.base_dir / "live" if live else self.base_dir)

    def variable(self, name: str) -> str:
        """Returns a variable without the space around it, or "" if it is not set."""
        return self.variables.get(name, "").strip()

    @cached_property
    def now(self) -> datetime:
        """The time of this command: SIX6_NOW, or else the clock."""
        given = self.variable("SIX6_NOW")
        moment = time_of(given) if given else datetime.now(UTC)
        if moment is None:
            raise UsageError(f"SIX6_NOW is not a time: {given}", "Write it like 2026-01-31T09:00:00Z, or unset it.")
        return moment.replace(microsecond=0)

    @cached_property
    def settings(self) -> Settings:
        """The checkout's settings. Those of a fleet's member are combined with its hub's."""
        if self.hub_root == self.root:
            return self._own_settings(names_that_can_be_disabled())
        hub = load_settings(self.hub_root, names_that_can_be_disabled(), built_in_names())
        return self._own_settings(names_that_can_be_disabled() + [rule.name for rule in hub.rules.own]).under(hub)

    def _own_settings(self, rule_names: list[str]) -> Settings:
        path = self._settings_file
        if path is None:
            return load_settings(self.root, rule_names, built_in_names())
        if not path.is_file():
            raise UsageError(f"{path} is not a file", f"Give --settings a file in the form of {SETTINGS_FILE}.")
        return parse_settings(read_config(path, path), str(path), rule_names, built_in_names())

    @cached_property
    def meaning(self) -> Meaning:
        """The embedding model, which is loaded only when it is first used."""
        return Meaning(self.settings.models, self.hub_root)

    @property
    def started_by(self) -> str:
        """The person who started this repository's workflow by hand or set its schedule, or "".

        Both need write access. On any other event the actor can be anyone, and in a fleet it is the hub's.
        """
        actor = self.variable("GITHUB_ACTOR")
        is_by_choice = self.variable("GITHUB_EVENT_NAME") in ("workflow_dispatch", "schedule")
        if not is_by_choice or actor.endswith("[bot]") or self.variable("SIX6_HUB"):
            return ""
        return actor

    @property
    def is_in_home_workflow(self) -> bool:
        """Whether this is a job of one of the home repository's own workflows, and not of a fleet's hub."""
        return self.variable("GITHUB_WORKFLOW_REF").lower().startswith(f"{self.repo.lower()}/")

    @property
    def run_id(self) -> int:
        """The id of this run on Actions, or 0."""
        given = self.variable("GITHUB_RUN_ID")
        return int(given) if given.isdecimal() else 0

    @property
    def hub_root(self) -> Path:
        """The checkout that holds the personas. In a fleet it is not the repository's own."""
        return Path(self.variable("SIX6_HUB") or self.root)

    @cached_property
    def origin(self) -> str:
        """The address of the checkout's remote `origin`, or "". A relative path is made absolute."""
        url = (self.in_checkout and self.git.ask("remote", "get-url", "origin")) or ""
        return str(self.root / url) if url and ":" not in url else url

    @cached_property
    def repo(self) -> str:
        """The home repository on GitHub as `owner/name`, or "" if there is none."""
        named = self.variable("GITHUB_REPOSITORY")
        if named:
            try:
                return repository(named)
            except ValueError as error:
                raise UsageError(f"GITHUB_REPOSITORY: {error}") from None
        host = re.escape(urlsplit(self.server).hostname or "")
        match = re.search(rf"(?:@|//){host}(?::\d+)?[:/](?P<repo>[\w-]+/[\w.-]+?)(?:\.git)?/?$", self.origin)
        return match["repo"] if match else ""

    @property
    def repo_url(self) -> str:
        """The home repository's address on the web, or ""."""
        return f"{self.server}/{self.repo}" if self.repo else ""

    @property
    def state_url(self) -> str:
        """The address of the live mind's files on the web, or ""."""
        return f"{self.repo_url}/blob/{BRANCH}" if self.live and self.repo else ""

    @property
    def thoughts_url(self) -> str:
        """The address at which GitHub lists the live mind's thoughts, or ""."""
        return f"{self.repo_url}/commits/{BRANCH}/{THOUGHTS_FOLDER.rstrip('/')}" if self.repo else ""

    @cached_property
    def app(self) -> "App | None":
        """The GitHub App that the bot acts as, if one is set up."""
        app_id = self.variable("SIX6_APP_ID")
        if not app_id and not self._app_key:
            return None
        if not app_id or not self._app_key:
            missing = "SIX6_APP_KEY" if app_id else "SIX6_APP_ID"
            raise UsageError(f"The GitHub App is only partly set up: {missing} is missing", "Set both, or neither.")
        from six6_bot.github.app import App  # Half a second that a run with no App need not pay.

        return App(self.api_url, app_id, self._app_key)

    @cached_property
    def grant(self) -> "Grant | None":
        """The App's token and permissions for the home repository."""
        return self.app.grant(self.repo) if self.app and self.repo else None

    @property
    def has_credentials(self) -> bool:
        """Whether a token can be had. Unlike `token`, this makes no request."""
        return bool(self.variable("GITHUB_TOKEN") or (self.app and self.repo))

    @property
    def token(self) -> str:
        """The App's token, or else GITHUB_TOKEN, or else ""."""
        return self.grant.token if self.grant else self.variable("GITHUB_TOKEN")

    @cached_property
    def backend(self) -> StateBackend:
        """What keeps the mind's history: the state branch with `--live`, and a spare copy without."""
        if not self.live:
            return LocalFolderBackend(self.store.root)
        if not self.origin and not self.repo:
            remedy = "Run it in a clone of that repository."
            raise UsageError("--live needs the repository that holds the state", remedy)
        remote = self.origin or f"{self.server}/{self.repo}.git"
        branch = StateBranch(self.store.root, remote, self.variables, self.token, self.server, self.settings.zone)
        self.store.lazy_files = branch
        return branch

    def create_base_dir(self) -> None:
        """Creates the mind's folder if there is none."""
        # A folder that ignores itself stays out of `git status` without a change to the user's files.
        gitignore = self.base_dir / ".gitignore"
        default_dir_lacks_it = not self.user_named_base_dir and not gitignore.exists()
        if not self.base_dir.exists() or default_dir_lacks_it:
            write_atomically(gitignore, b"*\n")

    @contextmanager
    def locked(self) -> Iterator[Store]:
        """Holds the mind's lock, and creates its folder if there is none."""
        self.create_base_dir()
        with self.store.locked(self.settings.deadline.total_seconds()), kept_current(self):
            yield self.store

    @contextmanager
    def latest_state(self) -> Iterator[Store]:
        """Holds the lock, with the state fetched and migrated. The migration is saved only if the caller commits."""
        with self.locked() as store:
            self.backend.refresh()
            migrate(store)
            yield store

    @contextmanager
    def state_for_reading(self) -> Iterator[Store]:
        """Gives the latest state to a command that only reads. It creates no local mind.

        Afterwards it names the files that could not be read, since the command's result lacks what is in them.
        """
        if not self.live and not self.base_dir.exists():
            yield self.store
            return
        with self.latest_state() as store:
            try:
                yield store
            finally:
                for notice in unreadable_notices(store):
                    print_message(str(notice))

    @property
    def present(self) -> datetime:
        """The time that a report on the state takes as now. For a replay's folder that is the time of its last run."""
        if holds_replay(self.base_dir):
            times = (end_of_replay(self.base_dir), time_of(HEALTH.load(self.store).updated_at))
            return max(filter(None, times), default=self.now)
        return self.now

    @property
    def has_job_summary(self) -> bool:
        """Whether this is a job on Actions that shows a summary."""
        return bool(self.variable("GITHUB_STEP_SUMMARY"))

    def add_to_job_summary(self, markdown: str) -> None:
        """Adds to the job's summary on Actions, and does nothing elsewhere."""
        self._append_to_file_named_by("GITHUB_STEP_SUMMARY", markdown)

    def set_step_output(self, name: str, value: str) -> None:
        """Sets an output of the step on Actions, and does nothing elsewhere."""
        self._append_to_file_named_by("GITHUB_OUTPUT", f"{name}={value}\n")

    def _append_to_file_named_by(self, variable: str, text: str) -> None:
        path = self.variable(variable)
        if path:
            with Path(path).open("a", encoding="utf-8") as file:
                file.write(text)

    @property
    def user_name(self) -> str:
        """Who is typing, as far as that can be known."""
        return one_line(self.variable("GITHUB_ACTOR") or self.git.ask("config", "user.name") or "the owner")

    @property
    def program(self) -> str:
        """What this user types to start the program: `six6`, or its path if PATH does not lead to this copy."""
        started_as = Path(sys.argv[0])
        if started_as.name != "six6":
            return "six6"
        on_path = shutil.which("six6")
        if on_path and started_as.exists() and started_as.samefile(on_path):
            return "six6"
        return shlex.quote(display_path(started_as))

    @property
    def base_dir_option(self) -> str:
        """What a suggested command must end with to reach this mind, with its leading space, or ""."""
        if not self._has_base_dir_option:
            return ""
        return f" --base-dir {shlex.quote(display_path(self.base_dir))}"


def _read_variables() -> dict[str, str]:
    """Returns the process's variables and the NAME=VALUE lines of SIX6_SECRETS, and has every secret masked."""
    variables = dict(os.environ)
    for name, value in _ASSIGNMENT_LINE.findall(variables.get("SIX6_SECRETS", "")):
        variables[name] = variables.get(name) or value.strip()  # An input that was not given is an empty variable.
        register_secret(variables[name])
    for name, value in variables.items():
        if _SECRET_NAME.search(name):
            register_secret(value.strip())
    for address in variables.get("SIX6_NOTIFY", "").split():
        # A service's own form of an address has the same token in it.
        for secret in [address, *filter(is_scrambled, re.findall(r"[\w-]+", address))]:
            register_secret(secret)
    return variables
