"""Reads the files of a repository on GitHub."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class RepoFile:
    path: str
    text: str


class FilesApi(Protocol):
    """Each call is one request, and raises `Gone` for a path that does not exist."""

    def listing(self, repo: str, folder: str) -> list[str]:
        """Returns the paths of the files in a folder of the default branch."""

    def read(self, repo: str, path: str) -> RepoFile:
        """Returns a file of the default branch."""
