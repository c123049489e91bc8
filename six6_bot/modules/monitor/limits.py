"""Checks on what the bot uses up: the month's model budget, and room on the state branch."""

from collections.abc import Iterator
from datetime import datetime

from six6_bot.agent.budget import day_and_month_starts, spent
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store

STATE_SIZE = "state size"
"""The name of the check on the state's size."""
_WARN_AT_SHARE = 0.9
_LARGE_FILE_BYTES = 1_000_000
"""GitHub advises that a file stays under this."""
_LARGE_STATE_BYTES = 200_000_000


def budget_notices(store: Store, settings: Settings, now: datetime) -> Iterator[Notice]:
    """Yields a warning if this month's model budget is nearly spent."""
    limit = settings.budget.monthly_tokens
    if not limit:
        return
    _, month_start = day_and_month_starts(now, settings)
    if spent(store, month_start).tokens >= _WARN_AT_SHARE * limit:
        remedy = "Rules carry on when it is gone. `budget.monthly_tokens` raises it."
        yield Notice("monthly budget", "warn", "Over 90% of this month's model budget is spent", remedy)


def size_notices(store: Store) -> Iterator[Notice]:
    """Yields a warning if a file is too large, and one if the whole state is. It has to fetch every file."""
    sizes = _file_sizes(store)
    large_files = [name for name, size in sizes.items() if size > _LARGE_FILE_BYTES]
    if large_files:
        remedy = "Move its older part to another file."
        yield Notice(STATE_SIZE, "warn", f"{large_files[0]} is larger than 1 MB", remedy)
    if sum(sizes.values()) > _LARGE_STATE_BYTES:
        remedy = "Delete the oldest months of data/signals."
        yield Notice(STATE_SIZE, "warn", "The state is larger than 200 MB", remedy)


def _file_sizes(store: Store) -> dict[str, int]:
    """Returns the size in bytes of each file of the state, except the dashboard."""
    names: list[str] = []
    for pattern in ("*.*", "data/**", "memory/**", "deadletter/**"):
        names += store.names(pattern)
    store.prefetch(names)
    sizes = {}
    for name in names:
        path = store.root / name
        if path.is_file() and path.suffix != ".html":
            sizes[name] = path.stat().st_size
    return sizes
