"""The `FilesApi` port on GitHub's REST API. The port says what each method does."""

import base64
from typing import Any
from urllib.parse import quote

from six6_bot.github.client import GitHubClient
from six6_bot.protocol.errors import Gone
from six6_bot.protocol.repo_files import RepoFile, Tip, TreeEntry
from six6_bot.store.disk import decode


class GitHubFiles:
    def __init__(self, client: GitHubClient) -> None:
        self._client = client

    def listing(self, repo: str, folder: str) -> list[str]:
        entries = self._contents(repo, folder)
        if not isinstance(entries, list):
            raise Gone(f"{folder} in {repo} is not a folder")
        return [entry["path"] for entry in entries if entry["type"] == "file"]

    def read(self, repo: str, path: str) -> RepoFile:
        file = self._contents(repo, path)
        if not isinstance(file, dict):
            raise Gone(f"{path} in {repo} is not a file")
        return RepoFile(path, decode(base64.b64decode(file.get("content") or ""), errors="replace"))

    def tip(self, repo: str, branch: str) -> Tip:
        commit = self._client.request("GET", f"/repos/{repo}/branches/{quote(branch, safe='')}").data["commit"]
        parent = next((parent["sha"] for parent in commit.get("parents", [])), "")
        return Tip(commit["sha"], commit["commit"]["tree"]["sha"], parent)

    def tree(self, repo: str, sha: str) -> dict[str, TreeEntry]:
        entries = self._client.request("GET", f"/repos/{repo}/git/trees/{sha}").data["tree"]
        return {entry["path"]: TreeEntry(entry["mode"], entry["sha"], entry.get("size", 0)) for entry in entries}

    def blob(self, repo: str, sha: str) -> bytes:
        return base64.b64decode(self._client.request("GET", f"/repos/{repo}/git/blobs/{sha}").data["content"])

    def _contents(self, repo: str, path: str) -> Any:
        return self._client.request("GET", f"/repos/{repo}/contents/{quote(path)}").data
