"""Reads the user's checkout with git."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.ports import Commit, Diff
from six6_bot.store.branch.git import Git, error_message

_MOST_COMMITS_ON_FIRST_READ = 200
_MOST_PATCHES = 20
# These keep the user's git configuration from changing the output, or from running a program.
_SHOW = ("show", "--no-show-signature", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames")
_COMMIT_FORMAT = "--format=%H%n%an%n%ct%n%s%n%b"
_REF_FORMAT = "--format=%(refname) %(creatordate:unix) %(subject)"


class Ref(NamedTuple):
    """A branch, here or on `origin`, or a tag. `at` and `subject` are those of its last commit or its annotation."""

    full_name: str
    at: datetime
    subject: str

    @property
    def name(self) -> str:
        return self.full_name.split("/", 2)[2].removeprefix("origin/")

    @property
    def is_tag(self) -> bool:
        return self.full_name.startswith("refs/tags/")


class GitCheckout:
    """The user's working tree, which is only ever read."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self.folder = git.folder

    def tracked(self) -> list[str]:
        """Returns the paths of all tracked files."""
        return _null_terminated(self._git.run("ls-files", "-z"))

    def diff(self, sha: str) -> Diff | None:
        """Returns a commit's message and patches, or None if it is not in the history of HEAD or cannot be read."""
        # Any other object could be a stash, which holds files that were never committed.
        if not self.has(sha) or self._git.ask("merge-base", "--is-ancestor", sha, "HEAD") is None:
            return None
        patches = {}
        try:
            for path in _null_terminated(self._show("--format=", "--name-only", "-z", sha, "--"))[:_MOST_PATCHES]:
                _header, hunk_marker, hunks = self._show("--format=", sha, "--", f":(literal){path}").partition("@@")
                patches[path] = hunk_marker + hunks
            return Diff(self._show("--no-patch", "--format=%B", sha, "--"), patches)
        except Six6Error:
            return None  # A partial clone lacks the old files, and may have no credentials to fetch them.

    def _show(self, *arguments: str) -> str:
        return self._git.run(*_SHOW, "--first-parent", *arguments)

    def head(self) -> str | None:
        """Returns the commit that is checked out, or None if there is none."""
        return self._git.ask("rev-parse", "--verify", "--quiet", "HEAD")

    def head_time(self) -> datetime | None:
        """Returns when the commit that is checked out was made, or None if there is none."""
        seconds = self._git.ask("log", "-1", "--no-show-signature", "--format=%ct", "HEAD", "--")
        return datetime.fromtimestamp(int(seconds), UTC) if seconds else None

    def has(self, sha: str) -> bool:
        """Returns whether the repository has an object with this hash."""
        return bool(re.fullmatch(r"[0-9a-f]+", sha)) and self._git.ask("cat-file", "-e", sha) is not None

    def is_shallow(self) -> bool:
        """Returns whether the clone lacks the older history."""
        return self._git.ask("rev-parse", "--is-shallow-repository") == "true"

    def commits(self, after: str | None, since: datetime) -> list[Commit]:
        """Returns the commits after a given one, or else the latest since a time: oldest first, without merges."""
        if after:
            selection = [f"{after}..HEAD"]
        else:
            selection = [f"--since={since.isoformat()}", f"-{_MOST_COMMITS_ON_FIRST_READ}", "HEAD"]
        options = ["-z", "--reverse", "--no-merges", "--no-show-signature", _COMMIT_FORMAT]
        log = self._git.run("log", *options, *selection, "--")
        return [_parse_commit(record) for record in log.split("\0") if record]

    def changed_files(self, shas: list[str]) -> dict[str, list[str]]:
        """Returns the paths that each of these commits changes, as far as its parent is in the clone."""
        options = ["--stdin", "-r", "-z", "--name-only", "--no-renames"]
        output = self._git.run("diff-tree", *options, stdin="".join(f"{sha}\n" for sha in shas)) if shas else ""
        paths_by_sha: dict[str, list[str]] = {sha: [] for sha in shas}
        paths: list[str] = []
        for entry in _null_terminated(output):
            if entry in paths_by_sha:
                paths = paths_by_sha[entry]
            else:
                paths.append(entry)
        return paths_by_sha

    def refs(self, not_merged_into: str = "") -> list[Ref]:
        """Returns the branches and tags, or only those that have commits which another ref lacks."""
        selection = [f"--no-merged={not_merged_into}"] if not_merged_into else []
        output = self._git.run(
            "for-each-ref", _REF_FORMAT, *selection, "refs/heads", "refs/remotes/origin", "refs/tags"
        )
        fields = re.findall(r"(?m)^(\S+) (\d+) (.*)$", output)
        return [Ref(name, datetime.fromtimestamp(int(seconds), UTC), subject) for name, seconds, subject in fields]

    def grep(self, pattern: str) -> list[tuple[str, int, str]]:
        """Returns the path, line number and text of each line at HEAD that matches the pattern."""
        result = self._git.attempt("grep", "-z", "-n", "-I", "--no-color", "--no-column", "-E", pattern, "HEAD", "--")
        if result.returncode > 1:  # 1 only means that nothing matched.
            raise Six6Error(f"git grep failed: {error_message(result)}")
        matches = re.findall(r"(?m)^HEAD:([^\0\n]*)\0(\d+)\0(.*)", result.stdout.decode(errors="replace"))
        return [(path, int(line), text) for path, line, text in matches]


def _null_terminated(output: str) -> list[str]:
    """Returns the entries that git printed with `-z`."""
    return output.split("\0")[:-1]


def _parse_commit(record: str) -> Commit:
    """Returns the commit that git printed in `_COMMIT_FORMAT`."""
    sha, author, timestamp, subject, body = record.split("\n", 4)
    return Commit(sha=sha, author=author, at=datetime.fromtimestamp(int(timestamp), UTC), subject=subject, body=body)
