"""The state folder, changed in all-or-nothing steps."""

import codecs
import glob
import hashlib
import io
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.limits import STATE_FILE_BYTES
from six6_bot.protocol.ports import LazyFiles

T = TypeVar("T")

CACHE = ".cache"


def decode(data: bytes) -> str:
    """Text as editors save it. Bytes that are not text survive a round trip through `encode`."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    elif data[:4].count(0) == 2 and (data[:4:2] == b"\0\0" or data[1:4:2] == b"\0\0"):
        text = data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    else:
        text = data.decode("utf-8-sig", "surrogateescape")
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def encode(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "replace")


def write_atomically(path: Path, data: bytes, *, durable: bool = True) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("wb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())
    draft.replace(path)


class Store:
    """Writes are staged in memory until `commit`, so a module that fails leaves nothing behind."""

    def __init__(self, root: Path, *, durable: bool = True, lazy_files: LazyFiles | None = None) -> None:
        self.root = root
        self.lazy_files = lazy_files
        self._durable = durable
        self._seen: dict[str, bytes | None] = {}
        self._staged: dict[str, bytes] = {}
        self._parsed: dict[str, tuple[bytes, Any]] = {}
        self._staging = root / CACHE / "staged"
        self._manifest = self._staging / "manifest.json"

    @contextmanager
    def locked(self, seconds: float) -> Iterator[None]:
        (self.root / CACHE).mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / CACHE / "lock")
        try:
            lock.acquire(timeout=seconds)
        except Timeout:
            raise Six6Error(f"Another run is still working in {self.root}", "Try again when it has ended.") from None
        try:
            if self._manifest.exists():
                self._land_all(json.loads(self._manifest.read_bytes()))
            self.rollback()
            yield
        finally:
            lock.release()

    def read_bytes(self, name: str) -> bytes | None:
        if name in self._staged:
            return self._staged[name]
        if name not in self._seen:
            try:
                self._seen[name] = self.read_committed(name)
            except FileNotFoundError:
                self._seen[name] = None
        return self._seen[name]

    def read_committed(self, name: str) -> bytes:
        self.prefetch([name])
        # A replay comes here a million times, and a Path would double the cost.
        with io.FileIO(f"{self.root}/{name}") as file:
            if os.fstat(file.fileno()).st_size > STATE_FILE_BYTES:
                told = f"{name} is larger than {STATE_FILE_BYTES // 1_000_000} MB, so it was not read"
                raise Six6Error(told, "Move it out of the state, or split it.")
            return file.readall()

    def prefetch(self, names: Iterable[str]) -> None:
        """A read fetches a file that is not here yet. This fetches many in one go."""
        if self.lazy_files and (wanted := self.lazy_files.absent.intersection(names)):
            self.lazy_files.prefetch(wanted)

    def committed(self) -> "Store":
        """The same folder, without what is staged."""
        return Store(self.root, lazy_files=self.lazy_files)

    def exists(self, name: str) -> bool:
        return self.read_bytes(name) is not None

    def read(self, name: str) -> str:
        return decode(self.read_bytes(name) or b"")

    def parsed(self, name: str, parse: Callable[[str], T]) -> T:
        """Parses a file again only once it has changed."""
        data = self.read_bytes(name) or b""
        if name not in self._parsed or self._parsed[name][0] != data:
            self._parsed[name] = data, parse(decode(data))
        found: T = self._parsed[name][1]
        return found

    def names(self, pattern: str) -> list[str]:
        here = glob.glob(pattern, root_dir=self.root, recursive=True)  # noqa: PTH207 (twice as quick)
        others = [*self._staged, *(self.lazy_files.absent if self.lazy_files else ())]
        return sorted({*here, *filter(_as_regex(pattern).fullmatch, others)})

    def write(self, name: str, content: str | bytes) -> None:
        data = encode(content) if isinstance(content, str) else content
        if data != self.read_bytes(name):
            self._staged[name] = data

    def append(self, name: str, lines: list[str]) -> None:
        if lines:
            text = self.read(name)
            self.write(name, text + "\n" * bool(text and not text.endswith("\n")) + "\n".join(lines) + "\n")

    def rollback(self) -> None:
        self._seen, self._staged = {}, {}

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Holds the staged work back, so that something else can be committed first."""
        held = self._seen, self._staged
        self.rollback()
        try:
            yield
        finally:
            # What was only read may have been changed meanwhile.
            self._seen, self._staged = {name: held[0][name] for name in held[1]}, held[1]

    def commit(self) -> None:
        """Once the manifest is on disk the step is decided: after a kill, the next lock finishes it."""
        if not self._staged:
            return
        manifest = []
        for index, (name, data) in enumerate(self._staged.items()):
            write_atomically(self._staging / str(index), data, durable=self._durable)
            seen = self._seen[name] or b""
            manifest.append((name, len(seen), _fingerprint(seen)))
        write_atomically(self._manifest, json.dumps(manifest).encode(), durable=self._durable)
        self._land_all(manifest)
        self.rollback()

    def _land_all(self, manifest: list[tuple[str, int, str]]) -> None:
        for index, (name, size, fingerprint) in enumerate(manifest):
            if (draft := self._staging / str(index)).exists():
                self._land(draft, self.root / name, size, fingerprint)
        self._manifest.unlink()

    def _land(self, draft: Path, target: Path, size: int, fingerprint: str) -> None:
        """Other programs append without the lock, so what reached the file since it was read is carried over."""
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(target)
            return
        with target.open("rb") as old:
            current = old.read()
            intact = _fingerprint(current[:size]) == fingerprint
            if not intact or (len(current) > size and target.suffix == ".json"):
                kept = self.root / "deadletter" / f"{target.name}.edited-during-run-{_fingerprint(current)[:8]}"
                write_atomically(kept, current)
            else:
                _extend(draft, current[size:])
            draft.replace(target)
            _extend(target, old.read())


def _fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _as_regex(pattern: str) -> re.Pattern[str]:
    parts = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", ".": r"\.", "[!": "[^"}
    return re.compile(re.sub(r"\*\*/?|[*.]|\[!", lambda found: parts[found[0]], pattern))


def _extend(path: Path, data: bytes) -> None:
    if data:
        with path.open("ab") as file:
            file.write(data)
