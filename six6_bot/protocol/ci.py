"""What GitHub can tell about a failed run, beyond its result."""

from typing import Protocol

from six6_bot.protocol.forge import Job, Page, Payload, User


class GitAuthor(Payload):
    name: str = ""


class GitCommit(Payload):
    message: str = ""
    author: GitAuthor = GitAuthor()


class ComparedCommit(Payload):
    sha: str
    commit: GitCommit = GitCommit()
    author: User = User(login="")
    """Has no login if GitHub knows no account for the commit's address."""


class Comparison(Payload):
    """The commits that one commit has and another lacks."""

    html_url: str = ""
    total_commits: int = 0
    commits: list[ComparedCommit] = []
    """The oldest of them, oldest first."""


class CiApi(Protocol):
    """Each call is one request."""

    def jobs_of_attempt(self, repo: str, run: int, attempt: int, page: str = "") -> Page[Job]:
        """Lists the jobs of one attempt of a run."""

    def compare(self, repo: str, base: str, head: str, most: int) -> Comparison:
        """Returns up to `most` of the commits from after `base` to `head`. Raises `Gone` if either is unknown."""
