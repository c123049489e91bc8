"""Finds the files to import in a folder of six6, thinking-agents or OpenClaw."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from six6_bot.protocol.errors import UsageError
from six6_bot.store.files import MEMORY, NOW, SUBCONSCIOUS

_PERSONAS = "memory/personas-subagent"
_TOP_LEVEL_NAMES = {name.lower(): name for name in (MEMORY, NOW, SUBCONSCIOUS.name, "memory", "data", "deadletter")}
"""From a name in lower case to the way that it is written here."""


class SourceFile(NamedTuple):
    """A file to import: its name in our state, and where it is now."""

    name: str
    path: Path


@dataclass(frozen=True)
class SourceListing:
    """What a folder offers for import."""

    files: list[SourceFile]
    unrelated: list[str]
    """The files and folders at the top that are no part of a mind."""
    has_personas: bool


def list_source(folder: Path) -> SourceListing:
    """Lists another mind's files, without its personas and hidden files. Raises UsageError if it is not a mind."""
    entries = []
    unrelated = []
    for path in sorted(folder.iterdir()):
        if path.name.lower() in _TOP_LEVEL_NAMES:
            entries += _entries_at(path)
        elif path.name == "thinking-agents" and (path / SUBCONSCIOUS.name).is_file():
            entries.append(SourceFile(SUBCONSCIOUS.name, path / SUBCONSCIOUS.name))
        elif not path.name.startswith("."):
            unrelated.append(f"{path.name}/" if path.is_dir() else path.name)
    has_personas = any(entry.name.startswith(_PERSONAS) for entry in entries)
    wanted = [entry for entry in entries if not entry.name.startswith(_PERSONAS) and "/." not in entry.name]
    if not wanted and not has_personas:
        expected = "MEMORY.md, NOW.md, subconscious.json, memory/ or data/"
        raise UsageError(f"{folder} holds nothing to import", f"Give the folder that has {expected} in it.")
    files = [entry for entry in wanted if not _is_real_folder(entry.path)]
    return SourceListing(files, unrelated, has_personas)


def _entries_at(top: Path) -> list[SourceFile]:
    """Returns a top-level file itself, or everything below a top-level folder."""
    our_name = _TOP_LEVEL_NAMES[top.name.lower()]
    paths = sorted(top.rglob("*")) if _is_real_folder(top) else [top]
    return [SourceFile(Path(our_name, path.relative_to(top)).as_posix(), path) for path in paths]


def _is_real_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
