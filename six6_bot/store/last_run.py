"""Notes when the last run on this machine was, and whether it failed.

An idle run leaves the state as it is, and a failed one cannot write to it. So the note is in the cache.
The run's time is the file's modification time, so that an idle run changes the content of no file.
"""

import json
import os
from datetime import UTC, datetime
from pathlib import Path

from six6_bot.protocol.base import Record, Time
from six6_bot.store.disk import CACHE, Store, write_atomically
from six6_bot.store.encoding import encode

_FILE = f"{CACHE}/last-run.json"
_COPY_CHECK = f"{CACHE}/last-run.check"
"""An empty file with a fixed time. If that has changed, a copy has renewed the times, and the note's is no run's."""
_FIXED_TIME = datetime(2000, 1, 1, tzinfo=UTC)


class LastRun(Record):
    """When a run was. `error` is what ended it early, and `url` is its page on Actions."""

    at: Time
    error: str = ""
    url: str = ""


def note_run(store: Store, run: LastRun) -> None:
    """Replaces the note."""
    _write(store.root / _FILE, run.model_dump_json(exclude={"at"}), run.at)
    _write(store.root / _COPY_CHECK, "", _FIXED_TIME)


def noted_run(store: Store) -> LastRun | None:
    """Returns the noted run, or None if there is no note that can be believed."""
    path = store.root / _FILE
    try:
        if _time_of(store.root / _COPY_CHECK) != _FIXED_TIME:
            return None
        return LastRun.model_validate({**json.loads(path.read_bytes()), "at": _time_of(path)})
    except (OSError, TypeError, ValueError):
        return None


def _write(path: Path, text: str, modified_at: datetime) -> None:
    write_atomically(path, encode(text), durable=False)
    os.utime(path, (modified_at.timestamp(), modified_at.timestamp()))


def _time_of(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)
