"""Builds the senses of a run, with their adapters.

A notice at the level `info` is listed under the brief's heading "Not seen", so its message only names what is missing.
One at the level `note` stays out of the brief.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from six6_bot.cli.environment import Environment
from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.forge import Repository
from six6_bot.protocol.health import NO_REPOSITORY, NO_TOKEN
from six6_bot.reading import Sense
from six6_bot.sources.calendar import CalendarSense
from six6_bot.sources.checkout import GitCheckout
from six6_bot.sources.command import CommandSense
from six6_bot.sources.configured import SourceFetcher
from six6_bot.sources.feed import FeedSense
from six6_bot.sources.git import ForgottenCheckout, GitSense
from six6_bot.sources.github.commits import CommitSense
from six6_bot.sources.github.own_workflows import coming_stop
from six6_bot.sources.github.repository import GitHubSense
from six6_bot.sources.http import Http
from six6_bot.sources.notes import NotesSense
from six6_bot.sources.shell import CommandRunner


@dataclass
class SenseList:
    """Gathers senses in the order in which they are read, and a notice for each that has to be left out."""

    environment: Environment
    is_fork: bool
    """Whether the checkout is a copy of six6-bot that only hosts the bot. Nobody wants reports on its commits or CI."""
    public: bool = False
    """Whether anyone can read the state, so that nothing private may get into it."""
    senses: list[Sense] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    def add_github(self, forge: Forge, repos: Sequence[str], project: str) -> None:
        """Adds a sense for each repository. `project` is the one that the brief is about.

        The user's own is the one in which the bot is run, and the others are only watched. In a live run the user's
        own is also *home*: it holds the state and gets the bot's Issues, and only there are commands obeyed.
        """
        environment = self.environment
        workflow_path = environment.variable("GITHUB_WORKFLOW_REF").partition("@")[0]
        own_workflow = workflow_path.removeprefix(f"{environment.repo}/")
        own_run = environment.run_id
        for repo in repos:
            is_users_own = repo == environment.repo
            takes_commands = environment.live and is_users_own
            has_project = not (self.is_fork and is_users_own)
            sense = GitHubSense(
                forge, Http(), repo, takes_commands, self.public, own_workflow, is_users_own, own_run, has_project
            )
            self.senses.append(sense)
        if project != environment.repo and project in repos and environment.settings.senses.git:
            self.senses.append(CommitSense(forge, project, f"{environment.server}/{project}", self.public))

    def warn_of_quiet_repository(self, home: Repository) -> None:
        """Warns before GitHub stops the schedule, as it does in a public repository with no commit for 60 days."""
        environment = self.environment
        if not environment.is_in_home_workflow:
            return
        if last_commit_at := GitCheckout(environment.git).head_time():
            self.notices += coming_stop(home, last_commit_at, environment.now)

    def leave_out_github(self, repos: Sequence[str]) -> None:
        """Adds the notice that says why GitHub is not read, and how to have it read.

        Someone with neither a repository nor a token has nothing there to miss, and gets no advice.
        """
        environment = self.environment
        if not repos and not environment.token:
            self.notices.append(Notice(NO_REPOSITORY, "note", "No repository on GitHub is known"))
            return
        missing = []
        if not repos:
            missing.append("GITHUB_REPOSITORY=owner/name")
        if not environment.token:
            missing.append("GITHUB_TOKEN=$(gh auth token)")
        remedy = f"To read them too, run: {' '.join(missing)} {environment.program} run{environment.base_dir_option}"
        if repos:
            message = "Issues, pull requests and CI are not read, because there is no token"
            self.notices.append(Notice(NO_TOKEN, "warn", message, remedy))
        else:
            message = "Issues, pull requests and CI, because no repository on GitHub is known"
            self.notices.append(Notice("GitHub", "info", message, remedy))

    def add_notes(self) -> None:
        """Adds the sense of what people write in the daily logs."""
        self.senses.append(NotesSense())

    def add_git(self) -> None:
        """Adds the sense of the checkout's commits and TODOs, unless the settings switch it off."""
        environment = self.environment
        project = environment.repo or environment.root.name
        if self.is_fork:
            self.senses.append(ForgottenCheckout(project))
        if self.is_fork or not environment.settings.senses.git:
            return
        if not environment.in_checkout:
            self.notices.append(Notice("git", "info", "Commits and TODOs, because this folder is not a git checkout"))
            return
        self.senses.append(
            GitSense(GitCheckout(environment.git), project, environment.repo_url, reads_tags=not environment.repo)
        )

    def add_from_settings(self) -> None:
        """Adds the calendars, commands and feeds that the settings list. A public state gets only the feeds."""
        environment = self.environment
        configured = environment.settings.senses
        sources = SourceFetcher(Http(), environment.root, environment.variables)
        if not self.public:
            commands = CommandRunner(environment.root, environment.variables)
            self.senses += [CalendarSense(sources, calendar) for calendar in configured.calendars]
            self.senses += [CommandSense(commands, command) for command in configured.commands]
        elif configured.calendars or configured.commands:
            message = "Calendars and commands are private, so they are not read into this public repository"
            remedy = "Use a private copy, or a mind on your own machine."
            self.notices.append(Notice("private senses", "warn", message, remedy))
        self.senses += [FeedSense(sources, feed, self.public) for feed in configured.feeds]
