"""Checks on what the bot uses up: the month's model budget, and room on the state branch."""

from collections.abc import Iterator
from datetime import datetime

from six6_bot.agent.budget import day_and_month, spent
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store

STATE_SIZE = "state size"
_NEARLY = 0.9
_LARGE_FILE, _LARGE_STATE = 1_000_000, 200_000_000


def budget_notices(store: Store, settings: Settings, now: datetime) -> Iterator[Notice]:
    limit = settings.budget.monthly_tokens
    if limit and spent(store, day_and_month(now, settings)[1]).tokens >= _NEARLY * limit:
        remedy = "Rules carry on when it is gone. `budget.monthly_tokens` raises it."
        yield Notice("monthly budget", "warn", "Over 90% of this month's model budget is spent", remedy)


def size_notices(store: Store) -> Iterator[Notice]:
    """GitHub advises 1 MB a file."""
    names = [
        *store.names("*.*"),
        *(name for part in ("data", "memory", "deadletter") for name in store.names(f"{part}/**")),
    ]
    store.prefetch(names)
    sizes = {
        name: path.stat().st_size for name in names if (path := store.root / name).is_file() and path.suffix != ".html"
    }
    if large := [name for name, size in sizes.items() if size > _LARGE_FILE]:
        yield Notice(STATE_SIZE, "warn", f"{large[0]} is larger than 1 MB", "Move its older part to another file.")
    if sum(sizes.values()) > _LARGE_STATE:
        yield Notice(STATE_SIZE, "warn", "The state is larger than 200 MB", "Delete the oldest months of data/signals.")
