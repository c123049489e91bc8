"""Starts a mind, checks it, and mends what a hand or a crash has damaged. Nothing is thrown away."""

from datetime import datetime
from typing import Any

from six6_bot.modules import Context
from six6_bot.protocol.base import FORMAT, digest
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.ports import StateBackend
from six6_bot.runtime.migrations import migrate, stored_format
from six6_bot.runtime.state_files import DOCUMENTS, LINES
from six6_bot.store.config_files import bundled
from six6_bot.store.disk import Store
from six6_bot.store.encoding import as_utf8
from six6_bot.store.files import FORMAT_FILE, dead_letter
from six6_bot.store.journal import shards
from six6_bot.store.records import Damage, Document, Lines
from six6_bot.store.unreadable import page_names, unreadable_among
from six6_bot.threads.storage import thread_files


def add_starter_files(store: Store) -> list[str]:
    """Stages those files of a new mind that are missing, and returns their names."""
    starters = bundled("state")
    added = []
    for path in sorted(starters.rglob("*")):
        name = path.relative_to(starters).as_posix()
        if path.is_file() and not store.exists(name):
            store.write(name, path.read_bytes())
            added.append(name)
    return added


def find_damage(store: Store) -> list[Damage]:
    """Returns every fault in every state file. An older format is migrated first, without a commit."""
    migrate(store)
    files: list[Document[Any] | Lines[Any]] = [*DOCUMENTS, *LINES, *shards(store), *thread_files(store)]
    faults = [damage for file in files for damage in file.damage(store)]
    return faults + [Damage.of(error) for error in unreadable_among(store, page_names(store))]


def recover(store: Store, backend: StateBackend, now: datetime) -> list[Thought]:
    """Makes the state fit for a run: mends damaged files, migrates it, and starts a mind if there is none."""
    thoughts = []
    if faults := FORMAT_FILE.damage(store):  # It comes first, since the restored file may name any format.
        thoughts.append(_restore(store, backend, FORMAT_FILE, faults[0]))
    old_format = stored_format(store)
    for document in DOCUMENTS:
        if faults := document.damage(store):
            thoughts.append(_restore(store, backend, document, faults[0]))
    if old_format < FORMAT:  # It comes after the restoring, since a file's last good version has the old format too.
        migrate(store)
        thoughts.insert(0, Thought(f"Brought the state up from format {old_format}"))
    if not store.exists(FORMAT_FILE.name):
        add_starter_files(store)
        thoughts.insert(0, Thought("A new mind begins"))
    return thoughts + _quarantine(store, LINES, now)


def quarantine_what_was_read(context: Context) -> list[Thought]:
    """Covers the signals and the threads, which a run reads only at need."""
    world = context.world
    return _quarantine(context.store, [*world.journal.damaged, *world.storage.take_damaged()], context.now)


def _quarantine(store: Store, files: list[Lines[Any]], now: datetime) -> list[Thought]:
    """Moves each line of these files that cannot be read to `deadletter/`."""
    thoughts = []
    for file in files:
        faults = file.damage(store)
        if not faults:
            continue
        for damage in faults:
            dead_letter(store, file.name, damage.data.decode(errors="backslashreplace"), str(damage), now)
            thoughts.append(Thought(f"Set a line aside in deadletter/: {damage}"))
        damaged_numbers = {damage.line for damage in faults}
        lines = as_utf8(store.read_bytes(file.name) or b"").split(b"\n")
        good_lines = [line for number, line in enumerate(lines, 1) if line and number not in damaged_numbers]
        store.write(file.name, b"".join(line + b"\n" for line in good_lines))
    return thoughts


def _restore(store: Store, backend: StateBackend, document: Document[Any], damage: Damage) -> Thought:
    """Replaces a damaged document with its last good version, or else an empty one, and keeps the damaged bytes."""
    name = document.name
    damaged_bytes = store.read_bytes(name) or b""
    base_name = name.rpartition("/")[2]
    copy_name = f"deadletter/{base_name}.damaged-{digest(damaged_bytes.hex(), length=8)}"
    store.write(copy_name, damaged_bytes)
    for version in backend.earlier(name):
        if not isinstance(document.parse(version), Damage):
            store.write(name, version)
            return Thought(f"Restored the last good {name}, and kept the damaged one as {copy_name}: {damage}")
    document.save(store, document.record())
    return Thought(f"Began {name} anew, having no good version, and kept the old one as {copy_name}: {damage}")
