"""Where a mind's history is kept: the branch `six6-state` for a live one, a spare copy for a local one."""

import re
import threading
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path

from six6_bot.adapters.git import Git, complaint, configured, with_token
from six6_bot.protocol.errors import LostRace, NotRecorded
from six6_bot.store.disk import CACHE, write_atomically
from six6_bot.store.files import DOCUMENTS, seldom_read

BRANCH = "six6-state"
_REF = f"refs/heads/{BRANCH}"
_REMOTE = "state"
_WITHOUT_FILES = "--filter=blob:none"
_LOCAL_SERVER = "git -c uploadpack.allowFilter=true upload-pack"
"""GitHub sends part of a tree when asked to. git itself has to be told that it may."""
_DEEPEN = 200
_UNDELIVERED = "Nothing was posted, and the next run does this work again."


class StateBranch:
    """A repository of its own, holding only the branch's tip. The user's checkout is never involved."""

    def __init__(self, folder: Path, remote: str, environment: Mapping[str, str], token: str, server: str) -> None:
        config = {
            "core.hooksPath": "/dev/null",
            "core.symlinks": "false",
            "core.autocrlf": "false",
            "core.excludesFile": "/dev/null",
            "commit.gpgSign": "false",
            "gc.autoDetach": "false",
            "maintenance.autoDetach": "false",
            f"remote.{_REMOTE}.url": remote,
            f"remote.{_REMOTE}.promisor": "true",
        }
        if remote.startswith(("/", "file://")):
            config[f"remote.{_REMOTE}.uploadpack"] = _LOCAL_SERVER
        variables = configured(with_token(environment, token, server), config)
        for role in ("AUTHOR", "COMMITTER"):
            variables |= {f"GIT_{role}_NAME": "six6", f"GIT_{role}_EMAIL": "six6@users.noreply.invalid"}
        self._git = Git(folder, variables)
        self._remote = remote
        self._published: str | None = None
        self._unpublished = False
        self._blobs: dict[str, str] = {}
        self.absent: set[str] = set()
        # One thread's tool can need a file while another thread pushes a reservation.
        self._index_lock = threading.RLock()

    def refresh(self, *, whole: bool = True) -> None:
        git_dir = self._git.folder / ".git"
        # We hold the mind's lock, so any lock of git's was left by a run that was killed.
        for stale in [*git_dir.glob("*.lock"), *git_dir.glob("refs/**/*.lock")]:
            stale.unlink()
        self._git.run("init", "--quiet", "--template=", ".")
        write_atomically(git_dir / "info" / "exclude", f"/{CACHE}/\n".encode(), durable=False)
        self._git.run("symbolic-ref", "HEAD", _REF)
        self.absent = set()
        if self._remote_head():
            self._fetch("--depth=1", _WITHOUT_FILES, "--", _REMOTE, _REF)
            self._check_out(whole=whole)
        else:
            self._git.run("update-ref", "-d", _REF)
            self._git.run("read-tree", "--empty")
        self._git.run("clean", "--quiet", "-ffdx", "--exclude", f"/{CACHE}/")
        self._published, self._unpublished = self._head(), False

    def _check_out(self, *, whole: bool) -> None:
        """Only the list of files has been fetched, so that a run's cost does not grow with the mind's age."""
        self._git.run("update-ref", _REF, "FETCH_HEAD")
        self._git.run("read-tree", "--reset", "HEAD")
        tree = self._git.run("ls-tree", "-r", "-z", "HEAD", errors="surrogateescape")
        self._blobs = {name: blob for blob, name in re.findall(r"\d+ blob (\w+)\t([^\0]*)\0", tree)}
        old = set() if whole else seldom_read(self._blobs)
        self.absent = {name for name in old if not (self._git.folder / name).exists()}
        self._on_each(self.absent, "update-index", "--skip-worktree")
        self.prefetch(self._blobs.keys() - self.absent)

    def prefetch(self, names: set[str]) -> None:
        objects = self._git.run("rev-list", "--objects", "--missing=print", "--max-count=1", "HEAD")
        if wanted := {self._blobs[name] for name in names}.intersection(re.findall(r"(?m)^\?(\w+)", objects)):
            self._fetch(_WITHOUT_FILES, "--no-write-fetch-head", "--stdin", _REMOTE, stdin="\n".join(wanted) + "\n")
        with self._index_lock:
            self._on_each(names, "update-index", "--no-skip-worktree")
            self._on_each(names, "checkout-index", "--force", "--index")
        self.absent -= names

    def _on_each(self, names: set[str], *command: str) -> None:
        if names:
            self._git.run(*command, "-z", "--stdin", stdin="".join(f"{name}\0" for name in sorted(names)))

    def record(self, message: str, at: datetime) -> None:
        when = {"GIT_AUTHOR_DATE": at.isoformat(), "GIT_COMMITTER_DATE": at.isoformat()}
        with self._index_lock:
            if self._stage():
                self._git.run("commit", "--quiet", "--cleanup=whitespace", "--file=-", stdin=message, **when)
                self._unpublished = True

    def publish(self) -> None:
        if not self._unpublished:
            return
        with self._index_lock:
            if self._stage():
                when = self._git.run("log", "-1", "--format=%cI").strip()
                self._git.run("commit", "--quiet", "--amend", "--no-edit", "--allow-empty", GIT_COMMITTER_DATE=when)
        push = self._git.attempt("push", "--porcelain", "--", self._remote, f"HEAD:{_REF}")
        if push.returncode and (remote_head := self._remote_head()) != self._head():
            if remote_head != self._published:
                raise LostRace(f"Other runs kept pushing to {BRANCH} first", "The next run catches up.")
            raise _refusal(complaint(push))
        self._published, self._unpublished = self._head(), False

    def try_push(self) -> None:
        """A dry run, which needs the same access as a push. Call it after `refresh`."""
        commit = (
            self._head() or self._git.run("commit-tree", self._git.run("write-tree").strip(), "-m", "Probe").strip()
        )
        if (push := self._git.attempt("push", "--dry-run", "--", self._remote, f"{commit}:{_REF}")).returncode:
            raise _refusal(complaint(push))

    def earlier(self, name: str) -> Iterator[bytes]:
        if not self._published:
            return
        self._fetch(f"--deepen={_DEEPEN}", _WITHOUT_FILES, "--", _REMOTE, _REF)
        for sha in self._git.run("log", "--no-renames", "--format=%H", "--", name).split():
            if (shown := self._git.attempt("show", f"{sha}:{name}")).returncode == 0:
                yield shown.stdout

    def _head(self) -> str | None:
        return self._git.ask("rev-parse", "--verify", "--quiet", "HEAD")

    def _stage(self) -> bool:
        self._git.run("add", "--all")
        return self._git.attempt("diff", "--cached", "--no-renames", "--quiet").returncode != 0

    def _remote_head(self) -> str | None:
        """Tells a branch that does not exist from a remote that cannot be read."""
        result = self._git.attempt("ls-remote", "--", self._remote, _REF)
        if result.returncode:
            raise _unreadable(complaint(result))
        return next(iter(result.stdout.decode().split()), None)

    def _fetch(self, *arguments: str, stdin: str = "") -> None:
        # To offer commits would make the server take it that their files are here too.
        plain = ("-c", "fetch.negotiationAlgorithm=noop") if stdin else ()
        result = self._git.attempt(*plain, "fetch", "--quiet", "--no-tags", *arguments, stdin=stdin)
        if result.returncode:
            raise _unreadable(complaint(result))


