"""The `RemovalsApi` port on GitHub's REST API. The port says what each method does."""

from collections.abc import Callable
from urllib.parse import quote


class GitHubRemovals:
    def __init__(self, write: Callable[[str, str], object]) -> None:
        """`write` sends a request with a method and a path, under the account that makes the bot's other writes."""
        self._write = write

    def delete_label(self, repo: str, label: str) -> None:
        self._write("DELETE", f"/repos/{repo}/labels/{quote(label, safe='')}")

    def delete_commit_comment(self, repo: str, comment_id: int) -> None:
        self._write("DELETE", f"/repos/{repo}/comments/{comment_id}")
