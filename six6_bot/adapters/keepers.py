"""Where a mind's history is kept: the branch `six6-state` for a live one, a spare copy for a local one."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path

from six6_bot.adapters.git import Git, complaint, configured, with_token
from six6_bot.protocol.errors import LostRace, NotRecorded
from six6_bot.store.disk import CACHE, write_atomically
from six6_bot.store.files import DOCUMENTS

BRANCH = "six6-state"
_REF = f"refs/heads/{BRANCH}"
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
        }
        variables = configured(with_token(environment, token, server), config)
        for role in ("AUTHOR", "COMMITTER"):
            variables |= {f"GIT_{role}_NAME": "six6", f"GIT_{role}_EMAIL": "six6@users.noreply.invalid"}
        self._git = Git(folder, variables)
        self._remote = remote
        self._published: str | None = None
        self._unpublished = False

    def refresh(self) -> None:
        git_dir = self._git.folder / ".git"
        # We hold the mind's lock, so any lock of git's was left by a run that was killed.
        for stale in [*git_dir.glob("*.lock"), *git_dir.glob("refs/**/*.lock")]:
            stale.unlink()
        self._git.run("init", "--quiet", "--template=", ".")
        write_atomically(git_dir / "info" / "exclude", f"/{CACHE}/\n".encode(), durable=False)
        self._git.run("symbolic-ref", "HEAD", _REF)
        if self._remote_head():
            self._fetch("--depth=1")
            self._git.run("reset", "--quiet", "--hard", "FETCH_HEAD")
        else:
            self._git.run("update-ref", "-d", _REF)
            self._git.run("read-tree", "--empty")
        self._git.run("clean", "--quiet", "-ffdx", "--exclude", f"/{CACHE}/")
        self._published, self._unpublished = self._head(), False

    def record(self, message: str, at: datetime) -> None:
        if self._stage():
            when = {"GIT_AUTHOR_DATE": at.isoformat(), "GIT_COMMITTER_DATE": at.isoformat()}
            self._git.run("commit", "--quiet", "--cleanup=whitespace", "--file=-", stdin=message, **when)
            self._unpublished = True

    def publish(self) -> None:
        if not self._unpublished:
            return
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
        self._fetch(f"--deepen={_DEEPEN}")
        for sha in self._git.run("log", "--format=%H", "--", name).split():
            if (shown := self._git.attempt("show", f"{sha}:{name}")).returncode == 0:
                yield shown.stdout

    def _head(self) -> str | None:
        return self._git.ask("rev-parse", "--verify", "--quiet", "HEAD")

    def _stage(self) -> bool:
        self._git.run("add", "--all")
        return self._git.attempt("diff", "--cached", "--quiet").returncode != 0

    def _remote_head(self) -> str | None:
        """Tells a branch that does not exist from a remote that cannot be read."""
        result = self._git.attempt("ls-remote", "--", self._remote, _REF)
        if result.returncode:
            raise _unreadable(complaint(result))
        return next(iter(result.stdout.decode().split()), None)

    def _fetch(self, depth: str) -> None:
        result = self._git.attempt("fetch", "--quiet", "--no-tags", depth, "--", self._remote, _REF)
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

    def refresh(self) -> None:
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