def _unreadable(said: str) -> NotRecorded:
    return NotRecorded(
        f"The branch {BRANCH} could not be read: {said}",
        "Check `origin`, the network, and that the token has `contents: write`.",
    )


def _refusal(said: str) -> NotRecorded:
    if re.search(r"(?i)signed|signature", said):
        remedy = f"A rule requires signed commits: exclude {BRANCH} from it under Settings > Rules."
    elif re.search(r"(?i)GH006|GH013|protected|\brules?\b", said):
        remedy = f"A branch rule forbids it: exclude {BRANCH} from that rule under Settings > Rules."
    else:
        remedy = f"Give the workflow or the token `contents: write`, and check that no branch rule covers {BRANCH}."
    return NotRecorded(f"The push to {BRANCH} was refused: {said}", f"{remedy} {_UNDELIVERED}")


class SpareCopy:
    """A local mind has no history, so it keeps the last good version of each document."""

    def __init__(self, folder: Path, *, keeps: bool = True) -> None:
        self._folder = folder
        self._keeps = keeps
        self._spares = folder / CACHE / "last-good"

    def refresh(self, *, whole: bool = True) -> None:
        """The folder is the state itself."""

    def record(self, message: str, at: datetime) -> None:
        """The daily log is the record."""

    def publish(self) -> None:
        for document in DOCUMENTS if self._keeps else []:
            if (path := self._folder / document.name).exists():
                write_atomically(self._spares / document.name, path.read_bytes(), durable=False)

    def earlier(self, name: str) -> Iterator[bytes]:
        if (spare := self._spares / name).exists():
            yield spare.read_bytes()
