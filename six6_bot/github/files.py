"""Reads the files and commits of a repository on GitHub."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from six6_bot.protocol.errors import Gone, Invalid
from six6_bot.protocol.ports import Commit
from six6_bot.store.disk import decode

if TYPE_CHECKING:
    from six6_bot.github.client import GitHubClient

PLAIN_FILE = "100644"
"""Git's mode for a file that is neither executable nor a link."""
FOLDER = "040000"
_COMMITS_A_PAGE = 30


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

    def file_or_folder(self, repo: str, path: str) -> bytes | list[str]:
        """Returns a file's content, or the names in a folder, where a folder's ends in a slash."""
        found = self._contents(repo, path)
        if isinstance(found, list):
            names = {entry["path"].rpartition("/")[2]: entry["type"] for entry in found}
            return [f"{name}/" if kind == "dir" else name for name, kind in names.items()]
        if found["type"] != "file" or found["path"] != path:
            raise Gone(f"{path} in {repo} is a link or a submodule")
        if found["size"] and not found.get("content"):
            raise Invalid("That file has over 1 MB, which is too large")
        return base64.b64decode(found.get("content") or "")

    def links(self, repo: str, folder: str) -> list[str]:
        """Returns the paths of the symbolic links in a folder."""
        return [entry["path"] for entry in self._contents(repo, folder) if entry["type"] == "symlink"]

    def archive_address(self, repo: str) -> str:
        """Returns where the files of the default branch can be fetched as a tar.gz, for a few minutes."""
        return str(self._client.request("GET", f"/repos/{repo}/tarball").headers.get("location", ""))

    def commits(self, repo: str, since: datetime) -> Iterator[list[Commit]]:
        """Yields pages of the default branch's commits, newest first and without merges. Each page is a request."""
        query = {"since": f"{since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}", "per_page": str(_COMMITS_A_PAGE)}
        page = ""
        while True:
            response = self._client.raw_page(f"/repos/{repo}/commits", page, **query)
            yield [_as_commit(entry) for entry in response.data if len(entry.get("parents") or []) < 2]
            page = response.next_page
            if not page:
                return

    def time_of(self, repo: str, tag: str) -> datetime | None:
        """Returns when the commit that a tag names was made, or None if there is no such tag."""
        try:
            entries = self._client.raw_page(f"/repos/{repo}/commits", "", sha=tag, per_page="1").data
        except Gone:
            return None
        return _as_commit(entries[0]).at if entries else None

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


def _as_commit(entry: dict[str, Any]) -> Commit:
    details = entry["commit"]
    subject, _, body = details["message"].partition("\n")
    author = (entry.get("author") or {}).get("login") or (details.get("author") or {}).get("name", "")
    return Commit(entry["sha"], author, datetime.fromisoformat(details["committer"]["date"]), subject, body)
