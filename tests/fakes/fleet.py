"""A hub with its App, and members whose git remotes are folders."""

from tests.fakes.app import FakeApp
from tests.fakes.deployment import BRANCH, Mind, git


class Fleet(Mind):
    """The checkout of `org/hub`. The folder `server` stands in for GitHub's git server."""

    def __init__(self, folder, github):
        self.github = github
        self.server = folder / "server"
        self.repo = github.repo("org/hub")
        self.repo.private = True
        variables = {
            "GITHUB_REPOSITORY": "org/hub",
            "GITHUB_API_URL": github.url,
            "GITHUB_SERVER_URL": self.server.as_uri(),
        }
        super().__init__(folder, github.clock, variables | FakeApp(github).variables)

    def member(self, name, files=None):
        """Creates a repository with these files, and returns its side on the fake GitHub."""
        (self.server / name).mkdir(parents=True)
        source = Mind(self.server / name, self.clock)
        source.commit("Add files", files)
        git(self.server, "clone", "--quiet", "--bare", source.checkout, f"{name}.git")
        return self.github.repo(name)

    def plan(self, **variables):
        """Runs `six6 fleet plan`, and returns the shards."""
        return self.six6("fleet", "plan", **variables).json

    def has_state(self, name):
        """Returns whether a member has a state branch."""
        return bool(git(self.server / f"{name}.git", "branch", "--list", BRANCH))
