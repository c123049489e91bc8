"""Reads the files and commits of a repository on GitHub, and makes the branch of a pull request."""

import base64
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from urllib.parse import quote

from six6_bot.protocol.errors import Gone, Invalid
from six6_bot.protocol.ports import Commit

if TYPE_CHECKING:
    from six6_bot.github.client import GitHubClient

PLAIN_FILE = "100644"
"""Git's mode for a file that is neither executable nor a link."""
FOLDER = "040000"
_COMMITS_A_PAGE = 30


class Tip(NamedTuple):
    """The last commit of a branch, and the hash of its files."""

    commit: str
    tree: str
    parent: str = ""


class TreeEntry(NamedTuple):
    """A file, a folder or a link in a commit."""

    mode: str
    sha: str
    size: int = 0


class GitHubFiles:
    """Each read is one request, and raises `Gone` for what does not exist."""

    def __init__(self, client: "GitHubClient") -> None:
        self._client = client

    def listing(self, repo: str, folder: str, kind: Literal["file", "symlink"]) -> list[str]:
        """Returns the paths of the files, or of the symbolic links, in a folder of the default branch."""
        entries = self._contents(repo, folder)
        return [entry["path"] for entry in entries if entry["type"] == kind] if isinstance(entries, list) else []

    def read(self, repo: str, path: str) -> bytes:
        """Returns a file of the default branch. GitHub follows a link to it."""
        return _content_of(self._contents(repo, path))

    def readme(self, repo: str) -> bytes:
        return _content_of(self._client.data(f"/repos/{repo}/readme"))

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
        return _content_of(found)

    def archive_address(self, repo: str) -> str:
        """Returns where the files of the default branch can be fetched as a tar.gz, for a few minutes."""
        return str(self._client.request("GET", f"/repos/{repo}/tarball").headers.get("location", ""))

    def commits(self, repo: str, since: datetime) -> Iterator[list[Commit]]:
        """Yields pages of the default branch's commits, newest first and without merges. Each page is a request."""
        for page in self._client.pages(f"/repos/{repo}/commits", since=in_utc(since), per_page=str(_COMMITS_A_PAGE)):
            yield [_as_commit(entry) for entry in page if len(entry.get("parents") or []) < 2]

    def time_of(self, repo: str, tag: str) -> datetime | None:
        """Returns when the commit that a tag names was made, or None if there is no such tag."""
        try:
            entries = self._client.data(f"/repos/{repo}/commits", sha=tag, per_page="1")
        except Gone:
            return None
        return _as_commit(entries[0]).at if entries else None

    def tip(self, repo: str, branch: str) -> Tip:
        """Returns where a branch stands."""
        commit = self._client.data(f"/repos/{repo}/branches/{quote(branch, safe='')}")["commit"]
        parent = next((parent["sha"] for parent in commit.get("parents", [])), "")
        return Tip(commit["sha"], commit["commit"]["tree"]["sha"], parent)

    def tree(self, repo: str, sha: str) -> dict[str, TreeEntry]:
        """Returns by name what a folder holds. The hash of a commit stands for its top folder."""
        entries = self._client.data(f"/repos/{repo}/git/trees/{sha}")["tree"]
        return {entry["path"]: TreeEntry(entry["mode"], entry["sha"], entry.get("size", 0)) for entry in entries}

    def blob(self, repo: str, sha: str) -> bytes:
        """Returns the content of a file."""
        return _content_of(self._client.data(f"/repos/{repo}/git/blobs/{sha}"))

    def create_tree(self, repo: str, base_commit: str, texts: dict[str, str]) -> str:
        """Stores the files of a commit with these texts in place of theirs, and returns the hash of that tree."""
        base_tree = self._client.data(f"/repos/{repo}/git/commits/{base_commit}")["tree"]["sha"]
        files = [{"path": path, "mode": PLAIN_FILE, "type": "blob", "content": text} for path, text in texts.items()]
        tree = self._client.request("POST", f"/repos/{repo}/git/trees", base_tree=base_tree, tree=files)
        return str(tree.data["sha"])

    def create_branch(self, repo: str, branch: str, parent: str, tree: str, message: str) -> None:
        """Commits a tree, and makes a new branch that points at the commit."""
        commit = self._client.request(
            "POST", f"/repos/{repo}/git/commits", message=message, tree=tree, parents=[parent]
        )
        self._client.request("POST", f"/repos/{repo}/git/refs", ref=f"refs/heads/{branch}", sha=commit.data["sha"])

    def _contents(self, repo: str, path: str) -> Any:
        return self._client.data(f"/repos/{repo}/contents/{quote(path)}")


def in_utc(moment: datetime) -> str:
    """Writes a time as GitHub takes it in a request."""
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _content_of(file: dict[str, Any]) -> bytes:
    return base64.b64decode(file.get("content") or "")


def _as_commit(entry: dict[str, Any]) -> Commit:
    details = entry["commit"]
    subject, _, body = details["message"].partition("\n")
    author = (entry.get("author") or {}).get("login") or (details.get("author") or {}).get("name", "")
    return Commit(entry["sha"], author, datetime.fromisoformat(details["committer"]["date"]), subject, body)
