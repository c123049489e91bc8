"""Reads the state folder, and changes it in all-or-nothing steps."""

import glob
import hashlib
import io
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from filelock import FileLock, Timeout

from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.limits import STATE_FILE_BYTES
from six6_bot.protocol.ports import LazyFiles
from six6_bot.store.encoding import NotUnicode, as_utf8, decode, encode

T = TypeVar("T")

CACHE = ".cache"


def write_atomically(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Writes a file so that a reader sees all of it or none. With `durable`, it also waits for the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    _write_draft(draft, data, durable=durable)
    draft.replace(path)


def _write_draft(draft: Path, data: bytes, *, durable: bool) -> None:
    try:
        with draft.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
    except OSError:
        with suppress(OSError):
            draft.unlink()  # On a full disk, half a draft would hold on to the last free space.
        raise


class _ManifestRow(NamedTuple):
    """A file that a commit replaces, with the size and fingerprint that it had when it was read."""

    name: str
    size: int
    fingerprint: str


class Store:
    """The files of the state, by their paths from its folder.

    Writes are staged in memory until `commit`, so a module that fails leaves nothing behind.
    """

    def __init__(self, root: Path, *, durable: bool = True, lazy_files: LazyFiles | None = None) -> None:
        self.root = root
        self.lazy_files = lazy_files
        self.skipped: dict[str, NotUnicode] = {}
        """The files that `read_or_skip` could not read, for the command to name."""
        self.commit_count = 0
        """How many times this store has changed the folder."""
        self._durable = durable
        self._as_read: dict[str, bytes | None] = {}  # None stands for a file that does not exist.
        self._staged: dict[str, bytes] = {}
        self._deleted: set[str] = set()
        self._parsed: dict[str, tuple[bytes, Any]] = {}  # A file's content, and what it was parsed into.
        self._drafts_folder = root / CACHE / "staged"
        self._manifest = self._drafts_folder / "manifest.json"

    @contextmanager
    def locked(self, seconds: float) -> Iterator[None]:
        """Keeps other runs out, waiting up to `seconds` for one to end. First finishes a commit that was killed."""
        (self.root / CACHE).mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / CACHE / "lock")
        try:
            lock.acquire(timeout=seconds)
        except Timeout:
            raise Six6Error(f"Another run is still working in {self.root}", "Try again when it has ended.") from None
        try:
            if self._manifest.exists():
                rows = json.loads(self._manifest.read_bytes())
                self._land_all([_ManifestRow(*row) for row in rows])
            self.rollback()
            yield
        finally:
            lock.release()

    def read_bytes(self, name: str) -> bytes | None:
        """Returns a file with what is staged for it, or None if it does not exist. The disk is read once a step."""
        if name in self._staged:
            return self._staged[name]
        if name not in self._as_read:
            try:
                self._as_read[name] = self.read_committed(name)
            except FileNotFoundError:
                self._as_read[name] = None
        return self._as_read[name]

    def read_and_forget(self, name: str) -> bytes:
        """Returns a file as `read_bytes` does, and keeps no copy. All the threads' files would take much memory."""
        was_read = name in self._as_read
        data = self.read_bytes(name) or b""
        if not was_read:
            self._as_read.pop(name, None)
        return data

    def read_committed(self, name: str) -> bytes:
        """Returns a file as it is on disk now, or raises FileNotFoundError."""
        self.prefetch([name])
        # A replay comes here a million times, and a Path would double the cost.
        with io.FileIO(f"{self.root}/{name}") as file:
            if os.fstat(file.fileno()).st_size > STATE_FILE_BYTES:
                message = f"{name} is larger than {STATE_FILE_BYTES // 1_000_000} MB, so it was not read"
                raise Six6Error(message, "Move it out of the state, or split it.")
            return file.readall()

    def prefetch(self, names: Iterable[str]) -> None:
        """Fetches those of these files that are not in the folder yet in one go, where reads would fetch one each."""
        if self.lazy_files and (absent := self.lazy_files.absent.intersection(names)):
            self.lazy_files.prefetch(absent)

    def committed(self) -> "Store":
        """Returns a store of the same folder, without what is staged."""
        return Store(self.root, lazy_files=self.lazy_files)

    def exists(self, name: str) -> bool:
        """Returns whether a file is in the state or staged."""
        return self.read_bytes(name) is not None

    def size(self, name: str) -> int:
        """Returns the bytes of a file in the folder, without reading it."""
        return os.stat(f"{self.root}/{name}").st_size  # noqa: PTH116 (a Path would triple the cost)

    def read(self, name: str, errors: str = "strict") -> str:
        """Returns a file's text, which is empty if the file does not exist, or raises NotUnicode."""
        return decode(self.read_bytes(name) or b"", name, errors)

    def read_or_skip(self, name: str) -> str | None:
        """Returns a file's text for work that can go on without it, or else None, and lists it in `skipped`."""
        self.skipped.pop(name, None)
        try:
            return self.read(name)
        except NotUnicode as error:
            self.skipped[name] = error
            return None

    def parsed(self, name: str, parse: Callable[[bytes], T], extend: Callable[[T, bytes], T | None] | None = None) -> T:
        """Returns what `parse` makes of a file. It parses again only once the file has changed.

        If lines were only added, `extend` gets the last result and those lines. With None it asks for a whole parse.
        """
        data = self.read_bytes(name) or b""
        last_data, value = self._parsed.get(name) or (b"", cast(Any, None))
        if value is None or data != last_data:
            has_grown = last_data.endswith(b"}\n") and data.startswith(last_data)
            extended = extend(value, data[len(last_data) :]) if extend and has_grown else None
            value = extended or parse(data)
            self._parsed[name] = (data, value)
        return cast(T, value)

    def note_parsed(self, name: str, value: object) -> None:
        """Notes what `parsed` would make of a file's present text, which spares the next reader the work."""
        self._parsed[name] = (self.read_bytes(name) or b"", value)

    def names(self, pattern: str) -> list[str]:
        """Returns the sorted names that match a glob pattern, including files that are staged or not fetched yet."""
        folder, recursion, _ = pattern.partition("**")
        if recursion:
            on_disk = list(filter(_glob_as_regex(pattern).fullmatch, self._files_below(folder)))
        else:
            on_disk = glob.glob(pattern, root_dir=self.root)  # noqa: PTH207 (twice as quick)
        not_on_disk = list(self._staged)
        if self.lazy_files:
            not_on_disk += self.lazy_files.absent
        matching = filter(_glob_as_regex(pattern).fullmatch, not_on_disk)
        return sorted({*on_disk, *matching})

    def _files_below(self, folder: str) -> Iterator[str]:
        """Yields the names of the files that are not hidden. Unlike `glob`, it ends even if links form a circle."""
        visited = set()
        for path, folders, files in os.walk(self.root / folder, followlinks=True):
            real_path = os.path.realpath(path)
            if real_path in visited:
                folders.clear()
                continue
            visited.add(real_path)
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            prefix = "".join(f"{part}/" for part in Path(path).relative_to(self.root).parts)
            yield from (prefix + name for name in files if not name.startswith("."))

    def write(self, name: str, content: str | bytes) -> None:
        """Stages a file's new content, unless it is the same as the old."""
        data = encode(content) if isinstance(content, str) else content
        if data != self.read_bytes(name):
            self._staged[name] = data

    def append(self, name: str, lines: list[str]) -> None:
        """Stages lines at the end of a file. One that is not Unicode keeps its bytes."""
        if not lines:
            return
        data = as_utf8(self.read_bytes(name) or b"")
        if data and not data.endswith(b"\n"):
            data += b"\n"
        self.write(name, data + encode("\n".join(lines) + "\n"))

    def delete(self, name: str) -> None:
        """Stages a file's removal. It reads as empty from now on, and a kill during the commit may leave it so."""
        if self.exists(name):
            self._staged[name] = b""
            self._deleted.add(name)

    def staged(self) -> dict[str, bytes]:
        """Returns the files that are staged at this moment."""
        return dict(self._staged)

    def rollback(self) -> None:
        """Drops what is staged, and forgets what was read."""
        self._as_read = {}
        self._staged = {}
        self._deleted = set()

    @contextmanager
    def staged_set_aside(self) -> Iterator[None]:
        """Holds the staged work back, so that something else can be committed first."""
        as_read = self._as_read
        staged = self._staged
        self.rollback()
        try:
            yield
        finally:
            # A file that was only read may have been changed meanwhile, so it will be read again.
            self._as_read = {name: as_read[name] for name in staged}
            self._staged = staged

    def commit(self) -> None:
        """Writes all that is staged to the folder, as one step. It makes no commit in git.

        It writes a draft of each file, then a manifest that lists them, and then moves the drafts into place. Once the
        manifest is on disk the step is decided: after a kill, the next lock finishes it.
        """
        if not self._staged:
            return
        self._drafts_folder.mkdir(parents=True, exist_ok=True)
        manifest = []
        for index, (name, data) in enumerate(self._staged.items()):
            _write_draft(self._drafts_folder / str(index), data, durable=self._durable)
            as_read = self._as_read[name] or b""
            manifest.append(_ManifestRow(name, len(as_read), _fingerprint(as_read)))
        write_atomically(self._manifest, json.dumps(manifest).encode(), durable=self._durable)
        self._land_all(manifest)
        for name in self._deleted:
            (self.root / name).unlink()
        self.commit_count += 1
        self.rollback()

    def _land_all(self, manifest: list[_ManifestRow]) -> None:
        """Moves the drafts that are still there into place, and removes the manifest."""
        for index, row in enumerate(manifest):
            draft = self._drafts_folder / str(index)
            if draft.exists():
                self._land(draft, self.root / row.name, row.size, row.fingerprint)
        self._manifest.unlink()

    def _land(self, draft: Path, target: Path, size: int, fingerprint: str) -> None:
        """Replaces a file with its draft, and loses nothing that reached the file since it was read.

        Other programs write without the lock. What they appended is carried over. After any other edit, their version
        is kept in `deadletter/`.
        """
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(target)
            return
        with target.open("rb") as old_file:
            current = old_file.read()
            appended = current[size:]
            was_edited = _fingerprint(current[:size]) != fingerprint
            would_break_json = bool(appended) and target.suffix == ".json"
            if was_edited or would_break_json:
                copy = self.root / "deadletter" / f"{target.name}.edited-during-run-{_fingerprint(current)[:8]}"
                write_atomically(copy, current)
            else:
                _append_bytes(draft, appended)
            draft.replace(target)
            # The old file is still open, so this gets what was appended to it in the last moment.
            _append_bytes(target, old_file.read())


def _fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _glob_as_regex(pattern: str) -> re.Pattern[str]:
    translations = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", ".": r"\.", "[!": "[^"}
    return re.compile(re.sub(r"\*\*/?|[*.]|\[!", lambda match: translations[match[0]], pattern))


def _append_bytes(path: Path, data: bytes) -> None:
    if data:
        with path.open("ab") as file:
            file.write(data)
