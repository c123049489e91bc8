"""Which repositories the bot reads and writes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RepoAccess:
    """Where the bot speaks, and what its token lets it do."""

    home: str
    """The repository that holds the state and gets the bot's Issues."""
    project: str
    """The repository that the brief is about. In a fork that watches another project, it is that project."""
    writable: str = ""
    """The repository whose issues it may change. It only reads the ones that it watches."""
    deciders: tuple[str, ...] = ()
    """The logins to which its Issues are assigned."""
    started_by: str = ""
    """The person who pressed "Run workflow" or set its schedule, if that is how this run began."""
    can_rerun: bool = False
    """Whether the token has `actions: write`, which it also needs to start a workflow."""
    home_id: int = 0
    watched: tuple[str, ...] = ()
    """Every repository on GitHub that it is set up to read. Empty where that is not known."""
    is_fork: bool = False
    """Whether home is a fork or a copy of six6-bot, whose code is the bot's own and not for it to report on."""
    thoughts_url: str = ""
    """The page on GitHub that lists the commits which are thoughts. Only a live mind has one."""
    notifies: bool = False
    """Whether `SIX6_NOTIFY` is set."""
