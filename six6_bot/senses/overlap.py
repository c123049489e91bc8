"""Moves the cursor of a listing that is read by time.

GitHub's listings can lag, so each run reads the last few minutes again. The cursor's `seen` tells which entries in
that overlap are known. Each of its values starts with the entry's time, in seconds since 1970.
"""

from datetime import datetime, timedelta

from six6_bot.protocol.signals import Cursor

OVERLAP = timedelta(minutes=10)
SECOND = timedelta(seconds=1)
"""The precision of GitHub's times."""


def move_cursor(cursor: Cursor, since: datetime) -> None:
    """Sets where the next run starts, and forgets the entries that it will not be shown again."""
    cursor.since = since
    oldest_kept = since.timestamp() - SECOND.total_seconds()
    cursor.seen = {key: version for key, version in cursor.seen.items() if _time_of(version) >= oldest_kept}


def _time_of(version: str) -> int:
    seconds, *_ = version.split()
    return int(seconds)
