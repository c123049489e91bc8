"""Builds a run from a place: the one maker of adapters."""

import uuid
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from six6_bot.adapters.git import GitCheckout
from six6_bot.adapters.http import Http
from six6_bot.adapters.local_tracker import LocalTracker
from six6_bot.adapters.model import chat
from six6_bot.adapters.shell import Commands
from six6_bot.agent.agent import Agent
from six6_bot.agent.personas import load_personas
from six6_bot.agent.providers import endpoints
from six6_bot.agent.tools.tool import ToolBackends
from six6_bot.cli.environment import Environment
from six6_bot.modules import RepoAccess
from six6_bot.protocol.errors import Notice, UsageError
from six6_bot.protocol.ports import Deadline, Forge, Tracker
from six6_bot.protocol.signals import LOCAL
from six6_bot.replay.player import MARK
from six6_bot.runtime.run import Run
from six6_bot.senses.calendar import CalendarSense
from six6_bot.senses.command import CommandSense
from six6_bot.senses.conversation import Conversation
from six6_bot.senses.feed import FeedSense
from six6_bot.senses.git import GitSense
from six6_bot.senses.github import GitHubSense
from six6_bot.senses.reading import Sense
from six6_bot.senses.sources import Sources
from six6_bot.store.files import FINDINGS
from six6_bot.text.redact import keep_secret

_THINKING_SHARE = 0.8
"""Of the deadline. The rest is for pushing and delivering."""


@dataclass(frozen=True)
class Home:
    """Where a run asks its questions, and on what terms."""

    tracker: Tracker
    access: RepoAccess
    senses: list[Sense]
    notices: list[Notice]
    can_post: bool = True
    public: bool = False
    backends: ToolBackends | None = None


