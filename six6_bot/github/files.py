"""Reads the files of a repository on GitHub."""

import base64
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from six6_bot.protocol.errors import Gone
from six6_bot.store.disk import decode

if TYPE_CHECKING:
    from six6_bot.github.client import GitHubClient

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


class GitHubFiles:
    """Each call is one request, and raises `Gone` for what does not exist."""

    def __init__(self, client: "GitHubClient") -> None:
        self._client = client

    def listing(self, repo: str, folder: str) -> list[str]:
        """Returns the paths of the files in a folder of the default branch."""
        entries = self._contents(repo, folder)
        if not isinstance(entries, list):
            raise Gone(f"{folder} in {repo} is not a folder")
        return [entry["path"] for entry in entries if entry["type"] == "file"]

    def read(self, repo: str, path: str) -> RepoFile:
        """Returns a file of the default branch."""
        file = self._contents(repo, path)
        if not isinstance(file, dict):
            raise Gone(f"{path} in {repo} is not a file")
        return RepoFile(path, decode(base64.b64decode(file.get("content") or ""), errors="replace"))

    def tip(self, repo: str, branch: str) -> Tip:
        """Returns where a branch stands."""
        commit = self._client.request("GET", f"/repos/{repo}/branches/{quote(branch, safe='')}").data["commit"]
        parent = next((parent["sha"] for parent in commit.get("parents", [])), "")
        return Tip(commit["sha"], commit["commit"]["tree"]["sha"], parent)

    def tree(self, repo: str, sha: str) -> dict[str, TreeEntry]:
        """Returns by name what a folder holds. The hash of a commit stands for its top folder."""
        entries = self._client.request("GET", f"/repos/{repo}/git/trees/{sha}").data["tree"]
        return {entry["path"]: TreeEntry(entry["mode"], entry["sha"], entry.get("size", 0)) for entry in entries}

    def blob(self, repo: str, sha: str) -> bytes:
        """Returns the content of a file."""
        return base64.b64decode(self._client.request("GET", f"/repos/{repo}/git/blobs/{sha}").data["content"])

    def _contents(self, repo: str, path: str) -> Any:
        return self._client.request("GET", f"/repos/{repo}/contents/{quote(path)}").data
