"""Reads the state's unpushed commits as text, and makes them anew after that text was changed."""

from dataclasses import dataclass

from six6_bot.store.branch.git import Git
from six6_bot.store.disk import write_atomically

SKIP_CI = "[skip ci]"
"""In the message of every state commit, so that CI services leave the branch alone."""


@dataclass
class UnpushedCommit:
    """One commit that the server does not have. `signature` is its committer and date, as git stores them."""

    sha: str
    signature: str
    message: str
    files: dict[str, list[str]]
    """The lines of each file that the commit adds or changes."""
    deleted: list[str]


@dataclass
class Unpushed:
    """The commits after `base`, which is the server's tip, or None if the server has no such branch yet."""

    git: Git
    base: str | None

    def commits(self) -> list[UnpushedCommit]:
        """Returns the commits, oldest first."""
        span = f"{self.base}..HEAD" if self.base else "HEAD"
        return [self._commit(sha) for sha in self.git.run("rev-list", "--reverse", span).split()]

    def published_lines(self, name: str) -> list[str]:
        """Returns the lines that a file has on the server."""
        if not self.base or not self.git.ask("ls-tree", self.base, "--", name):
            return []
        return self._lines(self.base, name)

    def replace(self, commits: list[UnpushedCommit], ref: str) -> None:
        """Puts these commits in the place of the unpushed ones, and their files into the folder."""
        stream = [f"reset {ref}\n"]
        if self.base:
            stream.append(f"from {self.base}\n")
        stream += [_import_commands(commit, ref) for commit in commits]
        self.git.run("fast-import", "--quiet", "--force", stdin="".join(stream))
        newest_versions = {name: lines for commit in commits for name, lines in commit.files.items()}
        for name, lines in newest_versions.items():
            path = self.git.folder / name
            if path.exists():
                write_atomically(path, "\n".join(lines).encode(errors="surrogateescape"), durable=False)
        self.git.run("add", "--all")

    def _commit(self, sha: str) -> UnpushedCommit:
        headers, _, message = self.git.run("cat-file", "commit", sha).partition("\n\n")
        signature = headers.partition("\ncommitter ")[2].partition("\n")[0]
        files = {name: self._lines(sha, name) for name in self._names(sha, "AM")}
        return UnpushedCommit(sha=sha, signature=signature, message=message, files=files, deleted=self._names(sha, "D"))

    def _names(self, sha: str, kinds_of_change: str) -> list[str]:
        options = ["-r", "-z", "--root", "--no-commit-id", "--no-renames", "--name-only"]
        names = self.git.run("diff-tree", *options, f"--diff-filter={kinds_of_change}", sha, errors="surrogateescape")
        return names.split("\0")[:-1]

    def _lines(self, sha: str, name: str) -> list[str]:
        return self.git.run("cat-file", "blob", f"{sha}:{name}", errors="surrogateescape").split("\n")


def _import_commands(commit: UnpushedCommit, ref: str) -> str:
    """Returns the commit in the language of `git fast-import`."""
    commands = [f"commit {ref}\ncommitter {commit.signature}\n", _data(commit.message)]
    commands += [f"D {_quoted(name)}\n" for name in commit.deleted]
    for name, lines in commit.files.items():
        commands += [f"M 100644 inline {_quoted(name)}\n", _data("\n".join(lines))]
    return "".join(commands)


def _data(text: str) -> str:
    size = len(text.encode(errors="surrogateescape"))
    return f"data {size}\n{text}\n"


def _quoted(name: str) -> str:
    escaped = name.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'
