"""Reads the files of a repository on GitHub."""

from dataclasses import dataclass
from typing import Protocol

PLAIN_FILE = "100644"
"""Git's mode for a file that is neither executable nor a link."""
FOLDER = "040000"


@dataclass(frozen=True)
class RepoFile:
    path: str
    text: str


@dataclass(frozen=True)
class Tip:
    """The last commit of a branch, and the hash of its files."""

    commit: str
    tree: str
    parent: str = ""


@dataclass(frozen=True)
class TreeEntry:
    """A file, a folder or a link in a commit."""

    mode: str
    sha: str
    size: int = 0


class FilesApi(Protocol):
    """Each call is one request, and raises `Gone` for what does not exist."""

    def listing(self, repo: str, folder: str) -> list[str]:
        """Returns the paths of the files in a folder of the default branch."""

    def read(self, repo: str, path: str) -> RepoFile:
        """Returns a file of the default branch."""

    def tip(self, repo: str, branch: str) -> Tip:
        """Returns where a branch stands."""

    def tree(self, repo: str, sha: str) -> dict[str, TreeEntry]:
        """Returns by name what a folder holds. The hash of a commit stands for its top folder."""

    def blob(self, repo: str, sha: str) -> bytes:
        """Returns the content of a file."""
