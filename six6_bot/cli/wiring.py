"""Builds a run, with its adapters, from the environment."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from six6_bot.agent.agent import Agent
from six6_bot.agent.client import chat
from six6_bot.agent.personas import load_personas
from six6_bot.agent.providers import endpoints
from six6_bot.agent.tools.tool import ToolBackends
from six6_bot.cli.environment import Environment
from six6_bot.cli.sense_wiring import SenseList
from six6_bot.github.forge import Forge
from six6_bot.github.local_tracker import LocalTracker
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.forge import Repository
from six6_bot.protocol.jobs import Job
from six6_bot.protocol.ports import Deadline, Tracker
from six6_bot.protocol.signals import LOCAL
from six6_bot.replay.folder import holds_replay
from six6_bot.runtime.notifier import NOTIFY, Notifier
from six6_bot.runtime.run import Result, Run, Step
from six6_bot.setup.preflight import issues_are_off
from six6_bot.sources.checkout import GitCheckout
from six6_bot.sources.http import Http
from six6_bot.sources.local_tracker import LocalTrackerSense
from six6_bot.sources.notes import NotesSense
from six6_bot.store.files import FINDINGS
from six6_bot.text.redact import register_secret

_THINKING_SHARE = 0.8
"""The part of the deadline that models may use. The rest is for pushing and delivering."""
_RUN_ID_LENGTH = 12


class Wiring:
    """Makes runs and agents. Creating it refuses bad settings, personas and models, before any state is touched."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.settings = environment.settings
        self.personas = load_personas(environment.hub_root)
        self.endpoints, self.model_notices = endpoints(self.personas, self.settings.models, environment.variables)

    @contextmanager
    def locked_run(self, *, requested_job: Job | None = None) -> Iterator[Run]:
        """Holds the lock, and gives a whole run that is ready to execute. Waiting for the lock uses up its deadline."""
        run = replace(self.whole_run(), requested_job=requested_job)
        with self.environment.locked():
            yield run

    def run_step(self, job: Job, step: Step[Result], *, with_tools: bool = False) -> Result:
        """Takes the lock, runs one step under a job's name, and returns its result. Nothing is sensed or posted."""
        # What the tools read is not stored, so they may read private things.
        tools = self._tool_backends(public=False) if with_tools else None
        run = self._new_run(self.local_tracker(), RepoAccess(home=LOCAL, project=self._project), tools)
        with self.environment.locked():
            return run.execute_step(job, step)

    def whole_run(self) -> Run:
        """Returns a run with its tracker, rights and senses. For a live mind that takes a request to GitHub."""
        environment = self.environment
        if not environment.live and holds_replay(environment.base_dir):
            return self._run_after_replay()
        senses = SenseList(environment, self._is_fork)
        run = self._live_run(senses) if environment.live else self._local_run(senses)
        senses.add_from_settings()
        if addresses := environment.variable(NOTIFY).split():
            run.notifier = Notifier(list(dict.fromkeys(addresses)))
            run.access = replace(run.access, notifies=True)
            senses.notices += run.notifier.install_notices()
        return replace(run, senses=senses.senses, setup_notices=self.model_notices + senses.notices)

    def make_agent(self, now: datetime, deadline: Deadline, tool_backends: ToolBackends | None = None) -> Agent:
        """Returns one run's agent. With no backends its tools see only the state, so a replay cannot see ahead."""
        return Agent(
            chat=chat,
            personas=self.personas,
            endpoints=self.endpoints,
            settings=self.settings,
            now=now,
            run_id=uuid.uuid4().hex[:_RUN_ID_LENGTH],
            deadline=deadline.share(_THINKING_SHARE),
            backends=tool_backends or ToolBackends(),
        )

    def models_in_use(self) -> list[str]:
        """Returns the names of the models that a run would call."""
        return self.make_agent(self.environment.now, Deadline(0)).models

    def local_tracker(self) -> LocalTracker:
        """Returns the tracker in which a local mind keeps its Issues."""
        return LocalTracker(self.environment.base_dir / "tracker", self.environment.now)

    @cached_property
    def forge(self) -> Forge:
        """GitHub, with the environment's token."""
        from six6_bot.github.connection import connect  # Half a second that a run with no token need not pay.

        environment = self.environment
        login = environment.grant.login if environment.grant else ""
        workflow_token = "" if environment.grant else environment.variable("SIX6_WORKFLOW_TOKEN")
        return connect(
            environment.api_url, environment.token, login=login, workflow_token=workflow_token, home=environment.repo
        )

    @cached_property
    def repos(self) -> list[str]:
        """The repositories to read, each once. Home is first, so that its commands are read before anything else."""
        by_lower_case: dict[str, str] = {}
        for repo in (self.environment.repo, *self.settings.watch):
            if repo:
                by_lower_case.setdefault(repo.lower(), repo)
        return list(by_lower_case.values())

    @property
    def _project(self) -> str:
        """What the mind is about: the first watched repository, or else home, or else the folder's name."""
        home = self.environment.repo
        watched = self.settings.watch
        if watched and watched[0].lower() != home.lower():
            return watched[0]
        return home or self.environment.root.name

    @cached_property
    def _is_fork(self) -> bool:
        """Whether this is a fork or a copy of six6-bot that only hosts the bot, which must not report on that code.

        Whoever works on six6-bot itself lists their repository in `watch`, or runs a local mind that watches nothing.
        """
        environment = self.environment
        watched = [repo.lower() for repo in self.settings.watch]
        holds_the_bot = (environment.root / "six6_bot/__init__.py").is_file()
        return holds_the_bot and (environment.live or bool(watched)) and environment.repo.lower() not in watched

    def _new_run(self, tracker: Tracker, access: RepoAccess, tools: ToolBackends | None = None) -> Run:
        """Returns a run that has no senses yet. Its deadline starts now."""
        environment = self.environment
        deadline = Deadline(self.settings.deadline.total_seconds())
        return Run(
            store=environment.store,
            backend=environment.backend,
            tracker=tracker,
            senses=[],
            agent=self.make_agent(environment.now, deadline, tools),
            settings=self.settings,
            access=access,
            now=environment.now,
            deadline=deadline,
            setup_notices=self.model_notices,
        )

    def _live_run(self, senses: SenseList) -> Run:
        environment = self.environment
        if not environment.token:
            raise UsageError(
                "--live needs a token, and GITHUB_TOKEN is not set",
                "On Actions the action passes it. Elsewhere, start the command with GITHUB_TOKEN=$(gh auth token).",
            )
        if not environment.repo:
            raise UsageError("--live needs a repository on GitHub", "Set GITHUB_REPOSITORY to owner/name.")
        home = self.forge.repository(environment.repo)
        senses.public = not home.private
        senses.add_github(self.forge, self.repos, self._project)
        senses.add_git()
        senses.add_notes()
        if not home.has_issues:
            senses.notices.append(issues_are_off(environment.repo, "error"))
        senses.warn_of_quiet_repository(home)
        run = self._new_run(self.forge, self._live_access(home), self._tool_backends(public=senses.public))
        return replace(run, can_post=home.has_issues, public=senses.public)

    def _live_access(self, home: Repository) -> RepoAccess:
        """Returns a live run's rights. If the settings name no deciders, a person who owns the repository decides."""
        environment = self.environment
        deciders = tuple(self.settings.deciders)
        is_owned_by_a_person = "owner" in home.model_fields_set and home.owner.type == "User"
        if not deciders and is_owned_by_a_person:
            deciders = (home.owner.login,)
        if environment.grant:
            can_rerun = environment.grant.permissions.get("actions") == "write"
        else:
            can_rerun = environment.variable("SIX6_CAN_RERUN").lower() == "true"
        return RepoAccess(
            home=environment.repo,
            project=self._project,
            writable=environment.repo,
            deciders=deciders,
            started_by=environment.started_by,
            can_rerun=can_rerun,
            home_id=home.id,
            watched=tuple(self.repos),
            is_fork=self._is_fork,
            thoughts_url=environment.thoughts_url,
        )

    def _local_run(self, senses: SenseList) -> Run:
        environment = self.environment
        tracker = self.local_tracker()
        senses.senses.append(LocalTrackerSense(tracker))
        senses.add_git()
        senses.add_notes()
        watched = tuple(self.repos) if environment.token else ()
        if watched:
            senses.add_github(self.forge, watched, self._project)
        else:
            senses.leave_out_github(self.repos)
        access = RepoAccess(LOCAL, self._project, writable=environment.repo, watched=watched, is_fork=self._is_fork)
        return self._new_run(tracker, access, self._tool_backends(public=False))

    def _run_after_replay(self) -> Run:
        """Returns a run in the mind that a replay left. That is about another project, so it reads only its tracker."""
        tracker = self.local_tracker()
        project = FINDINGS.load(self.environment.store).project
        run = self._new_run(tracker, RepoAccess(home=LOCAL, project=project, writable=project))
        return replace(run, senses=[LocalTrackerSense(tracker), NotesSense()])

    def _tool_backends(self, *, public: bool) -> ToolBackends:
        environment = self.environment
        search_key = environment.variable(self.settings.tools.search_key_env)
        register_secret(search_key)
        return ToolBackends(
            forge=(lambda: self.forge) if environment.has_credentials else None,
            checkout=GitCheckout(environment.git) if environment.in_checkout and not self._is_fork else None,
            web=Http(),
            meaning=environment.meaning,
            search_key=search_key,
            repos=tuple(self.repos),
            public=public,
            home=environment.repo or environment.root.name,
            is_fork=self._is_fork,
            server=environment.server,
            state_page=environment.state_url,
        )
