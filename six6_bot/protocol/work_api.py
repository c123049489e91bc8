"""The writes that hand work on, to a reviewer, to a pull request or to a workflow."""

from typing import Protocol

from six6_bot.protocol.forge import Issue


class WorkApi(Protocol):
    """Each write is tried exactly once."""

    def requested_reviewers(self, repo: str, number: int) -> list[str]:
        """Lists the people whose review of a pull request is awaited."""

    def request_review(self, repo: str, number: int, logins: list[str]) -> None:
        """Asks people to review a pull request."""

    def start_workflow(self, repo: str, file: str, branch: str, inputs: dict[str, str]) -> None:
        """Starts a workflow that has the trigger `workflow_dispatch`."""

    def create_tree(self, repo: str, base_commit: str, texts: dict[str, str]) -> str:
        """Stores the files of a commit with these texts in place of theirs, and returns the hash of that tree."""

    def create_branch(self, repo: str, branch: str, parent: str, tree: str, message: str) -> None:
        """Commits a tree, and makes a new branch that points at the commit."""

    def open_draft(self, repo: str, branch: str, base: str, title: str, body: str) -> Issue:
        """Opens a draft pull request, and returns it."""

    def pull_from(self, repo: str, branch: str) -> Issue | None:
        """Returns the pull request from one of the repository's own branches, whether it is open or not."""
