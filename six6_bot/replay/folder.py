"""The folder into which a replay writes its mind."""

import shutil
from datetime import datetime
from pathlib import Path

from six6_bot.protocol.base import time_of
from six6_bot.protocol.errors import UsageError
from six6_bot.store.disk import CACHE, write_atomically

_MARKER_FILE = ".replay"
"""Marks a folder that holds nothing but a replay, and that the next replay may therefore empty.

Its last line is the time of the replay's end. No file of the state has that, since an idle run saves nothing.
"""


def holds_replay(folder: Path) -> bool:
    """Returns whether a replay wrote this folder."""
    return (folder / _MARKER_FILE).exists()


def end_of_replay(folder: Path) -> datetime | None:
    """Returns the time up to which the replay in this folder went."""
    return time_of((folder / _MARKER_FILE).read_text(errors="replace").strip().rpartition("\n")[2])


def prepare_folder(base_dir: Path, end: datetime, *, named_by_user: bool) -> Path:
    """Returns an empty folder for a replay, marked as one.

    It is the base directory itself, if the user named it and it is empty or holds an earlier replay. Otherwise it is
    `replay/` below it, so that a real mind is never overwritten.
    """
    use_base_dir = named_by_user and (holds_replay(base_dir) or not _contents(base_dir))
    folder = base_dir if use_base_dir else base_dir / "replay"
    if holds_replay(folder):
        _empty(folder)
    elif _contents(folder):
        raise UsageError(f"{folder} holds files that no replay wrote", "Name an empty folder with --base-dir.")
    write_atomically(folder / _MARKER_FILE, f"The next replay empties this folder.\n{end.isoformat()}\n".encode())
    write_atomically(folder / ".gitignore", b"*\n")
    return folder


def _empty(folder: Path) -> None:
    for path in _contents(folder):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def _contents(folder: Path) -> list[Path]:
    """Lists a folder without `.gitignore` and the cache, which may hold a history that took hours to fetch."""
    return [path for path in folder.glob("*") if path.name not in (CACHE, ".gitignore")]
