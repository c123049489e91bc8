"""Starts a mind, checks it, and mends what a hand or a crash has damaged. Nothing is thrown away."""

from datetime import datetime
from typing import Any

from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.ports import StateBackend
from six6_bot.store.bundled import bundled
from six6_bot.store.disk import Store, decode, encode
from six6_bot.store.files import DOCUMENTS, FORMAT_FILE, LINES, dead_letter
from six6_bot.store.migrations import migrate
from six6_bot.store.records import Damage, Document, Lines
from six6_bot.store.signal_log import shards


def start(store: Store) -> list[str]:
    """Stages the starter files that are missing, and names them."""
    starters = bundled("state")
    files = {path.relative_to(starters).as_posix(): path for path in sorted(starters.rglob("*")) if path.is_file()}
    missing = [name for name in files if not store.exists(name)]
    for name in missing:
        store.write(name, files[name].read_bytes())
    return missing


def validate(store: Store) -> list[Damage]:
    migrate(store)
    files: list[Document[Any] | Lines[Any]] = [*DOCUMENTS, *LINES, *shards(store)]
    return [damage for file in files for damage in file.damage(store)]


def recover(store: Store, backend: StateBackend, now: datetime) -> list[Thought]:
    earlier = migrate(store)
    thoughts = [Thought(f"Brought the state up from format {earlier}")] * bool(earlier)
    thoughts += [thought for document in DOCUMENTS for thought in _restore(store, backend, document)]
    if not store.exists(FORMAT_FILE.name):
        start(store)
        thoughts.insert(0, Thought("A new mind begins"))
    return thoughts + quarantine(store, LINES, now)


def quarantine(store: Store, files: list[Lines[Any]], now: datetime) -> list[Thought]:
    thoughts = []
    for file in files:
        if not (damaged := file.damage(store)):
            continue
        for damage in damaged:
            dead_letter(store, file.name, encode(damage.text).decode(errors="backslashreplace"), str(damage), now)
            thoughts.append(Thought(f"Set a line aside in deadletter/: {damage}"))
        bad = {damage.line for damage in damaged}
        lines = enumerate(store.read(file.name).split("\n"), 1)
        store.write(file.name, "".join(f"{line}\n" for number, line in lines if line and number not in bad))
    return thoughts


def _restore(store: Store, backend: StateBackend, document: Document[Any]) -> list[Thought]:
    if not (damage := document.damage(store)):
        return []
    broken = store.read_bytes(document.name) or b""
    kept = f"deadletter/{document.name.rpartition('/')[2]}.damaged-{digest(broken.hex(), length=8)}"
    store.write(kept, broken)
    for version in backend.earlier(document.name):
        if not isinstance(document.parse(decode(version)), Damage):
            store.write(document.name, version)
            return [Thought(f"Restored the last good {document.name}, and kept the damaged one as {kept}: {damage[0]}")]
    document.save(store, document.record())
    return [Thought(f"Began {document.name} anew, having no good version, and kept the old one as {kept}: {damage[0]}")]
