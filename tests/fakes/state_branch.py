"""A state branch that is kept in memory, for the tests that are not about git.

`tests/store/branch/test_state_branch.py` runs the same cases against this and against the real one.
"""

import io
import os
import threading
import uuid
from dataclasses import dataclass, field, replace

from six6_bot.protocol.errors import LostRace
from six6_bot.store.disk import CACHE
from six6_bot.store.files import seldom_read


@dataclass(frozen=True, eq=False)
class Commit:
    """One version of the state: the content of every file, by name."""

    message: str
    files: dict[str, bytes]
    parent: "Commit | None"
    id: str = field(init=False, default_factory=lambda: uuid.uuid4().hex)


def files_of(commit):
    """Returns a commit's files, or none for a branch that has no commit yet."""
    return commit.files if commit else {}


def history_of(commit):
    """Yields a commit and its ancestors, newest first."""
    while commit:
        yield commit
        commit = commit.parent


@dataclass
class InMemoryRemote:
    """The branch as the server holds it. It outlasts the runs, and a test can edit it."""

    head: Commit | None = None


class InMemoryStateBranch:
    """One run's working copy of the branch. It is a `StateBackend` and `LazyFiles`, as `StateBranch` is."""

    keeps_history = True

    def __init__(self, folder, remote):
        self.absent = set()
        self._folder = folder
        self._remote = remote
        self._head = None
        self._published = None
        # One thread's tool can need a file while another thread publishes a reservation.
        self._lock = threading.RLock()

    def refresh(self, *, whole=True):
        """Makes the folder hold the remote's files and nothing else. Without `whole`, old files are left out."""
        self._head = self._remote.head
        self._published = self._head
        names = set(files_of(self._head))
        old_names = set() if whole else seldom_read(names)
        self.absent = {name for name in old_names if not (self._folder / name).exists()}
        on_disk = self._files_on_disk()
        for name in on_disk.keys() - names:
            (self._folder / name).unlink()
        self.prefetch({name for name in names - self.absent if on_disk.get(name) != self._head.files[name]})

    def prefetch(self, names):
        """Writes these files of the branch into the folder."""
        with self._lock:
            for name in names:
                path = self._folder / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(self._head.files[name])
            self.absent -= names

    def record(self, message, at):
        """Commits the folder, if anything in it has changed."""
        files = self._working_files()
        if files != files_of(self._head):
            self._head = Commit(message, files, parent=self._head)

    def publish(self):
        """Moves the remote to the last commit, with any later changes, unless someone else has moved it first."""
        if self._head is self._published:
            return
        self._head = replace(self._head, files=self._working_files())
        if self._remote.head is not self._published:
            raise LostRace("Other runs kept pushing to six6-state first", "The next run catches up.")
        self._remote.head = self._head
        self._published = self._head

    def earlier(self, name):
        """Yields each version that a file has had, newest first."""
        if not self._published:
            return
        for commit in history_of(self._head):
            content = commit.files.get(name)
            if content is not None and content != files_of(commit.parent).get(name):
                yield content

    def _working_files(self):
        """Returns what a commit would hold now. A file that was never fetched keeps its content."""
        with self._lock:
            return {name: self._head.files[name] for name in self.absent} | self._files_on_disk()

    def _files_on_disk(self):
        files = {}
        unread = [""]
        while unread:
            prefix = unread.pop()
            for entry in os.scandir(f"{self._folder}/{prefix}"):  # With paths this takes three times as long.
                name = prefix + entry.name
                if not entry.is_dir():
                    with io.FileIO(entry) as file:
                        files[name] = file.readall()
                elif name != CACHE:
                    unread.append(f"{name}/")
        return files
