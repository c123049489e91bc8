"""Notes when the last run on this machine was, and whether it failed.

An idle run leaves the state as it is, and a failed one cannot write to it. So the note is in the cache.
The run's time is the file's modification time, so that an idle run changes the content of no file.
"""

import json
import os
from datetime import UTC, datetime

from six6_bot.protocol.base import Record, Time
from six6_bot.store.disk import CACHE, Store, encode, write_atomically

_FILE = f"{CACHE}/last-run.json"


class LastRun(Record):
    """When a run was. `error` is what ended it early, and `url` is its page on Actions."""

    at: Time
    error: str = ""
    url: str = ""


def note_run(store: Store, run: LastRun) -> None:
    """Replaces the note."""
    path = store.root / _FILE
    write_atomically(path, encode(run.model_dump_json(exclude={"at"})), durable=False)
    os.utime(path, (run.at.timestamp(), run.at.timestamp()))


def noted_run(store: Store) -> LastRun | None:
    """Returns the noted run, or None if there is no readable note."""
    path = store.root / _FILE
    try:
        at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        return LastRun.model_validate({**json.loads(path.read_bytes()), "at": at})
    except (OSError, TypeError, ValueError):
        return None
