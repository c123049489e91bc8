"""Notes when the last run on this machine was, and whether it failed.

An idle run leaves the state as it is, and a failed one cannot write to it. So the note is in the cache.
"""

from contextlib import suppress

from pydantic import ValidationError

from six6_bot.protocol.base import Record, Time
from six6_bot.store.disk import CACHE, Store, encode, write_atomically

_FILE = f"{CACHE}/last-run.json"


class LastRun(Record):
    """When a run was. `error` is what ended it early, and `url` is its page on Actions."""

    at: Time
    error: str = ""
    url: str = ""


def note_run(store: Store, run: LastRun) -> None:
    """Replaces the note. Failing to do so fails no run."""
    with suppress(OSError):
        write_atomically(store.root / _FILE, encode(run.as_line()), durable=False)


def noted_run(store: Store) -> LastRun | None:
    """Returns the noted run, or None if there is no readable note."""
    try:
        return LastRun.model_validate_json((store.root / _FILE).read_bytes())
    except (OSError, ValidationError):
        return None