class Wiring:
    """Bad settings, personas and model choices are refused here, before anything is read or written."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.settings = environment.settings
        self.personas = load_personas(environment.hub)
        self.endpoints, self.notices = endpoints(self.personas, self.settings.models, environment.variables)

    def agent(self, now: datetime, deadline: Deadline, backends: ToolBackends | None = None) -> Agent:
        """With no means its tools see the state alone, so a replay cannot look into the future."""
        run, share = uuid.uuid4().hex[:12], deadline.share(_THINKING_SHARE)
        return Agent(chat, self.personas, self.endpoints, self.settings, now, run, share, backends or ToolBackends())

    def _tool_backends(self, *, public: bool) -> ToolBackends:
        environment = self.environment
        search_key = environment.variable(self.settings.tools.search_key_env)
        keep_secret(search_key)
        return ToolBackends(
            forge=(lambda: self.forge) if environment.has_credentials and self.repos else None,
            checkout=GitCheckout(environment.git) if environment.in_checkout else None,
            web=Http(),
            search_key=search_key,
            repos=tuple(self.repos),
            public=public,
            page=environment.page,
            state_page=environment.state_page,
        )

    def deadline(self) -> Deadline:
        return Deadline(self.settings.deadline.total_seconds())

    def run(self, home: Home, deadline: Deadline, requested_job: str = "") -> Run:
        environment = self.environment
        return Run(
            store=environment.store,
            backend=environment.backend,
            tracker=home.tracker,
            senses=home.senses,
            agent=self.agent(environment.now, deadline, home.backends),
            settings=self.settings,
            access=home.access,
            now=environment.now,
            deadline=deadline,
            requested_job=requested_job,
            can_post=home.can_post,
            public=home.public,
            known=[*self.notices, *home.notices],
        )

    def single_step_run(self, *, with_tools: bool = False) -> Run:
        """A run that senses nothing and posts nothing. What its tools read is not stored, so it may be private."""
        backends = self._tool_backends(public=False) if with_tools else None
        home = Home(self.local_tracker(), RepoAccess(LOCAL, self._project), [], [], can_post=False, backends=backends)
        return self.run(home, self.deadline())

    def home(self) -> Home:
        return self._live_home() if self.environment.live else self._local_home()

    def local_tracker(self) -> LocalTracker:
        return LocalTracker(self.environment.base_dir / "tracker", self.environment.now)

    @cached_property
    def forge(self) -> Forge:
        from six6_bot.adapters.github import GitHub  # Half a second that a run with no token need not pay.

        return GitHub(self.environment.api_url, self.environment.token, self.environment.now)

    @cached_property
    def repos(self) -> list[str]:
        """The home repository first, so that its commands are read before anything else."""
        named = [repo for repo in (self.environment.repo, *self.settings.watch) if repo]
        return [repo for index, repo in enumerate(named) if repo.lower() not in map(str.lower, named[:index])]

    @property
    def _project(self) -> str:
        listed = self.settings.watch[:1]
        first = [repo for repo in self.repos if repo.lower() in map(str.lower, listed)]
        return next(iter([*first, *self.repos]), self.environment.root.name)

    def _live_home(self) -> Home:
        environment = self.environment
        if not environment.token:
            raise UsageError(
                "--live needs a token, and GITHUB_TOKEN is not set",
                "On Actions the action passes it. Elsewhere, start the command with GITHUB_TOKEN=$(gh auth token).",
            )
        if not environment.repo:
            raise UsageError("--live needs a repository on GitHub", "Set GITHUB_REPOSITORY to owner/name.")
        about = self.forge.repository(environment.repo)
        owner = [about.owner.login] if about.owner.type == "User" and "owner" in about.model_fields_set else []
        can_rerun = environment.variable("SIX6_CAN_RERUN").lower() == "true"
        can_rerun = environment.grant.permissions.get("actions") == "write" if environment.grant else can_rerun
        deciders = tuple(self.settings.deciders or owner)
        access = RepoAccess(
            environment.repo, self._project, environment.repo, deciders, can_rerun, about.id, tuple(self.repos)
        )
        senses, notices = self._git_sense()
        if not about.has_issues:
            remedy = "Turn them on under Settings > General > Features."
            notices.append(
                Notice(
                    f"{environment.repo} conversation", "error", f"{environment.repo}: Issues are switched off", remedy
                )
            )
        public = not about.private
        own, refusals = self._own_senses(public=public)
        senses = [*self._github_senses(public=public), *senses, *own]
        return Home(
            self.forge, access, senses, notices + refusals, about.has_issues, public, self._tool_backends(public=public)
        )

    def _local_home(self) -> Home:
        environment, tracker = self.environment, self.local_tracker()
        answers: Sense = Conversation(tracker, LOCAL, obeyed=True)
        if (environment.base_dir / MARK).exists():
            project = FINDINGS.load(environment.store).project
            return Home(tracker, RepoAccess(LOCAL, project, project), [answers], [])
        senses, notices = self._git_sense()
        if environment.token and self.repos:
            senses += self._github_senses(public=False)
        else:
            wanted = {"GITHUB_REPOSITORY=owner/name": self.repos, "GITHUB_TOKEN=$(gh auth token)": environment.token}
            needs = [setting for setting, given in wanted.items() if not given]
            why = "there is no token" if self.repos else "no repository on GitHub is known"
            remedy = f"To read them too, run: {' '.join(needs)} {environment.command} run{environment.flag}"
            notices.append(Notice("GitHub", "info", f"Issues, pull requests and CI, because {why}", remedy))
        access = RepoAccess(
            LOCAL, self._project, environment.repo, watched=tuple(self.repos if environment.token else ())
        )
        senses += self._own_senses(public=False)[0]
        return Home(tracker, access, [answers, *senses], notices, backends=self._tool_backends(public=False))

    def _own_senses(self, *, public: bool) -> tuple[list[Sense], list[Notice]]:
        """Calendars, feeds and commands."""
        environment, listed = self.environment, self.settings.senses
        sources, commands = (
            Sources(Http(), environment.root, environment.variables),
            Commands(environment.root, environment.variables),
        )
        feeds: list[Sense] = [FeedSense(sources, source, public) for source in listed.feeds]
        private: list[Sense] = [CalendarSense(sources, source) for source in listed.calendars]
        private += [CommandSense(commands, command) for command in listed.commands]
        if not (public and private):
            return private + feeds, []
        message = "Calendars and commands are private, so they are not read into this public repository"
        return feeds, [Notice("private senses", "warn", message, "Use a private copy, or a mind on your own machine.")]

    def _github_senses(self, *, public: bool) -> list[Sense]:
        environment = self.environment
        workflow = environment.variable("GITHUB_WORKFLOW_REF").partition("@")[0].removeprefix(f"{environment.repo}/")
        return [
            GitHubSense(self.forge, repo, environment.live and repo == environment.repo, public, workflow)
            for repo in self.repos
        ]

    def _git_sense(self) -> tuple[list[Sense], list[Notice]]:
        environment = self.environment
        if not self.settings.senses.git:
            return [], []
        if not environment.in_checkout:
            return [], [Notice("git", "info", "Commits and TODOs, because this folder is not a git checkout")]
        return [GitSense(GitCheckout(environment.git), environment.repo or environment.root.name, environment.page)], []
